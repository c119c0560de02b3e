"""The automatic categories that the author deleted, so that the engine does not bring them back."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.sqlite import insert

from blog.store.index_tables import index_state
from blog.store.tables import posts

KEY = "deleted_categories"


class Deletion(NamedTuple):
    post_ids: list[int]
    newest_id: int  # of the whole blog at the time


def everything(conn: Connection) -> list[Deletion]:
    stored = conn.scalar(select(index_state.c.value).where(index_state.c.key == KEY))
    return [Deletion(*fields) for fields in stored or ()]


def record(conn: Connection, category_id: int) -> None:
    members = conn.scalars(select(posts.c.id).where(posts.c.category_id == category_id))
    deletion = Deletion(list(members), conn.scalar(select(func.max(posts.c.id))) or 0)
    value = [list(fields) for fields in (*everything(conn), deletion)]
    conn.execute(insert(index_state).prefix_with("OR REPLACE"), {"key": KEY, "value": value})
