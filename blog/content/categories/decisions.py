"""The lasting record of the author's decisions about categories. `steering` writes it.

Deletions and refusals are read from the record, so they end when Undo removes their decision.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, select

from blog.content import changes
from blog.content.changes import Change
from blog.store.columns import among
from blog.store.tables import categories, decisions


class Action(StrEnum):
    CREATE = auto()
    PIN = auto()
    MOVE = auto()
    RELEASE = auto()
    REFUSE = auto()
    ALLOW = auto()  # takes back a refusal
    EDIT = auto()
    MERGE = auto()
    DELETE = auto()
    SPLIT = auto()
    REORGANISE = auto()
    CONFIGURE = auto()
    RERUN = auto()
    IMPORT = auto()


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action
    label: str
    made_at: datetime
    newest_id: int  # of the blog's posts at the time
    category_id: int | None = None  # it may be gone since, and so may the posts
    post_ids: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Standing:
    """What the record asks of the engine today."""

    last_id: int
    seen_up_to: int  # the newest post's id when the author last shaped the categories
    reorganised_up_to: int  # and when they last applied a proposal, unless they have rerun since
    deletions: Sequence[Decision]  # each with the posts that the engine must not group again
    refusals: Mapping[int, Sequence[int]]


_ALL = select(*(decisions.c[field.name] for field in fields(Decision))).order_by(decisions.c.id)
_NEWEST_FIRST = decisions.c.id.desc()


def add(conn: Connection, decision: Decision, before: bytes | None = None) -> None:
    """Append a decision and wake the indexer. `before` is the snapshot that Undo restores."""
    conn.execute(insert(decisions), asdict(decision) | {"before": before})
    changes.record(conn, Change.CATEGORIES)


def everything(conn: Connection, *conditions: ColumnElement[bool]) -> list[Decision]:
    """Oldest first."""
    rows: Iterable[Sequence[Any]] = conn.execute(_ALL.where(*conditions))
    return [Decision(Action(row[0]), *row[1:]) for row in rows]


def last_id(conn: Connection) -> int:
    """The last decision's id, or 0. The id of an undone decision is never used again."""
    return conn.scalar(select(decisions.c.id).order_by(_NEWEST_FIRST).limit(1)) or 0


def not_undone(conn: Connection, ids: Sequence[int]) -> list[int]:
    """The given decision ids without those that have been undone. 0 is always kept."""
    kept = {0, *conn.scalars(select(decisions.c.id).where(among(decisions.c.id, ids)))}
    return [each for each in ids if each in kept]


def standing(conn: Connection) -> Standing:
    def newest(*conditions: ColumnElement[bool]) -> tuple[Action, int]:
        found = select(*decisions.c["action", "newest_id"]).where(*conditions)
        row = conn.execute(found.order_by(_NEWEST_FIRST).limit(1)).first()
        return (row.action, row.newest_id) if row else (Action.RERUN, 0)

    action = decisions.c.action
    _, seen = newest(action.not_in([Action.MOVE, Action.IMPORT, Action.RERUN]))
    last_fit, reorganised = newest(action.in_([Action.REORGANISE, Action.RERUN]))
    deleted = [each for each in everything(conn, action == Action.DELETE) if each.post_ids]
    reorganised *= last_fit == Action.REORGANISE
    return Standing(last_id(conn), seen, reorganised, deleted, refusals(conn))


def refusals(conn: Connection) -> dict[int, list[int]]:
    """By category id, the posts that the author has ruled out of it and not let in since."""
    refusing = select(decisions.c.category_id).where(decisions.c.action == Action.REFUSE)
    refused: dict[int, set[int]] = defaultdict(set)
    for each in everything(
        conn,
        decisions.c.action.in_(
            [Action.REFUSE, Action.ALLOW, Action.PIN, Action.MOVE, Action.MERGE]
        ),
        decisions.c.category_id.in_(refusing.intersect(select(categories.c.id))),
    ):
        ids = refused[each.category_id or 0]
        (ids.update if each.action == Action.REFUSE else ids.difference_update)(each.post_ids)
    return {category_id: sorted(ids) for category_id, ids in refused.items() if ids}
