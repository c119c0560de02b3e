"""What the engine says about each category, and about each post's place. It can be rebuilt."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Integer, Table

from blog.store.columns import metadata, part_of

category_summaries = Table(
    "category_summaries",
    metadata,
    part_of("category_id", "categories.id", primary_key=True),
    Column("key_words", JSON, nullable=False),
    Column("typical", JSON, nullable=False),  # post ids, nearest the centroid first
    Column("doubtful", JSON, nullable=False),  # post ids, most doubtful first
    Column("neighbours", JSON, nullable=False),  # category ids, nearest first
    Column("mixed", Boolean, nullable=False),
)

fits = Table(
    "fits",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    Column("fit", Float, nullable=False),  # cosine to its category's centroid
    Column("runner_up_id", Integer, ForeignKey("categories.id", ondelete="SET NULL")),
    Column("runner_up_fit", Float),
    Column("reasons", JSON, nullable=False),  # the words that tie it to its category
)
