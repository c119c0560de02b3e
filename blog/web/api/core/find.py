"""From a slug to the post or category that the caller may see, minding slugs that have changed."""

from collections.abc import Sequence
from urllib.parse import quote

from sqlalchemy import Connection

from blog.content import redirects
from blog.content.categories import records as categories
from blog.content.categories.records import Category
from blog.content.posts import reading
from blog.content.posts.reading import Post
from blog.content.urls import category_path, post_path
from blog.errors import Invalid, NotFound
from blog.web.api.core.call import Call, Moved
from blog.web.api.core.operation import ROOT


def post(call: Call, conn: Connection, slug: str) -> Post:
    """The post with this slug, which is the first parameter of the call's path."""
    try:
        return reading.by_slug(conn, slug, owner=call.owner)
    except NotFound:
        for kind in ("post", "page"):
            old = redirects.find(conn, post_path(slug, kind))
            ids = [old.post_id] if old and old.post_id else []
            for renamed in reading.by_ids(conn, ids, owner=call.owner):
                raise _moved(call, "posts", slug, renamed.slug) from None
        raise


def posts(conn: Connection, slugs: Sequence[str], field: str) -> list[int]:
    """The ids of the posts that a field of the owner's request names."""
    ids = reading.ids_by_slug(conn, slugs)
    for slug in slugs:
        if slug not in ids:
            raise Invalid(f"There is no post with the slug “{slug}”.", field)
    return list(ids.values())


def category(call: Call, conn: Connection, slug: str) -> Category:
    """The category with this slug, which is the first parameter of the call's path."""
    found = category_or_heir(call, conn, slug)
    if found.slug != slug:
        raise _moved(call, "categories", slug, found.slug)
    return found


def category_or_heir(call: Call, conn: Connection, slug: str) -> Category:
    """Find a category by its slug or an old one: the engine may have just renamed it."""
    try:
        return categories.by_slug(conn, slug, owner=call.owner)
    except NotFound:
        old = redirects.find(conn, category_path(slug))
        if old is None or old.category_id is None:
            raise
        heir = categories.by_id(conn, old.category_id)
        return categories.by_slug(conn, heir.slug, owner=call.owner)


def _moved(call: Call, collection: str, old: str, new: str) -> Exception:
    """Redirect a read of an old slug, but not a write: a repeated DELETE would hit the heir."""
    if call.request.method not in ("GET", "HEAD"):
        return NotFound(f"“{old}” has become “{new}”. Use that slug if you mean to change it.")
    rest = call.path.removeprefix(f"{ROOT}/{collection}/{old}")
    return Moved(quote(f"/{collection}/{new}{rest}"))
