"""The map and the hierarchies, as data."""

from typing import Annotated, Generic, TypeVar

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.analysis.maps import tree
from blog.content.categories import maps
from blog.web.api import category_shapes, post_shapes
from blog.web.api.category_shapes import CategoryCard, CategoryLink
from blog.web.api.core import find
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import about
from blog.web.api.post_shapes import PostLink

Leaf = TypeVar("Leaf")
Node = Annotated[int, about("A node. The leaves are numbered first, from 0, and then the merges.")]


class MapPoint(PostLink):
    x: Annotated[float, about("From 0 to 1.")]
    y: Annotated[float, about("From 0 to 1.")]
    category_slug: str | None


class Map(TypedDict):
    points: Annotated[list[MapPoint], about("A sample, on a large blog.")]
    categories: list[CategoryCard]
    posts: Annotated[int, about("How many the blog has, mapped or not.")]


class Merge(TypedDict):
    left: Node
    right: Node
    distance: Annotated[float, about("A later merge may be nearer than an earlier one.")]


class Tree(TypedDict, Generic[Leaf]):
    leaves: list[Leaf]
    merges: Annotated[list[Merge], about("In the order made. The last is the root.")]


def read_map(call: Call, conn: Connection) -> Map:
    """Read the map, where similar posts lie close together."""
    drawn = maps.read(conn)
    slugs: dict[int | None, str] = {r.category.id: r.category.slug for r in drawn.regions}
    return {
        "points": [
            {
                **post_shapes.link(call, point),
                "x": point.x,
                "y": point.y,
                "category_slug": slugs.get(point.category_id),
            }
            for point in drawn.points
        ],
        "categories": category_shapes.cards(call, conn, [r.category for r in drawn.regions]),
        "posts": drawn.posts,
    }


def read_hierarchy(call: Call, conn: Connection) -> Tree[CategoryLink]:
    """Read the hierarchy of the categories."""
    drawn = maps.of_categories(conn)
    leaves = [category_shapes.link(call, category) for category in drawn.leaves]
    return {"leaves": leaves, "merges": [*map(_merge, drawn.merges)]}


def read_category_hierarchy(call: Call, conn: Connection, slug: str) -> Tree[PostLink]:
    """Read the hierarchy of a category's most typical posts."""
    drawn = maps.of_posts(conn, find.category(call, conn, slug).id)
    leaves = [post_shapes.link(call, post) for post in drawn.leaves]
    return {"leaves": leaves, "merges": [*map(_merge, drawn.merges)]}


def _merge(merge: tree.Merge) -> Merge:
    return {"left": merge.left, "right": merge.right, "distance": merge.distance}
