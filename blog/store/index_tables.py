"""Term counts and related posts. All of it can be rebuilt from the posts."""

from sqlalchemy import JSON, Column, Table, Text

from blog.store.columns import metadata, part_of

index_state = Table(
    "index_state",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

related = Table(
    "related",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    Column("entries", JSON, nullable=False),  # [[post id, cosine, [shared words]], ...], best first
)
