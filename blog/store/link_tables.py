"""Links within the site, the names that posts are sought by, and addresses that were not found."""

from sqlalchemy import Boolean, Column, Index, Integer, Table, Text, literal_column

from blog.store.columns import Instant, metadata, part_of
from blog.store.tables import redirects

# Each address on this site that a post links to or shows. Whether it leads anywhere is not stored.
links = Table(
    "links",
    metadata,
    Column("id", Integer, primary_key=True),
    part_of("post_id", "posts.id", nullable=False, index=True),
    Column("address", Text, nullable=False),  # as the post has it
    Column("request", Text, nullable=False),  # the path and query that a browser then asks for
    Column("path", Text, nullable=False),  # decoded, without a trailing slash
    Column("redirect_key", Text, nullable=False, index=True),  # see redirects.keys
    Column("words", Text, nullable=False),
    Column("embedded", Boolean, nullable=False),  # an image or a player, rather than a link
    Index(None, "path", "post_id"),
    sqlite_autoincrement=True,
)

post_names = Table(
    "post_names",
    metadata,
    Column("name", Text, primary_key=True),  # see content/links/names.py
    part_of("post_id", "posts.id", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# At most one row. Posts with an id up to `unread` are not yet in the two tables above.
link_backlog = Table(
    "link_backlog",
    metadata,
    Column("url", Text, nullable=False),  # the setting, by which the others were read
    Column("unread", Integer, nullable=False),
)

missing_addresses = Table(
    "missing_addresses",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("path", Text, nullable=False, unique=True),  # decoded
    Column("requests", Integer, nullable=False),
    Column("last_asked", Instant, nullable=False),
    sqlite_autoincrement=True,
)

# What follows the last slash of an old address.
REDIRECT_NAME = literal_column(
    "substr(path, length(rtrim(path, replace(path, '/', ''))) + 1)", Text
)
redirects.append_constraint(Index("ix_redirects_name", REDIRECT_NAME))
# Rises with each redirect that is stored.
REDIRECT_NUMBER = literal_column("redirects.rowid", Integer)
