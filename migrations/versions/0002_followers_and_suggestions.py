"""More of what the engine finds about categories. It fills the new tables when it next runs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.drop_table("fits")
    op.drop_table("category_summaries")
    op.create_table(
        "category_summaries",
        _key("category_summaries", "category_id", "categories"),
        sa.Column("key_words", sa.JSON(), nullable=False),
        sa.Column("typical", sa.JSON(), nullable=False),
        sa.Column("neighbours", sa.JSON(), nullable=False),
        sa.Column("mixed", sa.Boolean(), nullable=False),
        sa.Column("nearby", sa.JSON(), nullable=False),
        sa.Column("weakest", sa.JSON(), nullable=False),
        _link("category_summaries", "twin_id"),
        sa.PrimaryKeyConstraint("category_id", name="pk_category_summaries"),
    )
    op.create_table(
        "fits",
        _key("fits", "post_id", "posts"),
        sa.Column("fit", sa.Float(), nullable=False),
        _link("fits", "runner_up_id"),
        sa.Column("runner_up_fit", sa.Float()),
        sa.Column("doubtful", sa.Boolean(), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("choices", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("post_id", name="pk_fits"),
    )
    op.create_table(
        "followers",
        _key("followers", "post_id", "posts"),
        _key("followers", "category_id", "categories"),
        _link("followers", "former_id"),
        sa.PrimaryKeyConstraint("post_id", "category_id", name="pk_followers"),
    )
    op.create_table(
        "name_suggestions",
        _key("name_suggestions", "category_id", "categories"),
        sa.Column("names", sa.JSON(), nullable=False),
        sa.Column("basis", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("category_id", name="pk_name_suggestions"),
    )
    op.execute("DELETE FROM index_state WHERE key = 'categories'")


def _key(table: str, name: str, owner: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{owner}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=False)


def _link(table: str, name: str) -> sa.Column[int]:
    key = sa.ForeignKey("categories.id", name=f"fk_{table}_{name}", ondelete="SET NULL")
    return sa.Column(name, sa.Integer(), key)
