"""One Markdown, HTML or text file as an entry."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from blog.content.text import name_key
from blog.errors import Invalid
from blog.exchange.decoding import read_text
from blog.exchange.files import DRAFT_FOLDERS
from blog.exchange.readers.fields import FORMATS, Fields, plain
from blog.exchange.readers.formats import DOCUMENTS
from blog.exchange.readers.static_site import dating, details, front_matter, visibility
from blog.exchange.readers.static_site.body import hidden, kramdown
from blog.exchange.readers.static_site.body.template_tags import Converter
from blog.exchange.readers.static_site.git import History
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import TOP, Unreadable, Values
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry, Format, Source

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys(DOCUMENTS, "markdown"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".txt": "text",
}
NOT_CONTENT = ("layout", "type", "template", "extra", "params", "taxonomies", "permalink")

_HEADING = re.compile(r"\s*+(?:#[ \t]++(.*?\S)(?:[ \t]++#++)?[ \t]*+|(\S.*)\n=+[ \t]*)(?:\n|\Z)")
_EMPHASIS = re.compile(r"(\*\*|`)(.+?)\1|\[([^\]]+)\]\([^)]*\)")
# A repository's notes to its own developers.
_WORKING_NOTES = re.compile(
    r"(?i:to-?do)s?|NOTES|IDEAS|INSTALL|DEPLOY|SECURITY|ROADMAP|AGENTS|CLAUDE|CODE_OF_CONDUCT"
)


@dataclass(frozen=True, slots=True)
class Site:
    """The site that a file belongs to. `base` is its own folder within `root`, the imported one."""

    root: Path
    config: SiteConfig
    notes: Container[str]
    source: Source
    base: PurePosixPath = TOP


def read(path: Path, site: Site) -> Entry:
    """A file by itself."""
    entry = entry_for(PurePosixPath(path.relative_to(site.root).as_posix()), site)
    dating.supply([entry], site.root, History(site.root), site.source.report)
    return entry


def entry_for(file: PurePosixPath, site: Site, suspicion: Withheld | None = None) -> Entry:
    """The entry, undated if the file gives no date. `suspicion` counts if nothing else does."""
    name, report, config = str(site.base / file), site.source.report, site.config
    format = SUFFIXES.get(file.suffix.lower(), "markdown")
    page, body = _split(file, read_text(site.root / name, report, name), format)
    inside, page.language = config.locate(file)
    page.path = inside or file
    page.name, page.folders = _place(page.path, site)
    try:
        page.fields = _with_tables(config.values(file, page.header))
    except Unreadable as error:
        suspicion = visibility.doubt(str(error))
    fields = page.fields
    entry = Entry(where=name, file=name, title=fields.text("title"), body=body, lang=page.language)
    entry.format = FORMATS.get(fields.text("format").lower(), format)
    _withhold(entry, [*_reasons(page, entry, site, is_inside=inside is not None), suspicion])
    _convert(entry, page, site)
    details.describe(entry, page, config, report)
    if inside is not None:
        details.add_addresses(entry, page, config, site.source)
    if format != "html":
        own = _with_tables(page.header)
        for key in fields.unread(*visibility.KEYS, *visibility.DATE_KEYS, *NOT_CONTENT):
            if own.has(key):
                report.once("skipped", "Front matter that has no place here", key, name)
    return entry


def _split(file: PurePosixPath, text: str, format: Format) -> tuple[Page, str]:
    header, body = front_matter.split(text)
    has_header = body != text
    if format == "html":
        from blog.exchange.readers.static_site import html_page

        in_head, body = html_page.split(body)
        header = in_head | header
    if not header and not body.strip():
        raise Invalid("The file is empty.")
    return Page(file, header, has_header, _with_tables(header)), body.strip("\n")


def _with_tables(values: Values) -> Fields:
    """The front matter, with the keys that Zola and Hugo nest in tables lifted out."""
    tables = [values.get(key) for key in ("extra", "params", "taxonomies")]
    lifted = {
        key: value for table in tables if isinstance(table, dict) for key, value in table.items()
    }
    return Fields(lifted | values)


def _place(path: PurePosixPath, site: Site) -> tuple[str, tuple[str, ...]]:
    folders = path.parent.parts
    if path.stem.lower() in site.config.bundle_names:
        return (folders[-1] if folders else site.root.name), folders[:-1]
    return path.stem, folders


def _reasons(page: Page, entry: Entry, site: Site, *, is_inside: bool) -> list[Withheld | None]:
    folders = {name.lower().strip("_.") for name in (site.root.name, *page.file.parent.parts)}
    is_site = bool(site.config.name)
    in_drafts = visibility.perhaps_draft(visibility.IN_DRAFTS.reason, is_site)
    is_note = not page.has_header and _WORKING_NOTES.fullmatch(page.file.stem)
    return [
        visibility.withheld(page.fields, is_site=is_site),
        site.config.withheld(page) if is_inside else visibility.OUTSIDE,
        in_drafts if folders & DRAFT_FOLDERS else None,
        visibility.LOCKED if hidden.is_locked(entry.body, entry.format) else None,
        visibility.doubt("It looks like working notes") if is_note else None,
    ]


def _withhold(entry: Entry, reasons: list[Withheld | None]) -> None:
    """Apply the firmest of the reasons."""
    ranked = sorted(
        filter(None, reasons), key=lambda each: (each.status == "scheduled", each.in_doubt)
    )
    if ranked:
        entry.status, entry.withheld = ranked[0].status, ranked[0].reason
        entry.in_doubt = ranked[0].in_doubt


def _convert(entry: Entry, page: Page, site: Site) -> None:
    if entry.format == "text":
        return
    report, dialect = site.source.report, site.config.dialect_of(page)
    if page.file.suffix.lower() == ".mdx":
        dialect = replace(dialect, mdx=True)

    entry.body = hidden.without_hidden(entry, dialect, partial(site.config.variable, page), report)
    if entry.format == "markdown":
        entry.body = kramdown.convert(entry.body, report, entry.label)
        _take_heading(entry)
    converter = Converter(entry.format, page.fields.text, site.notes, report, entry.label)
    entry.body = converter.convert(entry.body)


def _take_heading(entry: Entry) -> None:
    """An opening heading is the title, unless the front matter gives a different one."""
    if heading := _HEADING.match(entry.body):
        title = plain(_EMPHASIS.sub(lambda found: found[2] or found[3], heading[1] or heading[2]))
        if name_key(entry.title) in ("", name_key(title)):
            entry.title, entry.body = title, entry.body[heading.end() :].lstrip("\n")
