"""Why a post is in its category, and what came second."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from blog.content.categories import decisions
from blog.content.categories import records as categories
from blog.content.categories.decisions import Action
from blog.content.categories.records import Category
from blog.content.posts.reading import Post
from blog.content.visibility import LISTED, VISIBLE
from blog.store import tables
from blog.store.category_tables import fits, followers
from blog.store.columns import among
from blog.store.tables import posts

DOUBTFUL_SHOWN = 8


class Explanation(NamedTuple):
    fit: float  # the cosine to the rest of its category
    words: Sequence[str]  # those that tie it there, the strongest first
    runner_up: Category | None
    runner_up_fit: float | None
    doubtful: bool  # the runner-up comes close, or the fit is poor


class History(NamedTuple):
    """What the author's decisions had to do with where a post is."""

    followed: bool  # the pins of its category drew it there
    former: Category | None  # from this one
    released: bool  # the last thing that the author did with it was to hand it back
    refused: Sequence[Category]  # those that the author has ruled it out of


def history(conn: Connection, post: Post) -> History:
    today = {category.id: category for category in categories.everything(conn, owner=True)}
    following = select(followers.c.former_id).where(categories.FOLLOWING, posts.c.id == post.id)
    drawn = conn.execute(following).first()
    made = tables.decisions.c
    named = func.json_each(made.post_ids).table_valued("value")
    about_it = select(made.action).where(select(named).where(named.c.value == post.id).exists())
    last = conn.scalar(about_it.order_by(made.id.desc()).limit(1))
    refused = [today[i] for i, ids in decisions.refusals(conn).items() if post.id in ids]
    former = today.get(drawn.former_id) if drawn else None
    return History(drawn is not None, former, last == Action.RELEASE, refused)


def why(conn: Connection, post: Post) -> Explanation | None:
    """Explain the post's category. None if it is hidden, or the engine has not seen it yet."""
    return of_posts(conn, [post]).get(post.id)


def of_posts(conn: Connection, asked: Sequence[Post]) -> dict[int, Explanation]:
    shown = {category.id: category for category in categories.everything(conn)}
    filed = {post.id: post.category.id for post in asked if post.category}
    stored = select(fits).join(posts).where(among(fits.c.post_id, filed), LISTED)
    refusals = decisions.refusals(conn)
    found = {}
    for row in conn.execute(stored):
        # Just after a move, the stored runner-up may be the very category that the post is in.
        second = None if row.runner_up_id == filed[row.post_id] else shown.get(row.runner_up_id)
        second = None if row.post_id in refusals.get(row.runner_up_id, ()) else second
        found[row.post_id] = Explanation(
            row.fit, row.reasons, second, row.runner_up_fit if second else None, row.doubtful
        )
    return found


def usual_fit(conn: Connection, category_id: int) -> float:
    """The mean fit of the category's posts, to compare one post's fit with."""
    members = select(func.avg(fits.c.fit)).join(posts).where(posts.c.category_id == category_id)
    return conn.scalar(members.where(VISIBLE)) or 0.0


def doubtful(
    conn: Connection, category_id: int, limit: int = DOUBTFUL_SHOWN, offset: int = 0
) -> list[int]:
    """The posts that the engine filed in the category and is least sure of, the closest first."""
    unsure = select(fits.c.post_id).join(posts).where(*_doubtful_in(category_id))
    closest_first = unsure.order_by(fits.c.fit - fits.c.runner_up_fit, fits.c.post_id)
    return list(conn.scalars(closest_first.limit(limit).offset(offset)))


def count_doubtful(conn: Connection, category_id: int) -> int:
    unsure = select(func.count()).join_from(fits, posts).where(*_doubtful_in(category_id))
    return conn.scalar(unsure) or 0


def _doubtful_in(category_id: int) -> list[ColumnElement[bool]]:
    filed = posts.c.category_id == category_id, posts.c.placed_by == "engine"
    return [*filed, fits.c.doubtful, VISIBLE]
