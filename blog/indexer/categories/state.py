"""What the category engine remembers from one piece of work to the next."""

from dataclasses import asdict, dataclass, replace

import numpy as np
from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from blog.analysis.related.model import Snapshot
from blog.store.database import last_id
from blog.store.index_tables import index_state
from blog.store.queue_tables import changes

KEY = "categories"


@dataclass(frozen=True)
class State:
    reviewed_at: int  # the number of posts at the last fit or review
    seeds: list[list[int]]  # [post id, category id] of the seeds that have drawn their posts
    category_count: int | None
    only_my_categories: bool
    handled: list[int]  # the id of the author's last decision, as of each recent piece of work
    mark: list[float] | None = None  # of the blog that the stored results describe in full


def load(conn: Connection) -> State | None:
    stored = conn.scalar(select(index_state.c.value).where(index_state.c.key == KEY))
    return State(**stored) if stored else None


def save(conn: Connection, state: State) -> None:
    conn.execute(
        insert(index_state).prefix_with("OR REPLACE"), {"key": KEY, "value": asdict(state)}
    )


def set_mark(conn: Connection, reached: list[float]) -> None:
    if state := load(conn):
        save(conn, replace(state, mark=reached))


def mark(conn: Connection, snapshot: Snapshot) -> list[float]:
    """Differs after any change. The snapshot is part of it, as it may lag the database."""
    counts = snapshot.counts
    return [
        last_id(conn, changes),
        len(snapshot.ids),
        counts.nnz,
        float(counts.data.sum(dtype=np.float64)),
    ]
