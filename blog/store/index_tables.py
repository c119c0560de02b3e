"""Term counts and related posts. All of it can be rebuilt from the posts."""

from sqlalchemy import Column, Float, Index, Integer, LargeBinary, Table, Text, text

from blog.store.columns import metadata, part_of
from blog.store.derived import Derived

index_state = Table(
    "index_state",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Derived(dict), nullable=False),
)

# A row for each post in the model. No foreign key: it stays until the indexer has taken a deleted
# post out of its neighbours' rows too.
index_entries = Table(
    "index_entries",
    metadata,
    Column("post_id", Integer, primary_key=True),
    Column("day", Float, nullable=False),  # of publication, since 1970
    Column("error", Text),  # why the post was set aside
    Column("neighbours", LargeBinary, nullable=False),
    Column("forms", LargeBinary, nullable=False),
    Column("phrases", LargeBinary, nullable=False),
    Index(None, "error", sqlite_where=text("error IS NOT NULL")),
)

# The numbering that the entries use. Each row carries on from the one before.
index_vocabulary = Table(
    "index_vocabulary",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("terms", Text, nullable=False),  # joined by line breaks
    Column("forms", Text, nullable=False),
    Column("form_terms", LargeBinary, nullable=False),
    Column("phrase_keys", LargeBinary, nullable=False),
)

related = Table(
    "related",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    # Post id, cosine and shared words, best first.
    Column("entries", Derived([(int, float, [str])]), nullable=False),
)
