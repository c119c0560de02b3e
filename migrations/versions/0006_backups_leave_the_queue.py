"""The server makes the daily copy itself, so the indexer has no such job."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("DELETE FROM jobs WHERE kind = 'backup'")
    op.execute("DELETE FROM index_state WHERE key = 'error'")  # a fault that lasts is noted again
