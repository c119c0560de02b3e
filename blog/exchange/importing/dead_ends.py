"""Reports the addresses in the old sitemap that lead nowhere once the import is done."""

from collections.abc import Sequence
from datetime import tzinfo

from sqlalchemy import Connection, select

from blog.content import redirects, urls
from blog.content.posts.manuscript import Manuscript
from blog.content.redirects import normal_form
from blog.content.visibility import LISTED, VISIBLE
from blog.exchange.importing.addresses import Addresses
from blog.exchange.report import Report
from blog.exchange.urls import split
from blog.store.tables import categories, post_tags, posts, tags

ALWAYS_THERE = {"/", "/archive", "/categories", "/feed.xml", "/map", "/search", "/tags"}


def lists_with(given: Manuscript, zone: tzinfo) -> set[str]:
    """The paths of the lists that a public post is in."""
    paths = {urls.tag_path(urls.slugify(name)) for name in given.tags}
    if given.category:
        paths.add(urls.category_path(urls.slugify(given.category)))
    if given.byline:
        paths.add(urls.byline_path(urls.slugify(given.byline)))
    if given.published_at:
        day = given.published_at.astimezone(zone)
        paths |= {f"/archive/{day:%Y}", f"/archive/{day:%Y/%m}"}
    return paths if given.kind == "post" else set()


def report(
    conn: Connection, listed: Sequence[str], addresses: Addresses, lists: set[str], report: Report
) -> None:
    """It goes by the plan, so a dry run says the same. `lists` are those of the new posts."""
    new = (slot.path for slot in addresses.slots if slot.is_public)
    shown = set(map(normal_form, (*ALWAYS_THERE, *lists, *new, *_shown_now(conn))))
    slots = {normal_form(path): slot for path, slot in addresses.posts.items()}
    moved = set(map(normal_form, addresses.fixed))
    for path, (name, was_category) in addresses.lists.items():
        slug = urls.slugify(name)
        targets = [urls.tag_path(slug)] + [urls.category_path(slug)] * was_category
        if not shown.isdisjoint(map(normal_form, targets)):
            moved.add(normal_form(path))
    for url in listed:
        address = split(url)
        path = normal_form(f"{address.path}?{address.query}")
        if slot := slots.get(path):
            if not slot.is_public:
                report.note("sitemap", "Its post is not public here", url)
        elif not (path in shown or path in moved or redirects.resolve(conn, path)):
            report.note("sitemap", "Nothing here has its address", url)


def _shown_now(conn: Connection) -> list[str]:
    public = conn.execute(select(posts.c.slug, posts.c.kind).where(VISIBLE))
    tagged = (
        select(tags.c.slug).distinct().select_from(tags.join(post_tags).join(posts)).where(LISTED)
    )
    filed = select(categories.c.slug).distinct().join(posts).where(LISTED)
    signed = select(posts.c.byline_slug).distinct().where(LISTED)
    return [
        *(urls.post_path(*row) for row in public),
        *map(urls.tag_path, conn.scalars(tagged)),
        *map(urls.category_path, conn.scalars(filed)),
        *map(urls.byline_path, conn.scalars(signed)),
    ]
