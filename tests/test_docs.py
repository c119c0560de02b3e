"""The manual names every command, option, setting and route, and its links lead somewhere."""

import re
from pathlib import Path

import click
from starlette.routing import Mount

from blog.cli.main import main
from blog.content import settings

ROOT = Path(__file__).parent.parent


def manual(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def commands(group, name="blog"):
    for word, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


def paths(routes, prefix=""):
    for route in routes:
        if isinstance(route, Mount) and route.routes:
            yield from paths(route.routes, route.path)
        else:
            yield prefix + route.path_format


def shape(text):
    return re.sub(r"\{[^}]*\}", "{}", text)


def test_every_command_is_there_with_its_options():
    usages = re.findall(r"`(blog [^`]*)`", manual("commands"))
    for name, command in commands(main):
        documented = " ".join(usage for usage in usages if usage.startswith(name))
        options = [p.opts[0] for p in command.params if isinstance(p, click.Option)]
        assert documented, name
        assert {option for option in options if option not in documented} <= {"--data"}, name


def test_every_setting_is_there():
    assert [key for key in settings.KEYS if f"`{key}`" not in manual("settings")] == []


def test_every_route_is_there(client):
    """Those under /api are held to their own page by tests/web/api/test_manual.py."""
    documented = set(re.findall(r"`(/[^`?]*)", shape(manual("addresses"))))
    routes = {shape(path) for path in paths(client.app.app.routes)}
    assert len(routes) > 50
    assert routes - documented == set()


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
