"""Real `blog` processes on loopback, for the benchmarks and for the tests."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

import httpx2
import psutil

from blog.content import jobs
from blog.indexer.status import status
from blog.store.database import Database

BLOG = [sys.executable, "-m", "blog"]
T = TypeVar("T")


def eventually(condition: Callable[[], T | None], seconds: float = 60) -> T:
    """The first true result of `condition`. The deadline only ends a wait that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never came true")
        time.sleep(0.02)
    return result


def run(folder: Path, *arguments: object) -> str:
    """Run a `blog` command to its end, and return what it printed."""
    command = [*BLOG, "--data", str(folder), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"blog {arguments[0]} failed: {done.stdout}{done.stderr}")
    return done.stdout


@contextmanager
def scratch_blog(source: Path) -> Iterator[Path]:
    """A blog to throw away: a copy of a stopped blog's folder, or else an import of the file."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "blog")
        if (source / "blog.sqlite3").exists():
            shutil.copytree(source, folder, ignore=shutil.ignore_patterns("backups", "*.sock"))
        else:
            run(folder, "import", source, "--categories", "tags")
        run(folder, "config", "set", "daily_backups", 0)
        os.sync()  # or writing the copy out would slow the first measurements
        yield folder


class Server:
    """`blog serve` on a free port, in a process group of its own."""

    def __init__(self, folder: Path, *options: str) -> None:
        handle, name = tempfile.mkstemp(".log", dir=Path(folder).parent)
        self._folder, self._log = Path(folder), Path(name)
        self.process = subprocess.Popen(
            [*BLOG, "serve", "--data", str(folder), "--port", "0", *options],
            stdout=handle,
            stderr=handle,
            start_new_session=True,
        )
        os.close(handle)
        self.url = eventually(self._announced)[1]
        # It is plain HTTP, and loading the certificates would count as start-up time.
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=60, verify=False)
        self.http.get("/")

    @property
    def log(self) -> str:
        return self._log.read_text()

    def children(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def settle(self, seconds: float = 60) -> None:
        """Wait until the indexer is running, and has no change or job left."""

        def idle() -> bool:
            index = status(db)
            with db.read() as conn:
                return index.running and not index.pending and not jobs.unfinished(conn)

        with Database(self._folder) as db:
            eventually(idle, seconds)

    def stop(self, number: int = signal.SIGTERM) -> int:
        self.http.close()
        self.process.send_signal(number)
        return self.process.wait(60)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _announced(self) -> re.Match[str] | None:
        if self.process.poll() is not None:
            raise RuntimeError(f"blog serve stopped: {self.log}")
        return re.search(r" at (http://\S+)/ from ", self.log)
