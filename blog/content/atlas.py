"""The map of the blog as the indexer last drew it, with the posts that readers can see now."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from blog.content import categories
from blog.content.categories import Category
from blog.content.paths import post_path
from blog.content.visibility import LISTED
from blog.store.picture_tables import map_points, map_regions
from blog.store.tables import posts


class Point(NamedTuple):
    post_id: int
    slug: str
    title: str
    x: float  # from 0 to 1
    y: float
    category_id: int | None
    seed: bool

    @property
    def path(self) -> str:
        return post_path(self.slug)


class Region(NamedTuple):
    category: Category
    size: int  # of the whole category, mapped or not
    colour: int | None  # None until the category has been drawn


class Atlas(NamedTuple):
    """A large blog's points are a sample of its `posts`. There are none until the map is drawn."""

    points: Sequence[Point]
    regions: Sequence[Region]
    posts: int


# Adding zero makes SQLite start from the map's few rows, and not from all the listed posts.
_POINTS = (
    select(*posts.c["id", "slug", "title"], *map_points.c["x", "y"], posts.c.category_id)
    .add_columns(posts.c.placed_by == "seed")
    .join_from(map_points, posts, posts.c.id == map_points.c.post_id + 0)
    .where(LISTED)
    .order_by(map_points.c.post_id)
)
_COLOURS = select(map_regions)
_POSTS = select(func.count()).where(LISTED)


def read(conn: Connection) -> Atlas:
    sizes, colour_of = categories.sizes(conn), colours(conn)
    return Atlas(
        [Point(*row) for row in conn.execute(_POINTS).all()],
        [Region(c, sizes[c.id], colour_of.get(c.id)) for c in categories.everything(conn)],
        conn.scalar(_POSTS) or 0,
    )


def colours(conn: Connection) -> dict[int, int]:
    """By category id. A category keeps its colour for life."""
    return dict(conn.execute(_COLOURS).all())
