"""What the author decides about series. Any change to one confirms it, with its present parts."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, exists, insert, select, update

from blog.content import changes, text
from blog.content.categories.records import NamedBy
from blog.content.changes import Change
from blog.content.posts.manuscript import MAX_TITLE_LENGTH
from blog.content.series import records
from blog.errors import Invalid, NotFound
from blog.store import bulk
from blog.store.columns import among
from blog.store.series_tables import series, series_parts, series_related
from blog.store.tables import LISTED_AT, posts

MAX_NAME_LENGTH = MAX_TITLE_LENGTH  # a title may stand in for it


def create(
    conn: Connection, name: str, post_ids: Sequence[int] = (), named_by: NamedBy = "author"
) -> int:
    name = text.line(name, "name", MAX_NAME_LENGTH, required=named_by == "author")
    _check(conn, post_ids)
    new = insert(series).values(name=name, named_by=named_by, state="confirmed")
    series_id: int = conn.execute(new.returning(series.c.id)).scalar_one()
    _place(conn, series_id, post_ids)
    return series_id


def confirm(conn: Connection, series_id: int) -> None:
    """Keep its parts whatever becomes of their titles. It also brings a dissolved one back."""
    _settle(conn, series_id, state="confirmed")


def dissolve(conn: Connection, series_id: int) -> None:
    _settle(conn, series_id, state="dissolved")
    _drop_if_empty(conn, [series_id])


def rename(conn: Connection, series_id: int, name: str) -> None:
    name = text.line(name, "name", MAX_NAME_LENGTH, required=True)
    _settle(conn, series_id, name=name, named_by="author")


def arrange(conn: Connection, series_id: int, post_ids: Sequence[int]) -> None:
    """Make these its parts, in this order. One in the trash keeps its place."""
    _check(conn, post_ids)
    present, stored = records.by_id(conn, series_id, owner=True).post_ids, _order(conn, series_id)
    unseen, order = set(stored).difference(present, post_ids), list(post_ids)
    for place, post_id in enumerate(stored):
        if post_id in unseen:
            order.insert(place, post_id)
    _settle(conn, series_id)
    keep_out(conn, list(set(present).difference(post_ids)))
    _place(conn, series_id, order)


def add(conn: Connection, series_id: int, post_ids: Sequence[int]) -> None:
    """Each goes after the last part that is no newer than it."""
    _settle(conn, series_id)
    order = _order(conn, series_id)
    new = [post_id for post_id in dict.fromkeys(post_ids) if post_id not in order]
    dated = select(posts.c.id, posts.c.published_at, LISTED_AT)
    dates = {
        post_id: (published_at is None, listed_at)  # a draft is still to come
        for post_id, published_at, listed_at in conn.execute(
            dated.where(among(posts.c.id, order + new))
        )
    }
    _check(conn, new)
    for post_id in new:
        older = [place for place, other in enumerate(order, 1) if dates[other] <= dates[post_id]]
        order.insert(max(older, default=0), post_id)
    _place(conn, series_id, order)


def move(conn: Connection, series_id: int, post_id: int, places: int) -> None:
    order = _order_with(conn, series_id, post_id)
    place = order.index(post_id)
    order.insert(max(0, place + places), order.pop(place))
    arrange(conn, series_id, order)


def remove(conn: Connection, series_id: int, post_id: int) -> None:
    order = _order_with(conn, series_id, post_id)
    arrange(conn, series_id, [other for other in order if other != post_id])


def keep_out(conn: Connection, post_ids: Sequence[int]) -> None:
    """The engine puts these posts in no series."""
    bulk.save(conn, series_parts, [(post_id, None, 0, "author") for post_id in post_ids])


def _order(conn: Connection, series_id: int) -> list[int]:
    parts = select(series_parts.c.post_id).filter_by(series_id=series_id)
    return list(conn.scalars(parts.order_by(series_parts.c.position)))


def _order_with(conn: Connection, series_id: int, post_id: int) -> list[int]:
    order = records.by_id(conn, series_id, owner=True).post_ids
    if post_id not in order:
        raise NotFound("That post is not in the series.")
    return order


def _settle(conn: Connection, series_id: int, **values: str) -> None:
    state = conn.scalar(select(series.c.state).filter_by(id=series_id))
    if state is None:
        raise NotFound("There is no such series.")
    values = {"state": "confirmed" if state == "found" else state} | values
    conn.execute(update(series).filter_by(id=series_id).values(values))
    conn.execute(update(series_parts).filter_by(series_id=series_id).values(placed_by="author"))
    changes.record(conn, Change.SERIES)


def _place(conn: Connection, series_id: int, order: Sequence[int]) -> None:
    """A post is in one series at most, so it leaves any other."""
    elsewhere = among(series_parts.c.post_id, order) & (series_parts.c.series_id != series_id)
    left = conn.scalars(select(series_parts.c.series_id).where(elsewhere).distinct()).all()
    for other_id in left:
        _settle(conn, other_id)
    rows = [(post_id, series_id, place, "author") for place, post_id in enumerate(order)]
    bulk.save(conn, series_parts, rows)
    if left:  # their lists were made to leave out other posts
        conn.execute(delete(series_related).where(among(series_related.c.post_id, order)))
    _drop_if_empty(conn, left)
    changes.record(conn, Change.SERIES)


def _check(conn: Connection, post_ids: Sequence[int]) -> None:
    found = select(posts.c.id, posts.c.kind).where(among(posts.c.id, post_ids))
    kinds = dict(conn.execute(found).all())
    if len(set(post_ids)) < len(post_ids):
        raise Invalid("A post can be in a series only once.", "posts")
    if len(kinds) < len(post_ids):
        raise Invalid("There is no such post. It may have been deleted.", "posts")
    if "page" in kinds.values():
        raise Invalid("A page cannot be part of a series.", "posts")


def _drop_if_empty(conn: Connection, series_ids: Sequence[int]) -> None:
    has_parts = exists().where(series_parts.c.series_id == series.c.id)
    conn.execute(delete(series).where(among(series.c.id, series_ids), ~has_parts))
