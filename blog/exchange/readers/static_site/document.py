"""One Markdown, HTML or text file as an entry."""

import re
from collections.abc import Container
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

from blog.content.text import name_key
from blog.content.urls import slugify
from blog.errors import Invalid
from blog.exchange.decoding import read_text
from blog.exchange.files import DRAFT_FOLDERS
from blog.exchange.readers.dates import AmbiguousDate, date_or_none, parse_date
from blog.exchange.readers.fields import FORMATS, Fields, plain
from blog.exchange.readers.formats import DOCUMENTS
from blog.exchange.readers.static_site import front_matter, visibility
from blog.exchange.readers.static_site.site_config import SiteConfig
from blog.exchange.readers.static_site.template_tags import Converter
from blog.exchange.record import Entry, Format, Source

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys(DOCUMENTS, "markdown"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".txt": "text",
}
# Folders that say what their files are, and not what they are about.
STRUCTURE = {
    "articles", "blog", "content", "docs", "drafts", "entries", "notes", "pages", "post", "posts",
    "published", "site", "source", "src", "writing",
}  # fmt: skip
PAGE_NAMES = {"about", "about-me", "colophon", "contact", "imprint", "now", "privacy", "uses"}
NOT_CONTENT = ("layout", "type", "template", "extra", "params", "taxonomies")

_LANGUAGE = re.compile(r"[a-z]{2}(?:-[a-z]{2,4})?")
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
        from blog.exchange.readers.static_site import html_page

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
    for key in fields.unread(*visibility.KEYS, *NOT_CONTENT) if format != "html" else ():
        report.once("skipped", "Front matter that has no place here", key, name)
    return entry


def _with_tables(values: dict[str, Any]) -> Fields:
    """The front matter, with the keys that Zola and Hugo nest in tables lifted out."""
    tables = [values.get(key) for key in ("extra", "params", "taxonomies")]
    merged = {
        key: value for table in tables if isinstance(table, dict) for key, value in table.items()
    }
    return Fields(merged | values)


def _take_heading(entry: Entry) -> None:
    """An opening heading is the title, unless the front matter gives a different one."""
    if entry.format == "markdown" and (heading := _HEADING.match(entry.body)):
        title = plain(_EMPHASIS.sub(lambda found: found[2] or found[3], heading[1] or heading[2]))
        if name_key(entry.title) in ("", name_key(title)):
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
    entry.cover = entry.cover or "".join(fields.names("images")[:1])


def _locate(entry: Entry, fields: Fields, file: PurePosixPath, site: Site) -> None:
    """What follows from the file's name and place: slug, kind, status, date and category."""
    stem, folders, language = _place(file, site)
    around = {name.lower().lstrip("_") for name in (site.root.name, *folders)}
    dated = _DATED_NAME.fullmatch(stem) or _DATED_FOLDERS.search(str(file))
    name = (dated[4] if dated and dated.re is _DATED_NAME else None) or stem
    report = site.source.report

    entry.slug = fields.text("slug") or name
    entry.title = entry.title or _title_from(name)
    entry.lang = entry.lang or language
    status = visibility.status(fields, file, site.config.defaults, report)
    entry.status = "draft" if around & DRAFT_FOLDERS else status
    if not dated and folders[:1] == ("_posts",) and site.config.found and entry.status != "draft":
        report.changed("Jekyll hides a post with no date in its name, so it is a draft", str(file))
        entry.status = "draft"
    entry.date = _date(entry, fields, "-".join(dated.groups()[:3]) if dated else "", site.source)
    entry.updated = date_or_none(fields.get("lastmod", "modified", "updated", "last_modified_at"))
    below = folders[1:] if folders[:1] in (("content",), ("src",)) else folders
    if _is_page(entry, fields, around, site.config) or (not below and stem.lower() in PAGE_NAMES):
        entry.kind = "page"
    _add_old_urls(entry, fields, below, stem, site)
    if entry.kind == "post" and not entry.categories and (topic := _topic(folders)):
        entry.categories = [topic]
        report.changed("A folder's name became the category", entry.label)


def _place(file: PurePosixPath, site: Site) -> tuple[str, tuple[str, ...], str]:
    """The file's name, its folders, and the language that `name.fr.md` or `fr/` gives it."""
    languages = site.config.values.table("languages")
    stem, _, language = file.stem.rpartition(".")
    if not (languages.has(language) or (stem == "index" and _LANGUAGE.fullmatch(language))):
        stem, language = file.stem, next(filter(languages.has, file.parent.parts), "")
    folders = tuple(folder for folder in file.parent.parts if not languages.has(folder))
    if stem.lower() in ("index", "readme"):  # a bundle is named by its folder
        return (folders[-1] if folders else site.root.name), folders[:-1], language
    return stem, folders, language


def _add_old_urls(
    entry: Entry, fields: Fields, folders: tuple[str, ...], stem: str, site: Site
) -> None:
    inside = PurePosixPath(*(folder for folder in folders if not folder.startswith("_")))
    own = fields.text("permalink", "url", "path", "save_as")
    own = "" if fields.flag("permalink") is not None else own
    paths = site.config.old_paths(entry, inside, stem, own)
    aliases = fields.names("aliases", "alias") + fields.names("redirect_from")
    entry.old_urls = paths + [alias for alias in aliases if "/" in alias]
    entry.feed_id = fields.text("guid") or site.config.feed_id(entry, paths, site.source.url)
    if site.config.is_pelican:  # Hugo's and Zola's lists already have the addresses used here
        site.source.tag_urls |= {f"/tag/{slugify(name)}.html": name for name in entry.tags}
        site.source.category_urls |= {
            f"/category/{slugify(name)}.html": name for name in entry.categories
        }


def _title_from(name: str) -> str:
    words = name if " " in name or _DATED_NAME.fullmatch(name) else re.sub(r"[-_]+", " ", name)
    return words[:1].upper() + words[1:]


def _date(entry: Entry, fields: Fields, in_name: str, source: Source) -> datetime | None:
    written = fields.get("publishDate", "pubDate", "published_at", "date", "created")
    if written is None and fields.flag("published") is None:
        written = fields.get("published")
    if str(written).lower().removeprefix("git ") in ("created", "last modified"):  # Eleventy
        written = None
    named = date_or_none(in_name)
    try:
        return parse_date(written) or named
    except Invalid as error:
        if named is None and entry.status != "draft":
            raise
        problem = "is ambiguous" if isinstance(error, AmbiguousDate) else "cannot be read"
        outcome = "the one in the file's name was used" if named else "the draft has none"
        source.report.changed(f"The date {problem}, so {outcome}", f"“{written}” in {entry.label}")
        return named


def _is_page(entry: Entry, fields: Fields, around: set[str], config: SiteConfig) -> bool:
    if around & {"posts", "post", "drafts"}:
        return False
    called = {fields.text(key).lower() for key in ("type", "kind", "layout")}
    return "pages" in around or "page" in called or (entry.date is None and config.is_jekyll)


def _topic(folders: tuple[str, ...]) -> str:
    """The outermost folder that is named for a subject."""
    for folder in folders:
        if folder.lower().lstrip("_") not in STRUCTURE and not re.fullmatch(r"[\d_.-]+", folder):
            return folder.lstrip("_")
    return ""
