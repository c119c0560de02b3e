"""Telling the author which categories the engine has opened, closed or renamed unasked."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select

from blog.content import jobs
from blog.content.categories import decisions, steering
from blog.content.categories import records as categories
from blog.content.categories.decisions import Action
from blog.content.categories.records import Category
from blog.content.jobs import JobKind
from blog.content.text import name_key
from blog.errors import Conflict, NotFound
from blog.store import tables
from blog.store.category_tables import category_news
from blog.store.columns import among

Kind = Literal["opened", "closed", "renamed"]


class Event(NamedTuple):
    category_id: int
    old_name: str | None
    new_name: str | None
    other_id: int | None = None  # where most of its posts came from, or went
    post_ids: Sequence[int] = ()  # of one that was closed


class Item(NamedTuple):
    event: Event
    category: Category | None  # None if it was closed
    other: Category | None
    can_keep: bool  # whether `keep` can bring back how things were

    @property
    def kind(self) -> Kind:
        return "opened" if not self.event.old_name else "renamed" if self.category else "closed"


def was_asked_for(conn: Connection, handled_id: int) -> bool:
    """Whether the author has called for other categories since the decision with this id."""
    made = tables.decisions.c
    reshaping = made.action.in_([Action.CONFIGURE, Action.RERUN, Action.REORGANISE])
    refitting = any(job.kind in (JobKind.REFIT, JobKind.REBUILD) for job in jobs.unfinished(conn))
    return refitting or bool(decisions.everything(conn, made.id > handled_id, reshaping))


def record(conn: Connection, events: Iterable[Event]) -> None:
    """A category's unread events add up to one, or to none if it is back where it began."""
    stored = {event.category_id: event for event in _stored(conn)}
    for event in events:
        earlier = stored.get(event.category_id)
        if earlier and earlier.new_name == event.old_name:
            other_id = event.other_id or earlier.other_id
            event = event._replace(old_name=earlier.old_name, other_id=other_id)
        stored[event.category_id] = event
        dismiss(conn, [event.category_id])
        if event.old_name != event.new_name:
            conn.execute(insert(category_news), event._asdict())


def unread(conn: Connection) -> list[Item]:
    """The news that is still true, and that the author has not acted on."""
    if not (events := _stored(conn)):
        return []
    today = {category.id: category for category in categories.everything(conn, owner=True)}
    taken = {name_key(category.name) for category in today.values()}
    found = []
    for event in events:
        category, other = today.get(event.category_id), today.get(event.other_id or 0)
        can_keep = name_key(event.old_name) not in taken if event.old_name else other is not None
        if category:
            stands = (category.name, category.named_by) == (event.new_name, "engine")
        else:
            stands = event.new_name is None and can_keep
        if stands:
            found.append(Item(event, category, other, can_keep))
    return found


def dismiss(conn: Connection, category_ids: Iterable[int]) -> None:
    conn.execute(delete(category_news).where(among(category_news.c.category_id, category_ids)))


def keep(conn: Connection, category_id: int) -> int:
    """Go back on what the engine did, as a decision. Returns the kept category's id."""
    item = next((item for item in unread(conn) if item.event.category_id == category_id), None)
    if item is None:
        raise NotFound("That change has been dealt with already.")
    name = item.event.old_name
    if name and item.category:
        steering.edit(conn, kept := category_id, name)
    elif name:
        kept = steering.reopen(conn, name, item.event.post_ids)
    elif item.other:
        steering.merge(conn, category_id, kept := item.other.id)
    else:
        raise Conflict("Its posts have no category to go back to. Delete it if you do not want it.")
    dismiss(conn, [category_id])
    return kept


def _stored(conn: Connection) -> list[Event]:
    return [Event(*row) for row in conn.execute(select(category_news))]
