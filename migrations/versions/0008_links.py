"""The links between posts, and addresses that were not found. The indexer reads existing posts."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def _part_of_post(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["post_id"], ["posts.id"], name=f"fk_{table}_post_id", ondelete="CASCADE"
    )


def upgrade() -> None:
    op.create_table(
        "links",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("post_id", sa.Integer(), nullable=False, index=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("redirect_key", sa.Text(), nullable=False, index=True),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("embedded", sa.Boolean(), nullable=False),
        sa.Index("ix_links_path_post_id", "path", "post_id"),
        _part_of_post("links"),
        sa.PrimaryKeyConstraint("id", name="pk_links"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "post_names",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("post_id", sa.Integer(), nullable=False, index=True),
        _part_of_post("post_names"),
        sa.PrimaryKeyConstraint("name", "post_id", name="pk_post_names"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "link_backlog",
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("unread", sa.Integer(), nullable=False),
    )
    op.execute("INSERT INTO link_backlog SELECT '', coalesce(max(id), 0) FROM posts")
    op.create_table(
        "missing_addresses",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("requests", sa.Integer(), nullable=False),
        sa.Column("last_asked", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_missing_addresses"),
        sa.UniqueConstraint("path", name="uq_missing_addresses_path"),
        sqlite_autoincrement=True,
    )
    last_part = sa.text("substr(path, length(rtrim(path, replace(path, '/', ''))) + 1)")
    op.create_index("ix_redirects_name", "redirects", [last_part])
