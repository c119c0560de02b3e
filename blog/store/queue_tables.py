"""How processes tell each other that there is work to do."""

from sqlalchemy import JSON, Column, Float, Integer, Table, Text

from blog.store.columns import Instant, metadata

# One row. It rises with every change that readers can see, which empties the page cache.
edition = Table("edition", metadata, Column("number", Integer, nullable=False))

changes = Table(
    "changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("post_id", Integer),  # no foreign key: the row outlives a deleted post
    Column("made_at", Instant, nullable=False),
    sqlite_autoincrement=True,
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False, index=True),  # queued, running, done or failed
    Column("progress", Float, nullable=False),  # from 0 to 1
    Column("step", Text, nullable=False),
    Column("error", Text),
    Column("created_at", Instant, nullable=False),
    Column("finished_at", Instant),
    Column("params", JSON, nullable=False),
    Column("result", JSON),
    sqlite_autoincrement=True,
)
