"""What a later import needs to know about an earlier one."""

from sqlalchemy import JSON, Column, Integer, Table, Text

from blog.store.columns import metadata, part_of

# Posts that release 0.1.0 imported have no row, and get their digests from the first update.
import_traces = Table(
    "import_traces",
    metadata,
    part_of("post_id", "posts.id", primary_key=True),
    Column("source", Text),  # a digest of its text in the export
    Column("text", Text),  # a digest of its text as the import stored it
    Column("version", Integer, nullable=False),  # the post's, as the import left it
    Column("withheld", Text, nullable=False),  # why it was not made public, or empty
    Column("comments", JSON, nullable=False),  # {key in the export: id here}, deleted ones too
)
