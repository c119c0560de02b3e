"""How the fit that made today's categories went. Undoing that fit brings back the one before."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from blog.content.categories import decisions
from blog.store.category_tables import fit_records
from blog.store.columns import now


class Fit(NamedTuple):
    posts: int
    start: str
    heterogeneity: Sequence[float]  # after each round


def record(conn: Connection, fit: Fit) -> None:
    after = {"decision_id": decisions.last_id(conn) or None, "made_at": now()}
    conn.execute(insert(fit_records), fit._asdict() | after)


def last_fit(conn: Connection) -> tuple[Fit, datetime] | None:
    newest = select(*fit_records.c[*Fit._fields, "made_at"]).order_by(fit_records.c.id.desc())
    row = conn.execute(newest.limit(1)).first()
    return (Fit(*row[:-1]), row.made_at) if row else None
