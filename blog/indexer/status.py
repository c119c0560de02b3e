"""How the indexer is doing, for the admin and the health check. Imports no numpy."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from blog.indexer import state
from blog.indexer.socket import client
from blog.store.columns import now
from blog.store.database import Database
from blog.store.index_tables import index_entries
from blog.store.queue_tables import changes


@dataclass(frozen=True, slots=True)
class Status:
    running: bool
    indexed: int  # posts in the model
    pending: int  # changes not yet taken in
    lag_seconds: float  # the age of the oldest of those
    error: str | None  # the last failure, until the same work succeeds
    error_at: datetime | None
    set_aside: list[tuple[int, str]]  # the posts that could not be analysed, and why


def status(db: Database) -> Status:
    with db.read() as conn:
        pending, oldest = conn.execute(select(func.count(), func.min(changes.c.made_at))).one()
        model, error = state.get(conn, "model"), state.get(conn, "error")
        return Status(
            running=client.reachable(db),
            indexed=model["posts"] if model else 0,
            pending=pending,
            lag_seconds=max(0, (now() - oldest).total_seconds()) if oldest else 0,
            error=error["message"] if error else None,
            error_at=datetime.fromisoformat(error["at"]) if error else None,
            set_aside=set_aside(conn),
        )


def set_aside(conn: Connection) -> list[tuple[int, str]]:
    failed = select(index_entries.c.post_id, index_entries.c.error)
    return sorted(map(tuple, conn.execute(failed.where(index_entries.c.error.is_not(None)))))
