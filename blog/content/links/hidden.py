"""Addresses that belong to posts which readers cannot see. This is for the owner alone."""

import re
from urllib.parse import quote

from sqlalchemy import Connection, bindparam, select

from blog.content import redirects
from blog.content.links import addresses
from blog.content.posts import reading
from blog.content.posts.reading import Post
from blog.store.direct import Direct
from blog.store.tables import posts

_POST_PATH = re.compile(r"(/posts)?/([^/]+)")
_BY_SLUG = Direct(
    select(posts.c.id, posts.c.kind)
    .where(posts.c.slug == bindparam("slug"), posts.c.staged_by.is_(None))
    .order_by(posts.c.trashed_at)
)


def post_at(conn: Connection, request: str) -> Post | None:
    """The post that has, or had, an address which leads nowhere. It may be in the trash."""
    for post in holders(conn, request):
        return post
    for old in filter(None, (redirects.find(conn, quote(key)) for key in redirects.keys(request))):
        return reading.by_id(conn, old.post_id) if old.post_id else None
    return None


def holders(conn: Connection, request: str) -> list[Post]:
    """The posts whose own address it is, whatever their status. Those in the trash come last."""
    path = _POST_PATH.fullmatch(addresses.path_of(request))
    rows = _BY_SLUG.rows(conn, slug=path[2]) if path else []
    return [reading.by_id(conn, i) for i, kind in rows if kind == "page" or (path and path[1])]
