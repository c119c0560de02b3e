"""Which category a post is in, and who put it there."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import Connection, select, update

from blog.content import changes
from blog.content.categories import records as categories
from blog.content.changes import Change
from blog.errors import Invalid
from blog.store.columns import among
from blog.store.tables import posts

# seed: pinned as an example of its category. author: filed there by hand. engine: free to move.
PlacedBy = Literal["seed", "author", "engine"]


def place(conn: Connection, post_ids: Sequence[int], category_id: int, by: PlacedBy) -> None:
    categories.by_id(conn, category_id)
    chosen = among(posts.c.id, post_ids)
    if page := conn.scalar(select(posts.c.slug).where(chosen, posts.c.kind == "page")):
        raise Invalid(f"“{page}” is a page, and pages have no category.", "category")
    conn.execute(update(posts).where(chosen).values(category_id=category_id, placed_by=by))
    changes.record(conn, Change.CATEGORIES, post_ids)


def release(conn: Connection, post_ids: Sequence[int]) -> None:
    """Hand posts back to the engine. They stay where they are until it finds a better place."""
    freed = update(posts).where(among(posts.c.id, post_ids), posts.c.placed_by != "engine")
    released = conn.scalars(freed.values(placed_by="engine").returning(posts.c.id)).all()
    changes.record(conn, Change.CATEGORIES, released)
