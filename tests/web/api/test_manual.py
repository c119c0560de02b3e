"""docs/api.md is true: its examples run as printed, and it lists every route."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from blog.exchange.demo import add_samples
from blog.web.api.table import OPERATIONS
from tests.web.api.furniture import picture

MANUAL = (Path(__file__).parents[3] / "docs" / "api.md").read_text(encoding="utf-8")


def within(printed, real):
    """The manual abridges its answers."""
    if isinstance(printed, dict):
        return all(key in real and within(part, real[key]) for key, part in printed.items())
    if isinstance(printed, list):
        return all(any(within(part, other) for other in real) for part in printed)
    return isinstance(real, float) if isinstance(printed, float) else printed == real


def test_the_examples_give_the_answers_shown(db, server, tmp_path):
    add_samples(db)
    (tmp_path / "loaf.png").write_bytes(picture())
    examples = re.findall(r"```sh\n(.*?)```\n(?:\n```json\n(.*?)```)?", MANUAL, re.S)
    script = "printf '\\0'\n".join(commands for commands, _ in examples)
    environment = {"BLOG_DATA": str(db.folder), "no_proxy": "*"}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        ["sh", "-euc", script.replace("http://127.0.0.1:8000", server.url)],
        cwd=tmp_path,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stderr
    assert len(examples) > 5
    for (commands, shown), output in zip(examples, run.stdout.split("\0"), strict=True):
        assert bool(shown) == bool(output), commands
        assert not shown or within(json.loads(shown), json.loads(output)), (commands, output)


def test_every_route_is_listed_with_its_access():
    rows = re.findall(r"^\| `([A-Z]+) (/\S*)` \| (\w+) \|", MANUAL, re.M)
    assert sorted(rows) == sorted((op.method, op.path, op.access) for op in OPERATIONS)
