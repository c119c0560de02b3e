"""One Markdown, HTML or text file as an entry."""

import re
from collections.abc import Container
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

from blog.errors import Invalid
from blog.exchange.dates import AmbiguousDate, parse_date
from blog.exchange.decoding import read_text
from blog.exchange.readers import front_matter
from blog.exchange.readers.fields import FORMATS, STATUSES, Fields, plain
from blog.exchange.readers.site_config import SiteConfig
from blog.exchange.readers.template_tags import Converter
from blog.exchange.record import Entry, Format, Source, Status

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".txt": "text",
}
# Folders that say what their files are, and not what they are about.
STRUCTURE = {
    "articles", "blog", "content", "docs", "drafts", "entries", "notes", "pages", "post", "posts",
    "published", "site", "source", "src", "writing",
}  # fmt: skip
PAGE_NAMES = {"about", "about-me", "colophon", "contact", "imprint", "now", "privacy", "uses"}

_DATED_NAME = re.compile(r"(\d{4})[-_.](\d\d?)[-_.](\d\d?)(?:[-_. ]+(.*))?")
_DATED_FOLDERS = re.compile(r"(?:^|/)(\d{4})/(\d\d?)/(\d\d?)/")
_HEADING = re.compile(r"\s*(?:#[ \t]+(.+?)(?:[ \t]+#+)?[ \t]*|(\S.*)\n=+[ \t]*)(?:\n|\Z)")
_EMPHASIS = re.compile(r"(\*\*|`)(.+?)\1|\[([^\]]+)\]\([^)]*\)")


@dataclass(frozen=True, slots=True)
class Site:
    """The folder that a file belongs to."""

    root: Path
    config: SiteConfig
    notes: Container[str]
    source: Source


def read(path: Path, site: Site) -> Entry:
    file = PurePosixPath(path.relative_to(site.root).as_posix())
    name, report = str(file), site.source.report
    values, body = front_matter.split(read_text(path, report, name))
    format = SUFFIXES.get(file.suffix.lower(), "markdown")
    if format == "html":
        from blog.exchange.readers import html_page

        in_head, body = html_page.split(body)
        values = in_head | values
    if not values and not body.strip():
        raise Invalid("The file is empty.")
    fields = _with_tables(values)
    entry = Entry(where=name, file=name, title=fields.text("title"), body=body.strip("\n"))
    entry.format = FORMATS.get(fields.text("format").lower(), format)
    _take_heading(entry)
    _describe(entry, fields, site.config)
    _locate(entry, fields, file, site)
    if entry.date is None and entry.status != "draft":
        entry.date = min(datetime.fromtimestamp(path.stat().st_mtime, UTC), datetime.now(UTC))
        report.changed("No date was given, so the file's own time was used", name)
    if entry.format != "text":
        converter = Converter(entry.format, fields.text, site.notes, report, name)
        entry.body = converter.convert(entry.body)
    return entry


def _with_tables(values: dict[str, Any]) -> Fields:
    """Zola and Hugo keep some keys in tables of their own."""
    tables = [values.get(key) for key in ("extra", "params", "taxonomies")]
    merged = {
        key: value for table in tables if isinstance(table, dict) for key, value in table.items()
    }
    return Fields(merged | values)


def _take_heading(entry: Entry) -> None:
    """An opening heading is the title, unless the front matter gives a different one."""
    if entry.format == "markdown" and (heading := _HEADING.match(entry.body)):
        title = plain(_EMPHASIS.sub(lambda found: found[2] or found[3], heading[1] or heading[2]))
        if entry.title in ("", title):
            entry.title, entry.body = title, entry.body[heading.end() :].lstrip("\n")


def _describe(entry: Entry, fields: Fields, config: SiteConfig) -> None:
    by_spaces = config.is_jekyll  # there, `tags: web design` is two tags
    entry.categories = fields.names("categories", spaces_separate=by_spaces)
    entry.categories[:0] = (
        [fields.text("category")] if fields.text("category") else fields.names("category")
    )
    entry.tags = fields.names("tags", spaces_separate=by_spaces) + fields.names("tag", "series")
    entry.byline = ", ".join(fields.names("authors", "author"))
    entry.excerpt = plain(fields.text("excerpt", "summary", "description", "subtitle"))
    entry.lang = fields.text("lang", "language", "locale")
    entry.comments_open = fields.flag("comments") is not False
    covers = ("cover", "image", "featured_image", "feature_image", "cover_image", "thumbnail")
    entry.cover = fields.text(*covers) or fields.table(*covers).text("image", "path", "src")


