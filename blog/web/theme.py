"""Templates and static files. Those in the blog's theme folder come before the built-in ones."""

import calendar
import hashlib
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from blog.content.text import counted
from blog.resources import STATIC, TEMPLATES

_MONTHS = tuple(calendar.month_name)  # a look-up is five times as quick as strftime


class Theme:
    """Reads each file once, so a change to the theme folder shows after a restart."""

    def __init__(self, folder: Path) -> None:
        self.static_folders = [folder / "static", STATIC]
        self.templates = Environment(
            loader=FileSystemLoader([folder / "templates", TEMPLATES]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.filters |= {
            "day": day,
            "minute": minute,
            "counted": counted,
            "dated": dated,
            "iso": iso,
            "marked": marked,
            "readable": unquote,
        }
        self._paths: dict[str, str] = {}

    def read(self, name: str) -> bytes:
        candidates = (folder / name for folder in self.static_folders)
        return next(filter(Path.is_file, candidates), STATIC / name).read_bytes()

    def path(self, name: str) -> str:
        """The file's address, which changes with its content so that browsers may keep it."""
        if name not in self._paths:
            self._paths[name] = f"/static/{name}?v={fingerprint(self.read(name))}"
        return self._paths[name]


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def day(moment: datetime) -> str:
    """Format a date like 2 January 2027. Pass it through `local` first."""
    return f"{moment.day} {_MONTHS[moment.month]} {moment.year}"


def iso(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def dated(moment: datetime) -> Markup:
    return Markup(f'<time datetime="{moment.date()}">{day(moment)}</time>')


def marked(pieces: Iterable[tuple[str, bool]]) -> Markup:
    """Text from a search, with its matches marked."""
    parts = (f"<mark>{escape(text)}</mark>" if match else escape(text) for text, match in pieces)
    return Markup("".join(parts))


def minute(moment: datetime) -> str:
    return f"{moment.day} {moment:%b} {moment.year}, {moment:%H:%M}"
