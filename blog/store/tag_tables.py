"""Tags suggested for the posts that have none, and what the author made of them."""

from sqlalchemy import JSON, Column, Integer, Table

from blog.store.columns import Instant, metadata, part_of
from blog.store.derived import Derived

# They can be computed again. A post that was looked at in vain has an empty list.
tag_suggestions = Table(
    "tag_suggestions",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    Column("version", Integer, nullable=False),  # of the post, when they were made
    Column("examples", Integer, nullable=False),  # the number of tags on all posts, likewise
    Column("entries", Derived([(str, float)]), nullable=False),  # name and score, best first
)

# The answers that were given at one time, and are undone together.
tag_reviews = Table(
    "tag_reviews",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("made_at", Instant, nullable=False),
    sqlite_autoincrement=True,
)

tag_answers = Table(
    "tag_answers",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    part_of("review_id", "tag_reviews.id", nullable=False, index=True),
    Column("names", JSON, nullable=False),  # of the tags added; none if it is to stay without
)