def _locate(entry: Entry, fields: Fields, file: PurePosixPath, site: Site) -> None:
    """What follows from the file's name and place: slug, kind, status, date and old addresses."""
    is_bundle = file.stem.lower() in ("index", "readme")
    stem = (file.parent.name or site.root.name) if is_bundle else file.stem
    folders = file.parent.parts[:-1] if is_bundle else file.parent.parts
    around = {name.lower().lstrip("_") for name in (site.root.name, *folders)}
    dated = _DATED_NAME.fullmatch(stem) or _DATED_FOLDERS.search(str(file))
    name = (dated[4] if dated and dated.re is _DATED_NAME else None) or stem

    entry.slug = fields.text("slug") or name
    entry.title = entry.title or _title_from(name)
    entry.status = "draft" if "drafts" in around else _status(fields, site, entry.label)
    entry.date = _date(entry, fields, "-".join(dated.groups()[:3]) if dated else "", site.source)
    entry.updated = _lenient_date(fields.get("lastmod", "modified", "updated", "last_modified_at"))
    if _is_page(entry, fields, around, site.config):
        entry.kind = "page"
    elif not entry.categories and (topic := _topic(folders)):
        entry.categories = [topic]
        site.source.report.changed("A folder's name became the category", entry.label)

    below = folders[1:] if folders[:1] in (("content",), ("src",)) else folders
    inside = PurePosixPath(*(folder for folder in below if not folder.startswith("_")))
    own = fields.text("permalink", "url", "path", "save_as")
    own = "" if fields.flag("permalink") is not None else own
    paths = site.config.old_paths(entry, inside, stem, own)
    aliases = fields.names("aliases", "alias") + fields.names("redirect_from")
    entry.old_urls = paths + [alias for alias in aliases if "/" in alias]
    entry.feed_id = fields.text("guid") or site.config.feed_id(entry, paths, site.source.url)


def _title_from(name: str) -> str:
    words = name if " " in name or _DATED_NAME.fullmatch(name) else re.sub(r"[-_]+", " ", name)
    return words[:1].upper() + words[1:]


def _status(fields: Fields, site: Site, label: str) -> Status:
    word = fields.text("status").lower() or (
        "draft" if site.config.drafts_by_default else "published"
    )
    if word not in STATUSES:
        site.source.report.changed(f"The status “{word}” became draft", label)
    build = fields.table("build")
    # Only a plain "no" lets a post out: a misspelt or commented flag leaves it a draft.
    if (
        any(fields.get(key) and fields.flag(key) is not False for key in ("draft", "headless"))
        or False in (fields.flag("published"), fields.flag("publish"), fields.flag("permalink"))
        or build.text("render").lower() in ("never", "false")
    ):
        return "draft"
    expiry = parse_date(fields.get("expiryDate", "unpublishdate"))
    restricted = (
        any(fields.flag(key) for key in ("private", "hidden", "unlisted"))
        or fields.flag("public") is False
        or fields.get("password")
        or fields.text("visibility").lower() not in ("", "public")
        or (expiry and expiry.timestamp() < datetime.now(UTC).timestamp())
    )
    status = STATUSES.get(word, "draft")
    if restricted and status != "draft":
        site.source.report.changed("Hidden, protected or expired, so now private", label)
        return "private"
    return status


def _date(entry: Entry, fields: Fields, in_name: str, source: Source) -> datetime | None:
    written = fields.get("publishDate", "pubDate", "published_at", "date", "created")
    if written is None and fields.flag("published") is None:
        written = fields.get("published")
    if str(written).lower().removeprefix("git ") in ("created", "last modified"):  # Eleventy
        written = None
    named = _lenient_date(in_name)
    try:
        return parse_date(written) or named
    except Invalid as error:
        if named is None and entry.status != "draft":
            raise
        problem = "is ambiguous" if isinstance(error, AmbiguousDate) else "cannot be read"
        outcome = "the one in the file's name was used" if named else "the draft has none"
        source.report.changed(f"The date {problem}, so {outcome}", f"“{written}” in {entry.label}")
        return named


def _lenient_date(value: object) -> datetime | None:
    try:
        return parse_date(value)
    except Invalid:
        return None


def _is_page(entry: Entry, fields: Fields, around: set[str], config: SiteConfig) -> bool:
    if around & {"posts", "post", "drafts"}:
        return False
    if "pages" in around or "page" in {
        fields.text(key).lower() for key in ("type", "kind", "layout")
    }:
        return True
    return entry.date is None and (config.is_jekyll or (entry.slug or "").lower() in PAGE_NAMES)


def _topic(folders: tuple[str, ...]) -> str:
    """The outermost folder that is named for a subject."""
    for folder in folders:
        if folder.lower().lstrip("_") not in STRUCTURE and not re.fullmatch(r"[\d_.-]+", folder):
            return folder
    return ""
