"""The addresses at which WordPress served a post, and the lists and feeds that it was in."""

import re
from datetime import datetime

from blog.exchange.readers import listings
from blog.exchange.readers.dates import date_or_none
from blog.exchange.readers.wordpress.items import Item
from blog.exchange.readers.wordpress.site import Site, lineage
from blog.exchange.record import Entry, Source
from blog.exchange.urls import split

FEEDS = ("feed", "feed/atom", "feed/rss2", "feed/rss", "?feed=rss2", "?feed=atom", "?feed=rss")

_DATE = re.compile(r"/\d{4}(/\d\d(?=/))?(/\d\d(?=/))?(?=/)")


def of_item(item: Item, site: Site) -> list[str]:
    """Its own address first. WordPress also answered under each former slug and date."""
    link, slug = item["link"], item["post_name"]
    links = [link] if link else []
    if link and not split(link).query:
        if slug and slug in link:
            before, _, after = link.rpartition(slug)
            links += [before + old + after for old in item.meta("_wp_old_slug")]
        dates = list(filter(None, map(date_or_none, item.meta("_wp_old_date"))))
        links += [_dated(each, date) for each in links for date in dates]
    keys = ("p", "page_id") if item.kind == "page" else ("p",)
    return links + [f"{site.url}?{key}={item['post_id']}" for key in keys if item["post_id"]]


def add_site(source: Source, site: Site) -> None:
    source.redirects |= {site.url + feed: "/feed.xml" for feed in FEEDS}
    for term in site.categories.values():
        _add_category(source, site, site.url, term.slug, term.name)
        source.category_urls[f"{site.url}?cat={term.key}"] = term.name


def add_lists(source: Source, site: Site, item: Item, entry: Entry) -> None:
    """Redirect the lists that the post was in."""
    is_listed = entry.kind == "post" and entry.status == "published"
    date = date_or_none(item["post_date"]) or entry.date
    for start in _starts(item, site):
        for taxonomy, slug, name in item.labels:
            if slug and taxonomy == "category":
                _add_category(source, site, start, slug, name)
            elif slug and name in entry.tags:
                page = f"{start}{'tag' if 'tag' in taxonomy else taxonomy}/{slug}"
                listings.add_label(source, name, page, _feeds(page))
        if is_listed and date:
            # Where posts went by number, "date/" told a year from one of them.
            dates = "date/" if item["link"].rstrip("/").endswith(f"/{item['post_id']}") else ""
            listings.add_month(source, start + dates, date, f"{site.url}?m={date:%Y%m}")
        if is_listed and entry.byline and "," not in entry.byline:
            login = re.sub(r"[. ]+", "-", item["creator"].replace("@", ""))
            listings.add_author(source, entry.byline, f"{start}author/{login}")
            source.redirects[f"{start}author/{login}/feed"] = "/feed.xml"


def _starts(item: Item, site: Site) -> list[str]:
    """Where lists may begin: they share a fixed start of posts' addresses, like /index.php/."""
    inside = split(item["link"]).path.removeprefix(split(site.url).path).strip("/")
    first, more, _ = inside.partition("/")
    is_fixed = item.kind == "post" and more and not first.isdigit() and first not in site.categories
    return [site.url, f"{site.url}{first}/"] if is_fixed else [site.url]


def _add_category(source: Source, site: Site, start: str, slug: str, name: str) -> None:
    """A category answers under its own slug, and under those of all that hold it."""
    nested = "/".join(reversed([term.slug for term in lineage(site.categories, slug)]))
    for page in {f"{start}category/{path}" for path in (slug, nested or slug)}:
        listings.add_label(source, name, page, _feeds(page), is_category=True)


def _feeds(page: str) -> list[str]:
    return [f"{page}/{feed}" for feed in FEEDS if feed.startswith("feed")]


def _dated(link: str, date: datetime) -> str:
    def written(found: re.Match[str]) -> str:
        return "/" + "/".join(date.date().isoformat().split("-")[: found[0].count("/")])

    return _DATE.sub(written, link, count=1)
