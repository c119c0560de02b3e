"""Tells what kind of export a path is by what it holds, and reads it with that format's reader."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from blog.errors import Invalid
from blog.exchange.decoding import open_text
from blog.exchange.files import files_in
from blog.exchange.record import Entry, Source
from blog.exchange.report import Report

MANIFEST = "kindred.json"
# Each reader's module, imported only when it is needed, and the name that the report gives it.
FORMATS = {
    "jsonl": "JSON Lines",
    "folder": "Markdown or HTML files",
    "wordpress": "a WordPress export",
    "ghost": "a Ghost export",
    "blogger": "a Blogger export",
    "feed": "a feed",
    "kindred": "a Kindred export",
}
DOCUMENTS = (".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx")
PAGES = (".html", ".htm", ".txt")
EXPORTS = (".xml", ".wxr", ".atom", ".rss", ".json", ".jsonl", ".ndjson")
# Enough to get past the comment that opens a WordPress export, and its channel's description.
HEAD = 64 << 10

_XML_ROOT = re.compile(r"<(rss|feed|rdf:RDF)[\s>]")
_GHOST = re.compile(r'[\s\[]*\{\s*"(?:db"\s*:\s*\[|(?:meta|data)"\s*:\s*\{)', re.IGNORECASE)


def read(path: Path, source: Source) -> Iterator[Entry]:
    """The entries of a file or a folder, whatever its format."""
    parts = _parts_of(path) if path.is_dir() else [(path, _format_of(path))]
    for part, format in parts:
        if format is None:
            raise Invalid(
                f"{part.name}: This is not a format that can be imported. Give a WordPress, Ghost "
                "or Blogger export, a feed, JSON Lines, Markdown or HTML."
            )
        source.report.format = FORMATS[format]
        yield from import_module(f"blog.exchange.readers.{format}").read(part, source)


def _parts_of(folder: Path) -> list[tuple[Path, str | None]]:
    """A folder is a site, unless it only wraps export files, as the big hosts' downloads do."""
    if (folder / MANIFEST).is_file():
        return [(folder, "kindred")]
    files = list(files_in(folder, Report()))
    if any(file.suffix.lower() in DOCUMENTS and file.stem.lower() != "readme" for file in files):
        return [(folder, "folder")]
    found = [(file, _format_of(file)) for file in files if file.suffix.lower() in EXPORTS]
    has_pages = any(file.suffix.lower() in PAGES for file in files)
    exports = [
        (file, format)
        for file, format in found
        if format in ("wordpress", "ghost", "blogger")
        or (format == "feed" and not has_pages)
        or (format == "jsonl" and file.suffix.lower() != ".json")
    ]
    return list(exports) or [(folder, "folder")]


def _format_of(path: Path) -> str | None:
    suffix = path.suffix.lower()
    if suffix in DOCUMENTS or suffix in (".html", ".htm"):
        return "folder"
    try:
        with open_text(path) as file:
            head = file.read(HEAD).replace("\0", "").lstrip("\ufeff \t\n")
    except Invalid:
        return None
    if suffix in (".jsonl", ".ndjson"):
        return "jsonl"
    if head.startswith(("{", "[")) and (suffix != ".txt" or head.startswith('{"')):
        return "jsonl" if re.match(r'\{[ \t]*"', head) and not _GHOST.match(head) else "ghost"
    if root := _XML_ROOT.search(head):
        if root[1] == "rss":
            return "wordpress" if re.search(r"wordpress\.org/export/|<wp:", head) else "feed"
        is_blogger = "schemas.google.com/blogger/2018" in head or re.search(
            r"blog-\d+\.archive|kind#", head
        )
        return "blogger" if is_blogger else "feed"
    return "folder" if suffix == ".txt" else None
