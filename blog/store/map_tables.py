"""The map and the dendrograms. They can be drawn again from the posts."""

from sqlalchemy import Boolean, Column, Float, Integer, Table

from blog.store.columns import metadata, part_of
from blog.store.derived import Derived

map_points = Table(
    "map_points",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    Column("x", Float, nullable=False),  # from 0 to 1
    Column("y", Float, nullable=False),
    Column("placed_in", Integer),  # the category it had when it was given this place
    Column("squeezed_in", Boolean, nullable=False),  # added to a finished layout
)

map_regions = Table(
    "map_regions",
    metadata,
    part_of("category_id", "categories.id", primary_key=True),
    Column("colour", Integer, nullable=False),
)

trees = Table(
    "trees",
    metadata,
    Column("id", Integer, primary_key=True),
    # The category whose posts are the leaves, or null for the tree of the categories themselves.
    part_of("category_id", "categories.id", unique=True),
    Column("leaves", Derived([int]), nullable=False),  # ids
    Column("merges", Derived([(int, int, float)]), nullable=False),  # left, right, distance
)
