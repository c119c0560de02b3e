"""Whether a static site showed a post. Each generator and theme has its own way to say no."""

import time
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from blog.errors import Invalid
from blog.exchange.dates import parse_date
from blog.exchange.decoding import read_text
from blog.exchange.readers import front_matter
from blog.exchange.readers.fields import Fields, json_in, status_in
from blog.exchange.record import Status
from blog.exchange.report import Report

Defaults = dict[PurePosixPath, dict[str, Any]]

KEYS = (
    "status", "draft", "headless", "published", "publish", "build", "private", "hidden", "unlisted",
    "public", "password", "visibility", "expiryDate", "unpublishdate",
)  # fmt: skip


def status(own: Fields, file: PurePosixPath, defaults: Defaults, report: Report) -> Status:
    """`defaults` are what folders hand down to the files in them that say nothing themselves."""
    handed_down = [Fields(defaults[place]) for place in (file, *file.parents) if place in defaults]
    fields = Fields(
        {
            key: next((each.get(key) for each in (own, *handed_down) if each.has(key)), None)
            for key in (*KEYS, "permalink")
        }
    )
    stated = status_in(fields.text("status") or "published", report, str(file))
    if stated == "draft" or _is_draft(fields):
        return "draft"
    if _is_restricted(fields):
        report.changed("Hidden, protected or expired, so now private", str(file))
        return "private"
    return stated


def folder_defaults(root: Path, files: Iterable[Path], report: Report) -> Defaults:
    """From Hugo's and Zola's `_index.md`, and Eleventy's `posts/posts.json`."""
    found: Defaults = {}
    for file in files:
        folder = PurePosixPath(file.parent.relative_to(root).as_posix())
        try:
            if file.name == "_index.md":
                section = Fields(front_matter.split(read_text(file, report, file.name))[0])
                cascade = section.get("cascade")
                inherited = cascade if isinstance(cascade, dict) else {}
                found[folder] = inherited | ({"draft": True} if section.flag("draft") else {})
            elif file.name in (f"{folder.name}.json", f"{folder.name}.11tydata.json"):
                found[folder] = json_in(read_text(file, report, file.name), dict)
        except (Invalid, OSError):
            report.bad_file(str(folder / file.name), "Its folder's posts are drafts, to be safe.")
            found[folder] = {"draft": True}
    return found


def _is_draft(fields: Fields) -> bool:
    """Only a plain "no" lets a post out: a misspelt flag leaves it a draft."""
    return (
        any(fields.get(key) and fields.flag(key) is not False for key in ("draft", "headless"))
        or False in (fields.flag("published"), fields.flag("publish"), fields.flag("permalink"))
        or fields.table("build").text("render").lower() in ("never", "false")
    )


def _is_restricted(fields: Fields) -> bool:
    expiry = parse_date(fields.get("expiryDate", "unpublishdate"))
    return bool(
        any(fields.flag(key) for key in ("private", "hidden", "unlisted"))
        or fields.flag("public") is False
        or fields.get("password")
        or fields.text("visibility").lower() not in ("", "public")
        or (expiry and expiry.timestamp() < time.time())
    )
