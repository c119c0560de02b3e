"""Old addresses, and where they lead now."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from sqlalchemy import Connection, bindparam, exists, select
from sqlalchemy.dialects.sqlite import insert

from blog.content.urls import category_path, post_path
from blog.content.visibility import KEPT, LISTED, VISIBLE
from blog.store.tables import categories, posts, redirects


@dataclass(frozen=True, slots=True)
class Redirect:
    """From `path`, which may carry a query, to a post, a category or a fixed local path."""

    path: str
    post_id: int | None = None
    category_id: int | None = None
    target: str | None = None


_BY_PATH = select(redirects).where(redirects.c.path == bindparam("path"))


def to_category(path: str, category_id: int | None) -> Redirect:
    """A redirect to a category, or to /categories if `category_id` is None."""
    return Redirect(path, category_id=category_id, target=None if category_id else "/categories")


def normal_form(address: str) -> str:
    """The address in lower case, without percent-encoding or a trailing slash."""
    path, mark, query = unquote(address).lower().partition("?")
    return "/" + path.strip("/") + (mark + query if query else "")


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
    row = conn.execute(_BY_PATH, {"path": normal_form(address)}).first()
    return Redirect(*row) if row else None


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
