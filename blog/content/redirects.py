"""Old addresses, and where they lead now."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlencode

from sqlalchemy import JSON, Connection, bindparam, exists, select
from sqlalchemy.dialects.sqlite import insert

from blog.content.urls import category_path, post_path
from blog.content.visibility import KEPT, LISTED, VISIBLE
from blog.store.columns import among
from blog.store.direct import Direct
from blog.store.link_tables import REDIRECT_NAME
from blog.store.tables import categories, posts, redirects


@dataclass(frozen=True, slots=True)
class Redirect:
    """From `path`, which may carry a query, to a post, a category or a fixed local path."""

    path: str
    post_id: int | None = None
    category_id: int | None = None
    target: str | None = None


_BY_PATH = Direct(select(redirects).where(redirects.c.path == bindparam("path")))
_TO_POSTS = select(*redirects.c["path", "post_id"]).where((redirects.c.post_id + 0).is_not(None))
_ENDING_IN = Direct(_TO_POSTS.where(among(REDIRECT_NAME, bindparam("names", type_=JSON))).limit(50))
_ENDING_LIKE = [
    Direct(_TO_POSTS.where(side).order_by(order).limit(3))
    for side, order in (
        (bindparam("name") > REDIRECT_NAME, REDIRECT_NAME.desc()),
        (bindparam("name") < REDIRECT_NAME, REDIRECT_NAME),
    )
]


def to_category(path: str, category_id: int | None) -> Redirect:
    """A redirect to a category, or to /categories if `category_id` is None."""
    return Redirect(path, category_id=category_id, target=None if category_id else "/categories")


def normal_form(address: str) -> str:
    """The address in lower case, without percent-encoding or a trailing slash."""
    path, mark, query = unquote(address).lower().partition("?")
    return "/" + path.strip("/") + (mark + query if query else "")


def first_parameter(query: str) -> str:
    """The part of a query that an old address goes by, such as "?p=12", or nothing."""
    first = parse_qsl(query, keep_blank_values=True)[:1]
    return f"?{urlencode(first)}" if first else ""


def keys(request: str) -> list[str]:
    """The old addresses that a path and query are looked up as, in order, in the normal form."""
    path, _, query = request.partition("?")
    return list(dict.fromkeys(map(normal_form, (path + first_parameter(query), path))))


def add(conn: Connection, entries: Iterable[Redirect]) -> None:
    """Store redirects, replacing any from the same address."""
    rows = [
        {
            "path": normal_form(entry.path),
            "post_id": entry.post_id,
            "category_id": entry.category_id,
            "target": entry.target,
        }
        for entry in entries
    ]
    if rows:
        conn.execute(insert(redirects).prefix_with("OR REPLACE"), rows)


def find(conn: Connection, address: str) -> Redirect | None:
    rows = _BY_PATH.rows(conn, path=normal_form(address))
    return Redirect(*rows[0]) if rows else None


def ending_in(conn: Connection, names: Iterable[str]) -> dict[str, int]:
    """The old addresses of posts that have one of these after their last slash, with the ids."""
    return {row[0]: row[1] for row in _ENDING_IN.rows(conn, names=list(filter(None, names)))}


def ending_like(conn: Connection, name: str) -> dict[str, int]:
    """The same for the few endings on either side of this one in the alphabet."""
    return {row[0]: row[1] for side in _ENDING_LIKE for row in side.rows(conn, name=name)}


def in_use(conn: Connection, address: str, but_for: int | None = None) -> bool:
    """Whether it is an old address of anything outside the trash, other than this post."""
    row = find(conn, address)
    if row is None or row.post_id is None:
        return row is not None
    kept = exists().where(posts.c.id == row.post_id, KEPT)
    return row.post_id != but_for and bool(conn.scalar(select(kept)))


def resolve(conn: Connection, address: str) -> str | None:
    """The path that an old address leads to, if readers may see what is there."""
    row = find(conn, address)
    if row is None:
        return None
    if row.post_id is not None:
        query = select(posts.c.slug, posts.c.kind).where(posts.c.id == row.post_id, VISIBLE)
        post = conn.execute(query).first()
        return post_path(*post) if post else None
    if row.category_id is not None:
        shown = exists().where(posts.c.category_id == categories.c.id, LISTED)
        slug = conn.scalar(
            select(categories.c.slug).where(categories.c.id == row.category_id, shown)
        )
        return category_path(slug) if slug else None
    return str(row.target)
