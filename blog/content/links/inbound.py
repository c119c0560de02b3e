"""The links that lead to a post, directly or by an old address, as conditions for a query."""

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    case,
    exists,
    func,
    or_,
    select,
    union,
)
from sqlalchemy.sql.util import ClauseAdapter

from blog.content.posts.reading import Post
from blog.content.visibility import KEPT, VISIBLE
from blog.store.link_tables import links
from blog.store.tables import LISTED_AT, posts, redirects

_POSTS = "/posts/"
_IS_UNDER_POSTS = func.substr(links.c.path, 1, len(_POSTS)) == _POSTS
_target, _source = posts.alias("target"), posts.alias("source")


def _visible(alias: FromClause) -> ColumnElement[bool]:
    return ClauseAdapter(alias).traverse(VISIBLE)


# The link has the very address of a visible post or page. A page answers under /posts too.
AT_A_POST = exists().where(
    _target.c.slug == func.substr(links.c.path, case((_IS_UNDER_POSTS, len(_POSTS) + 1), else_=2)),
    _IS_UNDER_POSTS | (_target.c.kind == "page"),
    _visible(_target),
)


def _ways(*conditions: ColumnElement[bool]) -> list[Select[int]]:
    """Queries for the others that link to the row of `posts`. Each follows one index."""
    found = select(links.c.post_id).where(links.c.post_id != posts.c.id, *conditions)
    old = found.where(redirects.c.post_id == posts.c.id, ~AT_A_POST)
    return [
        found.where(links.c.path == _POSTS + posts.c.slug),
        found.where(posts.c.kind == "page", links.c.path == "/" + posts.c.slug),
        old.where(links.c.redirect_key == redirects.c.path),
        old.where(links.c.path == redirects.c.path),
    ]


# No other post or page that readers can see links to it.
UNLINKED = ~or_(
    *(
        way.correlate(posts).exists()
        for way in _ways(_source.c.id == links.c.post_id, _visible(_source))
    )
)


def linking_to(conn: Connection, post: Post) -> list[int]:
    """The ids of the posts outside the trash that link to this one, newest first."""
    linking = union(*(way.where(posts.c.id == post.id).correlate(None) for way in _ways()))
    kept = select(posts.c.id).where(posts.c.id.in_(linking), KEPT)
    return list(conn.scalars(kept.order_by(LISTED_AT.desc())))
