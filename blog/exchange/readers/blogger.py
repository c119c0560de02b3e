"""Blogger's Atom export: the classic backup, and the feed.atom of Google Takeout."""

import csv
import html
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from blog.errors import Invalid
from blog.exchange.decoding import open_text
from blog.exchange.readers import evidence, listings
from blog.exchange.readers.dates import parse_date
from blog.exchange.readers.fields import plain
from blog.exchange.readers.xmlstream import Element, elements, name_of, text_of, texts
from blog.exchange.record import Comment, Entry, Source
from blog.exchange.report import Report, located
from blog.exchange.urls import split

FEEDS = ("/feeds/posts/default", "/atom.xml", "/rss.xml")


def read(path: Path, source: Source) -> Iterator[Entry]:
    comments, settings = _survey(path, source)
    private = settings.get("BLOG_READ_ACCESS_MODE", "PUBLIC").upper() != "PUBLIC"
    for element in elements(path, source.report, "entry"):
        kind = _kind(element)
        if kind not in ("post", "page"):
            if kind != "comment":
                source.report.skipped("Blogger's settings and template are not posts")
            continue
        where = f"{path.name}, line {element.sourceline}"
        with located(where):
            entry = _entry(element, where)
        evidence.set_status(entry, _state(element), evidence.PRIVATE_BLOG if private else "")
        entry.comments = comments.pop(entry.source_id or "", [])
        _add_lists(entry, source)
        if "trash" in _state(element) or element.findtext("{*}trashed", "").strip():
            source.report.skipped("In the trash, or never saved", entry.label)
        else:
            yield entry
    for comment in (comment for thread in comments.values() for comment in thread):
        source.report.skipped("Comments on a post that is not in the file", comment.author)


def _survey(path: Path, source: Source) -> tuple[dict[str, list[Comment]], dict[str, str]]:
    """Each post's comments and the blog's settings, which are entries anywhere in the file."""
    comments = defaultdict(list)
    settings = _takeout_settings(path.with_name("settings.csv"))
    for element in elements(path, Report(), "entry", "feed"):
        values = texts(element)
        if name_of(element) == "feed":
            source.url = source.url or _link(element, "alternate")
            source.suggest(title=values.get("title"))
        elif (kind := _kind(element)) == "settings":
            settings[values.get("id", "").rpartition(".")[2]] = values.get("content", "")
        elif kind == "comment":
            reply = element.find("{*}in-reply-to")
            post = values.get("parent", "") if reply is None else reply.get("ref", "")
            comments[post].append(_comment(element))
    source.redirects |= dict.fromkeys(FEEDS, "/feed.xml")
    source.suggest(
        description=plain(settings.get("BLOG_DESCRIPTION", "")),
        language=settings.get("BLOG_LOCALE"),
        timezone=settings.get("BLOG_TIME_ZONE"),
    )
    return comments, settings


def _takeout_settings(path: Path) -> dict[str, str]:
    """Read Takeout's settings file beside the feed, which says if the blog was private."""
    if not path.is_file():
        return {}
    with open_text(path, newline="") as file:
        try:
            row = next(csv.DictReader(file), {})
        except csv.Error as error:
            raise Invalid(f"{path.name}: {error}.") from None
    return {key.upper(): value for key, value in row.items() if key and value}


def _entry(element: Element, where: str) -> Entry:
    values = texts(element)
    url = _link(element, "alternate") or values.get("filename", "")
    categories = element.iterchildren("{*}category")
    return Entry(
        where=where,
        kind="page" if _kind(element) == "page" else "post",
        title=values.get("title", ""),
        body=_content(element),
        format="html",
        source_id=values.get("id"),
        feed_id=values.get("id"),
        slug=PurePosixPath(unquote(split(url).path)).stem or None,
        date=parse_date(values.get("published") or values.get("created")),
        updated=parse_date(values.get("updated")),
        tags=[each.get("term", "") for each in categories if not _is_kind(each)],
        byline=element.findtext("{*}author/{*}name", "").strip(),
        excerpt=values.get("metaDescription", ""),
        old_urls=[url] if url else [],
    )


def _add_lists(entry: Entry, source: Source) -> None:
    for tag in entry.tags:
        label = quote(tag, safe="")
        listings.add_label(source, tag, f"/search/label/{label}", [f"{FEEDS[0]}/-/{label}"])
    if entry.kind == "post" and entry.status == "published" and entry.date:
        listings.add_month(source, "/", entry.date, f"/{entry.date:%Y_%m}_01_archive.html")


def _comment(element: Element) -> Comment:
    values = texts(element)
    parent = values.get("inReplyTo") or _link(element, "related")
    return Comment(
        key=_number(values.get("id", "")),
        parent=_number(parent),
        author=element.findtext("{*}author/{*}name", "").strip(),
        url=element.findtext("{*}author/{*}uri", "").strip(),
        date=parse_date(values.get("published") or values.get("created")),
        body=_content(element),
        status="approved" if _state(element) == "live" else "held",
    )


def _number(reference: str) -> str:
    """A comment's number, from its id (`...post-123`) or its address (`.../default/123`)."""
    return reference.replace("/", "-").rpartition("-")[2]


def _is_kind(category: Element) -> bool:
    return category.get("scheme", "").endswith("#kind")


def _kind(element: Element) -> str:
    for category in filter(_is_kind, element.iterchildren("{*}category")):
        return category.get("term", "").rpartition("#")[2].lower()
    return element.findtext("{*}type", "post").strip().lower()


def _state(element: Element) -> str:
    """Takeout gives every entry a status. The classic backup marks drafts, and nothing else."""
    if element.findtext("{*}control/{*}draft", "no").strip().lower() != "no":
        return "draft"
    is_classic = any(map(_is_kind, element.iterchildren("{*}category")))
    return element.findtext("{*}status", "live" if is_classic else "").strip().lower()


def _content(element: Element) -> str:
    content = element.find("{*}content")
    if content is None:
        return ""
    text = text_of(content).strip()
    return html.escape(text) if content.get("type") == "text" else text


def _link(element: Element, relation: str) -> str:
    links = element.iterchildren("{*}link")
    return next((link.get("href", "") for link in links if link.get("rel") == relation), "")
