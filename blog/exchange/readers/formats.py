"""Tells what kind of export a path is by what it holds, and reads it with that format's reader."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from w3lib.encoding import html_to_unicode

from blog.errors import Invalid
from blog.exchange.files import files_in
from blog.exchange.readers import lazy_images, loose_pages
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
    "medium": ("medium", "a Medium export"),
    "substack": ("substack.export", "a Substack export"),
    "feed": ("feed", "a feed"),
    "kindred": ("kindred", "a Kindred export"),
}
DOCUMENTS = (".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx")
PAGES = (".html", ".htm", ".txt")
EXPORTS = (".xml", ".wxr", ".atom", ".rss", ".json", ".jsonl", ".ndjson")
# Enough to get past the comment that opens a WordPress export, and its channel's description.
HEAD = 64 << 10

Part = tuple[Path, str]  # what to give a reader, and its format

_XML_ROOT = re.compile(r"<(rss|feed|rdf:RDF)[\s>]")
_GHOST = re.compile(r'[\s\[]*\{\s*"(?:db"\s*:\s*\[|(?:meta|data)"\s*:\s*\{)', re.IGNORECASE)
_MEDIUM = re.compile(r'<article class="h-entry">.*<section data-field="body"', re.DOTALL)
_SUBSTACK = re.compile(r"^(?=.*post.?id\b)(?=.*is.?published)", re.I | re.M)
_WORDPRESS = re.compile(r"wordpress\.org/export/|<wp:")
_BLOGGER = re.compile(r"schemas\.google\.com/blogger/2018|blog-\d+\.archive|/kind#")


def read(path: Path, source: Source) -> Iterator[Entry]:
    """The entries of a file or a folder, whatever its format."""
    if not path.is_dir():
        return _read_file(path, source)
    if (path / MANIFEST).is_file():
        return _read(path, "kindred", source)
    return _read_folder(path, source)


def _read_file(path: Path, source: Source) -> Iterator[Entry]:
    format = _format_of(path)
    is_doubtful = format == "folder" and loose_pages.has_private_name(path)
    for entry in _read(path, format, source):
        if is_doubtful:
            loose_pages.judge(entry, _head(path))
        yield entry


def _read(path: Path, format: str | None, source: Source) -> Iterator[Entry]:
    if format is None and not path.stat().st_size:
        raise Invalid(f"{path.name}: The file is empty. Export it again.")
    if format is None:
        raise Invalid(
            f"{path.name}: This is not a format that can be imported. Give a WordPress, Ghost, "
            "Blogger, Medium or Substack export, a feed, Markdown, HTML, or JSON Lines (one "
            "object a line)."
        )
    reader, source.report.format = FORMATS[format]
    for entry in import_module(f"blog.exchange.readers.{reader}").read(path, source):
        if entry.format == "html" and not source.exact:
            entry.body = lazy_images.load(entry.body)
        yield entry


def _read_folder(folder: Path, source: Source) -> Iterator[Entry]:
    """Read the exports that a folder merely wraps, or else the folder itself."""
    # Ghost's backup holds its themes, and they have Markdown and JSON files of their own.
    files = [
        file
        for file in files_in(folder, Report())
        if "themes" not in file.relative_to(folder).parts
    ]
    documents = [
        file for file in files if file.suffix.lower() in DOCUMENTS and file.stem.lower() != "readme"
    ]
    services = _services_in(folder, files, documents)
    exports = (
        [services[folder]] if folder in services else [*services.values(), *_exports_in(files)]
    )
    if folder in services or (exports and not documents):
        for path, format in exports:
            yield from _read(path, format, source)
        return
    for path, _ in exports:
        source.report.skipped("Exports among the Markdown; import each by itself", path.name)
    is_doubtful = loose_pages.may_be_an_export(folder, files, len(documents))
    for entry in _read(folder, "folder", source):
        file = folder / (entry.file or "")
        if not any(file.is_relative_to(export) for export in services):
            if is_doubtful and entry.format != "markdown":
                loose_pages.judge(entry, _head(file))
            yield entry


def _services_in(folder: Path, files: list[Path], documents: list[Path]) -> dict[Path, Part]:
    """The exports that are whole folders, with private files beside the posts, by their folder."""
    found: dict[Path, Part] = {}
    with_markdown = {file.parent for file in documents}
    for file in files:
        if file.suffix.lower() == ".csv" and _format_of(file) == "substack":
            found[file.parent] = file, "substack"
        elif loose_pages.is_page(file):
            is_within = file.parent.name.lower() == "posts" and file.parent != folder
            root = file.parent.parent if is_within else file.parent
            if root not in found and _format_of(file) == "medium":
                root = file if file.parent in with_markdown else root
                found[root] = root, "medium"
    return found


def _exports_in(files: list[Path]) -> list[Part]:
    found = {file: _format_of(file) for file in files if file.suffix.lower() in EXPORTS}
    has_pages = any(file.suffix.lower() in PAGES for file in files)
    return [
        (file, format)
        for file, format in found.items()
        if format in ("wordpress", "ghost", "blogger")
        or (format == "feed" and not has_pages)
        or (format == "jsonl" and file.suffix.lower() != ".json")
    ]


def _format_of(path: Path) -> str | None:
    suffix = path.suffix.lower()
    if suffix in DOCUMENTS:
        return "folder"
    if suffix in (".jsonl", ".ndjson"):
        return "jsonl"
    head = _head(path)
    if loose_pages.is_page(path):
        return "medium" if head.startswith("<") and _MEDIUM.search(head) else "folder"
    if _GHOST.match(head):
        return "ghost"
    if re.match(r'\{[ \t]*"', head):
        return "jsonl"
    if suffix == ".csv":
        return "substack" if _SUBSTACK.search(head[:1000]) else None
    if head.startswith(("{", "[")) or not (root := _XML_ROOT.search(head)):
        return "folder" if suffix == ".txt" else None
    if root[1] == "rss":
        return "wordpress" if _WORDPRESS.search(head) else "feed"
    return "blogger" if _BLOGGER.search(head) else "feed"


def _head(path: Path) -> str:
    with path.open("rb") as file:
        return html_to_unicode(None, file.read(HEAD))[1].replace("\0", "").lstrip("\ufeff \t\r\n")
