"""Why a post is in its category, and what came second."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from blog.content.categories import records as categories
from blog.content.categories.records import Category
from blog.content.posts.reading import Post
from blog.content.visibility import LISTED, VISIBLE
from blog.store.category_tables import fits
from blog.store.columns import among
from blog.store.tables import posts

DOUBTFUL_SHOWN = 8


class Explanation(NamedTuple):
    fit: float  # the cosine to the rest of its category
    words: Sequence[str]  # those that tie it there, the strongest first
    runner_up: Category | None
    runner_up_fit: float | None
    doubtful: bool  # the runner-up comes close, or the fit is poor


def why(conn: Connection, post: Post) -> Explanation | None:
    """Explain the post's category. None if it is hidden, or the engine has not seen it yet."""
    return of_posts(conn, [post]).get(post.id)


def of_posts(conn: Connection, asked: Sequence[Post]) -> dict[int, Explanation]:
    shown = {category.id: category for category in categories.everything(conn)}
    filed = {post.id: post.category.id for post in asked if post.category}
    stored = select(fits).join(posts).where(among(fits.c.post_id, filed), LISTED)
    found = {}
    for row in conn.execute(stored):
        # Just after a move, the stored runner-up may be the very category that the post is in.
        second = None if row.runner_up_id == filed[row.post_id] else shown.get(row.runner_up_id)
        found[row.post_id] = Explanation(
            row.fit, row.reasons, second, row.runner_up_fit if second else None, row.doubtful
        )
    return found


def usual_fit(conn: Connection, category_id: int) -> float:
    """The mean fit of the category's posts, to compare one post's fit with."""
    members = select(func.avg(fits.c.fit)).join(posts).where(posts.c.category_id == category_id)
    return conn.scalar(members.where(VISIBLE)) or 0.0


def doubtful(conn: Connection, category_id: int, limit: int = DOUBTFUL_SHOWN) -> list[int]:
    """The posts that the engine filed in the category and is least sure of, the closest first."""
    filed = posts.c.category_id == category_id, posts.c.placed_by == "engine"
    unsure = select(fits.c.post_id).join(posts).where(*filed, fits.c.doubtful, VISIBLE)
    return list(conn.scalars(unsure.order_by(fits.c.fit - fits.c.runner_up_fit).limit(limit)))
