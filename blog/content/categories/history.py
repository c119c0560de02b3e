"""Undo for categories: before each of the author's steps, how they stood."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, delete, exists, func, select, true, update
from sqlalchemy.dialects.sqlite import insert

from blog.content import changes, jobs, redirects, settings
from blog.content.categories import deletions
from blog.content.categories import records as rules
from blog.content.changes import Change
from blog.content.jobs import JobKind
from blog.content.urls import category_path
from blog.errors import Conflict, Stale
from blog.store.columns import among, now
from blog.store.index_tables import index_state
from blog.store.tables import categories, category_history, posts
from blog.store.tables import redirects as redirect_rows

STEPS_KEPT = 20
ENGINE_SETTINGS = ("category_count", "only_my_categories", "ignored_words")
# What the engine remembers is restored too, or it would take an undone step for a new one.
_ENGINE_MEMORY = index_state.c.key.in_(["categories", deletions.KEY])
_VACANT = "~"  # no real slug starts with this
_NEWEST_FIRST = category_history.c.id.desc()
_BY_HAND = posts.c.placed_by != "engine"


class Step(NamedTuple):
    id: int
    label: str


@contextmanager
def step(conn: Connection, label: str) -> Iterator[None]:
    """Make what happens inside one step that `undo` can take back."""
    before = _snapshot(conn)
    yield
    before["decided"] = _groups(conn, _BY_HAND)
    before["settings"] = dict(before["settings"].items() - engine_settings(conn).items())
    packed = zlib.compress(json.dumps(before).encode(), level=1)
    conn.execute(insert(category_history).values(made_at=now(), label=label, before=packed))
    oldest = select(category_history.c.id).order_by(_NEWEST_FIRST).offset(STEPS_KEPT)
    conn.execute(delete(category_history).where(category_history.c.id.in_(oldest)))
    changes.record(conn, Change.CATEGORIES)


def last(conn: Connection) -> Step | None:
    newest = select(*category_history.c["id", "label"]).order_by(_NEWEST_FIRST).limit(1)
    row = conn.execute(newest).first()
    return Step(*row) if row else None


def moved_since(conn: Connection, since: Step) -> dict[int, str | None]:
    """The posts now in another category than before the step, with the name of the former."""
    before = _before(conn, since)
    names = {row["id"]: row["name"] for row in before["categories"]}
    members = select(posts.c.category_id, func.json_group_array(posts.c.id))
    today = dict(conn.execute(members.group_by(posts.c.category_id)).all())
    stayed = {category_id: set(json.loads(ids)) for category_id, ids in today.items()}
    existing = set().union(*stayed.values())
    return {
        post_id: names.get(category_id)
        for category_id, _, ids in before["groups"]
        for post_id in existing.intersection(json.loads(ids)).difference(
            stayed.get(category_id, ())
        )
    }


def undo(conn: Connection, step_id: int | None = None) -> Step:
    """Take back the last step. `step_id` says which one the caller believes that to be."""
    undone = last(conn)
    if undone is None:
        raise Conflict("There is nothing to undo.")
    if step_id not in (None, undone.id):
        raise Stale(f"The last change is now a different one: {undone.label}.")
    if any(job.kind == JobKind.REFIT for job in jobs.unfinished(conn)):
        raise Conflict("The engine is sorting the posts afresh. Undo once it has finished.")
    _restore(conn, _before(conn, undone))
    conn.execute(delete(category_history).filter_by(id=undone.id))
    changes.record(conn, Change.CATEGORIES)
    return undone


def engine_settings(conn: Connection) -> dict[str, str]:
    site = settings.load(conn)
    return {key: settings.as_text(site, key) for key in ENGINE_SETTINGS}


def _before(conn: Connection, made: Step) -> dict[str, Any]:
    packed = conn.execute(select(category_history.c.before).filter_by(id=made.id)).scalar_one()
    return json.loads(zlib.decompress(packed))


def _snapshot(conn: Connection) -> dict[str, Any]:
    def rows(query: Any) -> list[dict[str, Any]]:
        return [dict(row) for row in conn.execute(query).mappings()]

    return {
        "categories": rows(select(categories)),
        "groups": _groups(conn, true()),
        "redirects": rows(select(redirect_rows).where(redirect_rows.c.category_id.is_not(None))),
        "settings": engine_settings(conn),
        "engine": rows(select(index_state).where(_ENGINE_MEMORY)),
    }


def _groups(conn: Connection, condition: ColumnElement[bool]) -> list[list[Any]]:
    """[category id, who placed them, the posts' ids as JSON] for each such pair."""
    place = posts.c["category_id", "placed_by"]
    groups = select(*place, func.json_group_array(posts.c.id)).where(condition).group_by(*place)
    return [list(row) for row in conn.execute(groups)]


def _by_hand(groups: list[list[Any]]) -> set[tuple[int, int, str]]:
    return {(i, home, by) for home, by, ids in groups if by != "engine" for i in json.loads(ids)}


def _restore(conn: Connection, before: dict[str, Any]) -> None:
    rows = {row["id"]: row for row in before["categories"]}
    current = rules.everything(conn, owner=True)
    # Names and slugs may have changed hands, and both are unique: vacate them before any is set.
    vacant = _VACANT + categories.c.id.cast(Text)
    conn.execute(update(categories).values(name="", name_key="\n" + vacant, slug=vacant))
    for row in rows.values():
        fields = {name: value for name, value in row.items() if name != "id"}
        conn.execute(insert(categories).values(row).on_conflict_do_update(["id"], set_=fields))
    _put_back(conn, before["groups"], before["decided"])
    for category in current:
        heir_id = category.id if category.id in rows else _dissolve(conn, category)
        redirects.add(conn, [redirects.to_category(category.path, heir_id)])
    from_vacant = redirect_rows.c.path.startswith(category_path(_VACANT))
    conn.execute(delete(redirect_rows).where(from_vacant))
    redirects.add(conn, [redirects.Redirect(**row) for row in before["redirects"]])
    if count := settings.parse("category_count", before["settings"].get("category_count", "")):
        before["settings"]["category_count"] = str(max(count, len(rules.authors_own(conn))))
    settings.change(conn, before["settings"])
    conn.execute(delete(index_state).filter_by(key=deletions.KEY))
    for memory in before["engine"]:
        conn.execute(insert(index_state).prefix_with("OR REPLACE"), memory)


def _put_back(conn: Connection, groups: list[list[Any]], decided: list[list[Any]]) -> None:
    """`decided` is what the author had placed as the step ended.

    A post that differs from that was placed or released later, such as in the editor, and stays.
    """
    current = _groups(conn, true())
    later = {post_id for post_id, *_ in _by_hand(decided) ^ _by_hand(current)}
    today = {(home, by): json.loads(ids) for home, by, ids in current}
    for home, by, packed in groups:
        returning = set(json.loads(packed)).difference(today.get((home, by), ()), later)
        # Joining an empty string keeps SQLite from walking every post to find these few.
        chosen = among(posts.c.id, returning), posts.c.kind + "" == "post"
        conn.execute(update(posts).where(*chosen).values(category_id=home, placed_by=by))


def _dissolve(conn: Connection, newer: rules.Category) -> int | None:
    """Remove a category that is newer than the step, and say where its address should lead.

    It stays if the author has since written a post and filed it there.
    """
    filed = exists().where(posts.c.category_id == newer.id, _BY_HAND)
    if namesake := rules.by_name(conn, newer.name):
        heir_id: int | None = namesake.id
    elif conn.scalar(select(filed)):
        rules.rename(conn, newer.id, newer.name, named_by=newer.named_by)
        return newer.id
    else:
        heir_id = None
    rules.remove(conn, newer.id, heir_id)
    return heir_id
