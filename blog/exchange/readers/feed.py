"""Any RSS or Atom feed file."""

import io
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import feedparser
from lxml import etree

from blog.exchange.readers import evidence, snippets, summaries
from blog.exchange.readers.dates import parse_date
from blog.exchange.readers.fields import plain
from blog.exchange.readers.xmlstream import elements
from blog.exchange.record import Entry, Source
from blog.exchange.report import located
from blog.exchange.urls import split

USUAL_PATHS = ("/feed", "/rss", "/index.xml", "/atom.xml", "/rss.xml")

_FOR_ALL = ("", "public", "everyone", "all", "open", "free", "visible")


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
            entry = _entry(item, where, source, about.get("language", ""))
        evidence.set_status(entry, *_standing(item))
        yield entry


def _entry(item: Any, where: str, source: Source, language: str) -> Entry:
    link, key = item.get("link", ""), item.get("id")
    link = link if link.startswith(("http", "/")) else ""  # feedparser puts the id in its place
    # Atom's content may be only a pointer to somewhere else.
    whole = [each for each in item.get("content", []) if each.get("value", "").strip()]
    content = max(
        whole, key=lambda each: len(each["value"]), default=item.get("summary_detail", {})
    )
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
        date=_date(item, "published", language) or _date(item, "updated", language),
        tags=[plain(tag.get("label") or tag.get("term") or "") for tag in item.get("tags", [])],
        byline=item.get("author_detail", {}).get("name") or item.get("author", ""),
        lang=content.get("language") or "",
        old_urls=[link] if link else [],
    )
    if whole:
        entry.excerpt = summaries.own(_text(item, "summary"), entry.body)
    elif "content" in item:
        source.report.changed("The feed has a summary, and not the whole text", entry.label)
    for enclosure in item.get("enclosures", []):
        _attach(entry, enclosure.get("href", ""), enclosure.get("type", "").partition("/")[0])
    return entry


def _standing(item: Any) -> tuple[str, str]:
    """An entry's status and barrier. To be in a feed is to be published, unless it says otherwise.

    Engines that export as a feed say so in elements of their own, such as <lj:security>.
    """
    status, barrier = "published", ""
    for key, value in item.items():
        name = key.rpartition("_")[2]
        word = value.strip().lower() if isinstance(value, str) else ""
        is_set = word not in ("", "no", "false", "0")
        if name == "draft" and is_set:
            return "draft", ""
        if name == "status" and word:
            status = word
        elif name in ("security", "visibility", "access") and word not in _FOR_ALL:
            barrier = f"Visible only to “{word}”"
        elif name in ("private", "password") and is_set:
            barrier = evidence.PASSWORD if name == "password" else "Private"
    return status, barrier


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


def _date(item: Any, key: str, language: str) -> datetime | None:
    # `in item` would follow feedparser's aliases.
    return parse_date(item[key], language=language) if key in item.keys() else None  # noqa: SIM118
