"""Who may change the blog."""

from sqlalchemy import Boolean, CheckConstraint, Column, Integer, Table, Text

from blog.store.columns import Instant, metadata

owner = Table(
    "owner",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("password_hash", Text, nullable=False),
    CheckConstraint("id = 1", name="only_one"),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("expires_at", Instant, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("can_write", Boolean, nullable=False),
    Column("created_at", Instant, nullable=False),
    sqlite_autoincrement=True,
)

# The secrets in links: the one-time setup link, and the private feed of waiting comments.
link_keys = Table(
    "link_keys",
    metadata,
    Column("purpose", Text, primary_key=True),
    Column("key", Text, nullable=False),
)
