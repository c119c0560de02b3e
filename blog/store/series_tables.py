"""Series. What the author decided cannot be computed again; what the engine found can."""

from sqlalchemy import Column, Integer, Table, Text

from blog.store.columns import metadata, part_of
from blog.store.derived import Derived

series = Table(
    "series",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("named_by", Text, nullable=False),  # author or engine
    Column("state", Text, nullable=False),  # found, confirmed or dissolved
    sqlite_autoincrement=True,
)

series_parts = Table(
    "series_parts",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    part_of("series_id", "series.id", index=True),  # null: the author keeps it out of them all
    Column("position", Integer, nullable=False),
    Column("placed_by", Text, nullable=False),  # author or engine
)

# For a part of a long series, its related posts from outside it, in the form of `related`.
series_related = Table(
    "series_related",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    Column("entries", Derived([(int, float, [str])]), nullable=False),
)
