"""Storing the runs that the engine finds, around what the author has decided."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, delete, insert, select

from blog.content.series.records import FEWEST_PARTS
from blog.store import bulk
from blog.store.columns import among
from blog.store.series_tables import series, series_parts


def store(conn: Connection, runs: Iterable[tuple[str, Sequence[int]]]) -> None:
    """Replace all that the engine placed with these runs, each a name and its posts in order."""
    rows = conn.execute(select(series_parts).order_by(series_parts.c.position)).all()
    decided = {row.post_id: row.series_id for row in rows if row.placed_by == "author"}
    before = {row.post_id: row.series_id for row in rows if row.placed_by == "engine"}
    unclaimed = set(conn.scalars(select(series.c.id).filter_by(state="found")))
    orders: dict[int, list[int]] = defaultdict(list)
    for post_id, series_id in decided.items():
        if series_id:
            orders[series_id].append(post_id)

    named = []
    for name, post_ids in runs:
        run = [post_id for post_id in post_ids if decided.get(post_id, 0) is not None]
        if any(post_id in decided for post_id in run):
            _join(run, decided, orders)
        elif len(run) >= FEWEST_PARTS:
            old = (before[post_id] for post_id in run if before.get(post_id) in unclaimed)
            series_id = next(old, None) or _create(conn)
            unclaimed.discard(series_id)
            orders[series_id] = run
            named.append((series_id, name, "engine", "found"))

    placed = [
        (post_id, series_id, place, "author" if post_id in decided else "engine")
        for series_id, order in orders.items()
        for place, post_id in enumerate(order)
    ]
    dropped = before.keys() - {row[0] for row in placed}
    conn.execute(delete(series_parts).where(among(series_parts.c.post_id, dropped)))
    bulk.save(conn, series, named)
    bulk.save(conn, series_parts, set(placed).difference(map(tuple, rows)))
    conn.execute(delete(series).where(among(series.c.id, unclaimed)))


def _join(run: Sequence[int], decided: Mapping[int, int], orders: dict[int, list[int]]) -> None:
    """Each new part goes where the author put the one before it, and ahead of any later one."""
    home = next(decided[post_id] for post_id in run if post_id in decided)
    rank = {post_id: place for place, post_id in enumerate(run)}
    for post_id in run:
        if post_id in decided:
            home = decided[post_id]
        else:
            order = orders[home]
            later = (n for n, other in enumerate(order) if rank.get(other, -1) > rank[post_id])
            order.insert(next(later, len(order)), post_id)


def _create(conn: Connection) -> int:
    new = insert(series).values(name="", named_by="engine", state="found")
    return int(conn.execute(new.returning(series.c.id)).scalar_one())
