"""What each open editor has sent and saved, so that a late or repeated request does no harm."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Integer, column, delete, func, select
from sqlalchemy.dialects.sqlite import insert

from blog.store.tables import editors

# Far more than can be open at once. Each save ends one editor and begins another.
REMEMBERED = 1000
_ORDER = column("rowid", Integer)


class Editor(NamedTuple):
    turn: int = 0  # it numbers its requests, and this is the latest that took effect
    post_id: int | None = None  # the post that it saved
    base: Mapping[str, str] | None = None  # what its form is based on since then


def by_id(conn: Connection, editor: str) -> Editor:
    row = conn.execute(select(*editors.c[Editor._fields]).where(editors.c.id == editor)).first()
    return Editor(*row) if row else Editor()


def note(conn: Connection, editor: str, turn: int, **saved: Any) -> None:
    """Record a request, in the transaction that acts on it. A save adds `post_id` and `base`."""
    values = {"turn": turn, **saved}
    row = insert(editors).values(id=editor, **values)
    conn.execute(row.on_conflict_do_update(index_elements=["id"], set_=values))
    newest = select(func.max(_ORDER)).select_from(editors).scalar_subquery()
    conn.execute(delete(editors).where(newest - REMEMBERED >= _ORDER))
