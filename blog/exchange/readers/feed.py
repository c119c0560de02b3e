"""Any RSS or Atom feed file."""

import io
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import feedparser
from lxml import etree

from blog.errors import Invalid
from blog.exchange.readers import snippets
from blog.exchange.readers.dates import AmbiguousDate, parse_date
from blog.exchange.readers.fields import plain
from blog.exchange.readers.xmlstream import elements
from blog.exchange.record import Entry, Source
from blog.exchange.report import located
from blog.exchange.urls import split

USUAL_PATHS = ("/feed", "/rss", "/index.xml", "/atom.xml", "/rss.xml")


def read(path: Path, source: Source) -> Iterator[Entry]:
    # feedparser takes a file that is cut short without a word, so it is given checked XML.
    *_, xml = (etree.tostring(root) for root in elements(path, source.report, "rss", "feed", "RDF"))
    parsed = feedparser.parse(io.BytesIO(xml), sanitize_html=False)
    about = parsed.feed
    source.url = source.url or about.get("link", "")
    own = [link.get("href", "") for link in about.get("links", []) if link.get("rel") == "self"]
    source.redirects |= dict.fromkeys([*own, *USUAL_PATHS], "/feed.xml")
    source.suggest(
        title=_text(about, "title"),
        description=_text(about, "subtitle"),
        language=about.get("language"),
    )
    for number, item in enumerate(parsed.entries, 1):
        where = f"{path.name}, entry {number}"
        with located(where):
            entry = _entry(item, where, source)
        if item.get("app_draft", "no").lower() != "no":
            entry.status = "draft"
        yield entry


def _entry(item: Any, where: str, source: Source) -> Entry:
    link, key = item.get("link", ""), item.get("id")
    link = link if link.startswith(("http", "/")) else ""  # feedparser puts the id in its place
    contents = item.get("content") or [item.get("summary_detail") or {}]
    content = max(contents, key=lambda each: len(each.get("value", "")))
    is_text = content.get("type") == "text/plain"
    # An id such as "17" is unique only within its feed.
    identity = f"{source.url}#{key}" if key and ":" not in key else key or link
    entry = Entry(
        where=where,
        title=_text(item, "title"),
        body=content.get("value", ""),
        format="text" if is_text else "html",
        source_id=identity or None,
        feed_id=key or link or None,
        slug=_slug(link),
        date=_date(item, "published") or _date(item, "updated"),
        tags=[plain(tag.get("label") or tag.get("term") or "") for tag in item.get("tags", [])],
        byline=item.get("author_detail", {}).get("name") or item.get("author", ""),
        lang=content.get("language") or "",
        old_urls=[link] if link else [],
    )
    for enclosure in item.get("enclosures", []):
        _attach(entry, enclosure.get("href", ""), enclosure.get("type", "").partition("/")[0])
    return entry


def _attach(entry: Entry, url: str, kind: str) -> None:
    if not url or url in entry.body:
        return
    if kind == "image" and not entry.cover:
        entry.cover = url
    elif entry.format == "text":
        entry.body += f"\n\n{url}"
    else:
        shown = snippets.player(kind, url) if kind in ("audio", "video") else snippets.link(url)
        entry.body += f"\n<p>{shown}</p>"


def _text(item: Any, key: str) -> str:
    detail = item.get(f"{key}_detail", {})
    value: str = detail.get("value", "")
    return value if detail.get("type") == "text/plain" else plain(value)


def _slug(link: str) -> str | None:
    """The last part of the old address, where that is a name and not a script or a number."""
    address = split(link)
    name = PurePosixPath(unquote(address.path).removesuffix("index.html")).name
    name = name.removesuffix(".html").removesuffix(".htm")
    return None if address.fragment or "." in name or name.isdigit() else name or None


def _date(item: Any, key: str) -> datetime | None:
    if key not in item.keys():  # noqa: SIM118  (`in` would follow feedparser's aliases)
        return None
    try:
        return parse_date(item[key])
    except Invalid as error:
        # feedparser knows the Greek, Hungarian and Korean spellings found in old feeds.
        if isinstance(error, AmbiguousDate) or not (parts := item.get(f"{key}_parsed")):
            raise
        year, month, day, hour, minute, second = parts[:6]
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC)
