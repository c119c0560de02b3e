"""The old blog's lists of posts, by category, tag, author and date, and where each leads here."""

from collections.abc import Iterable
from datetime import datetime
from hashlib import blake2b

from blog.content.urls import byline_path, category_path, slugify
from blog.exchange.record import Source


def add_label(
    source: Source, name: str, page: str, feeds: Iterable[str], *, is_category: bool = False
) -> None:
    """Redirect the page of a category or a tag, and its feeds."""
    pages = source.category_urls if is_category else source.tag_urls
    if page in pages:
        return
    # Only the finished import knows the list's slug, and whether a category became a tag. The feed
    # of a category that has moved follows it anywhere, so the old feeds go by way of one.
    mark = blake2b(f"{is_category} {name}".encode(errors="replace"), digest_size=6).hexdigest()
    stopover = category_path(f"moved-{mark}")
    pages[page] = pages[stopover] = name
    source.redirects |= dict.fromkeys(feeds, f"{stopover}/feed.xml")


def add_author(source: Source, name: str, page: str) -> None:
    if page not in source.redirects:
        source.redirects[page] = byline_path(slugify(name, "author"))


def add_month(source: Source, site: str, date: datetime, *others: str) -> None:
    """Redirect the year, month and day of a post under `site`, and `others` that list its month."""
    year, month, day = date.date().isoformat().split("-")
    source.redirects[site + year] = f"/archive/{year}"
    for page in (f"{site}{year}/{month}", f"{site}{year}/{month}/{day}", *others):
        source.redirects[page] = f"/archive/{year}/{month}"
