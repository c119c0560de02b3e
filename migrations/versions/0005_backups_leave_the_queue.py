"""The server makes the daily copy itself, so the indexer has no such job."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("DELETE FROM jobs WHERE kind = 'backup'")
    op.execute("DELETE FROM index_state WHERE key = 'error'")  # a fault that lasts is noted again
