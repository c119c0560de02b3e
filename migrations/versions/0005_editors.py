"""What each open editor has sent and saved, so that a late or repeated request does no harm."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "editors",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("post_id", sa.Integer()),
        sa.Column("base", sa.JSON()),
        sa.PrimaryKeyConstraint("id", name="pk_editors"),
        sa.ForeignKeyConstraint(
            ["post_id"], ["posts.id"], name="fk_editors_post_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_editors_post_id", "editors", ["post_id"])
