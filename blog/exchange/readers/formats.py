"""Tells what kind of export a path is by what it holds, and reads it with that format's reader."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from w3lib.encoding import html_to_unicode

from blog.errors import Invalid
from blog.exchange.files import files_in
from blog.exchange.record import Entry, Source
from blog.exchange.report import Report

MANIFEST = "kindred.json"
# Each format's reader, imported only when it is needed, and the name that the report gives it.
FORMATS = {
    "jsonl": ("jsonl", "JSON Lines"),
    "folder": ("static_site.folder", "Markdown or HTML files"),
    "wordpress": ("wordpress.wxr", "a WordPress export"),
    "ghost": ("ghost.export", "a Ghost export"),
    "blogger": ("blogger", "a Blogger export"),
    "feed": ("feed", "a feed"),
    "kindred": ("kindred", "a Kindred export"),
}
DOCUMENTS = (".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx")
PAGES = (".html", ".htm", ".txt")
EXPORTS = (".xml", ".wxr", ".atom", ".rss", ".json", ".jsonl", ".ndjson")
# Enough to get past the comment that opens a WordPress export, and its channel's description.
HEAD = 64 << 10

_XML_ROOT = re.compile(r"<(rss|feed|rdf:RDF)[\s>]")
_GHOST = re.compile(r'[\s\[]*\{\s*"(?:db"\s*:\s*\[|(?:meta|data)"\s*:\s*\{)', re.IGNORECASE)
_WORDPRESS = re.compile(r"wordpress\.org/export/|<wp:")
_BLOGGER = re.compile(r"schemas\.google\.com/blogger/2018|blog-\d+\.archive|/kind#")


def read(path: Path, source: Source) -> Iterator[Entry]:
    """The entries of a file or a folder, whatever its format."""
    parts = _parts_of(path, source.report) if path.is_dir() else [(path, _format_of(path))]
    for part, format in parts:
        if format is None:
            raise Invalid(
                f"{part.name}: This is not a format that can be imported. Give a WordPress, Ghost "
                "or Blogger export, a feed, Markdown, HTML, or JSON Lines (one object a line)."
            )
        reader, source.report.format = FORMATS[format]
        yield from import_module(f"blog.exchange.readers.{reader}").read(part, source)


def _parts_of(folder: Path, report: Report) -> list[tuple[Path, str | None]]:
    """The export files that a folder merely wraps, or else the folder itself."""
    if (folder / MANIFEST).is_file():
        return [(folder, "kindred")]
    # Ghost's backup holds its themes, and they have Markdown and JSON files of their own.
    files = [
        file
        for file in files_in(folder, Report())
        if "themes" not in file.relative_to(folder).parts
    ]
    found = [(file, _format_of(file)) for file in files if file.suffix.lower() in EXPORTS]
    has_pages = any(file.suffix.lower() in PAGES for file in files)
    exports: list[tuple[Path, str | None]] = [
        (file, format)
        for file, format in found
        if format in ("wordpress", "ghost", "blogger")
        or (format == "feed" and not has_pages)
        or (format == "jsonl" and file.suffix.lower() != ".json")
    ]
    if any(file.suffix.lower() in DOCUMENTS and file.stem.lower() != "readme" for file in files):
        for file, _ in exports:
            report.skipped("Export files among the Markdown; import each by itself", file.name)
        exports = []
    return exports or [(folder, "folder")]


def _format_of(path: Path) -> str | None:
    suffix = path.suffix.lower()
    if suffix in DOCUMENTS or suffix in (".html", ".htm"):
        return "folder"
    with path.open("rb") as file:
        head = html_to_unicode(None, file.read(HEAD))[1].replace("\0", "").lstrip("\ufeff \t\r\n")
    if suffix in (".jsonl", ".ndjson"):
        return "jsonl"
    if _GHOST.match(head):
        return "ghost"
    if re.match(r'\{[ \t]*"', head):
        return "jsonl"
    if head.startswith(("{", "[")) or not (root := _XML_ROOT.search(head)):
        return "folder" if suffix == ".txt" else None
    if root[1] == "rss":
        return "wordpress" if _WORDPRESS.search(head) else "feed"
    return "blogger" if _BLOGGER.search(head) else "feed"
