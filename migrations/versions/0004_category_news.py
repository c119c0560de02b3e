"""What the engine opened, closed or renamed, kept until the author has read it."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "category_news",
        sa.Column("category_id", sa.Integer(), nullable=False),
        sa.Column("old_name", sa.Text()),
        sa.Column("new_name", sa.Text()),
        sa.Column("other_id", sa.Integer()),
        sa.Column("post_ids", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("category_id", name="pk_category_news"),
    )
