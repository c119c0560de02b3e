"""Whether a static site showed a post. Each generator and theme has its own way to say no."""

import re
import time
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any

import regex

from blog.errors import Invalid
from blog.exchange.decoding import read_text
from blog.exchange.readers.dates import parse_date
from blog.exchange.readers.fields import Fields, json_in, status_in
from blog.exchange.readers.static_site import front_matter
from blog.exchange.record import Status
from blog.exchange.report import Report

# What a site says of its files, by a path or a pattern of paths.
Defaults = dict[PurePosixPath, dict[str, Any]]

KEYS = (
    "status", "draft", "headless", "published", "publish", "build", "private", "hidden", "unlisted",
    "public", "password", "visibility", "expiryDate", "unpublishdate", "render",
    "eleventyExcludeFromCollections",
)  # fmt: skip

_SECTION = re.compile(r"_index(?:\.[\w-]+)?\.md")


def status(own: Fields, file: PurePosixPath, defaults: Defaults, report: Report) -> Status:
    """The post's status. `defaults` are what folders set for files that say nothing."""
    places = (file, *file.parents)
    patterns = [
        pattern
        for pattern in defaults
        if "*" in str(pattern) and any(fnmatch(str(place), str(pattern)) for place in places[:-1])
    ]
    handed_down = [Fields(defaults[rule]) for rule in (*patterns, *places) if rule in defaults]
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
    """The defaults set by Hugo's or Zola's `_index.md`, or Eleventy's `posts/posts.json`."""
    found: Defaults = {}
    for file in files:
        folder = PurePosixPath(file.parent.relative_to(root).as_posix())
        try:
            if _SECTION.fullmatch(file.name):
                section = Fields(front_matter.split(read_text(file, report, file.name))[0])
                add_cascade(found, section, folder)
                if section.flag("draft"):
                    found[folder] = {"draft": True}
            elif file.name == f"{folder.name}.json" or file.stem == f"{folder.name}.11tydata":
                text = read_text(file, report, file.name)
                found[folder] = json_in(text, dict) or front_matter.literals(text)
        except (Invalid, OSError):
            report.bad_file(str(folder / file.name), "Its folder's posts are drafts, to be safe.")
            found[folder] = {"draft": True}
    return found


def ignored_by_hugo(config: Fields, root: Path, files: Iterable[Path]) -> Defaults:
    """Turn Hugo's `ignoreFiles`, regular expressions on whole paths, into rules."""
    paths = [PurePosixPath(file.relative_to(root).as_posix()) for file in files]
    try:
        return {
            path: {"draft": True}
            for pattern in config.names("ignoreFiles")
            for path in paths
            if regex.search(pattern, f"/{path}", timeout=1)
        }
    except (regex.error, TimeoutError) as error:
        raise Invalid(f"The site's ignoreFiles setting cannot be applied: {error}.") from error


def add_cascade(defaults: Defaults, section: Fields, folder: PurePosixPath) -> None:
    """Add Hugo's `cascade` rules. A target that is no plain path covers the whole folder."""
    given = section.get("cascade")
    for rule in (json_in(rule, dict) for rule in (given if isinstance(given, list) else [given])):
        target = Fields(rule).table("target")
        path = target.text("path").strip("/{}")
        if "page" in (target.text("kind") or "page"):
            place = PurePosixPath(f"*{path}*") if path and "," not in path else folder
            defaults[place] = rule | defaults.get(place, {})


def _is_draft(fields: Fields) -> bool:
    """Whether a flag marks a draft. Any value but a plain "no" does, to be safe."""
    return (
        any(fields.get(key) and fields.flag(key) is not False for key in ("draft", "headless"))
        or False in map(fields.flag, ("published", "publish", "permalink", "render"))
        or fields.table("build").text("render").lower() in ("never", "false")
    )


def _is_restricted(fields: Fields) -> bool:
    expiry = parse_date(fields.get("expiryDate", "unpublishdate"))
    return bool(
        any(map(fields.flag, ("private", "hidden", "unlisted", "eleventyExcludeFromCollections")))
        or fields.table("build").text("list").lower() in ("never", "false")
        or fields.flag("public") is False
        or fields.get("password")
        or fields.text("visibility").lower() not in ("", "public")
        or (expiry and expiry.timestamp() < time.time())
    )
