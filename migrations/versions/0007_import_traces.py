"""What an import stored of each post, so that a later one can tell what has changed."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "import_traces",
        sa.Column("post_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text()),
        sa.Column("text", sa.Text()),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("withheld", sa.Text(), nullable=False),
        sa.Column("comments", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["post_id"], ["posts.id"], name="fk_import_traces_post_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("post_id", name="pk_import_traces"),
    )
