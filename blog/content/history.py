"""Undo for categories: before each of the author's steps, how they stood."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import Connection, Text, delete, exists, func, select, update
from sqlalchemy.dialects.sqlite import insert

from blog.content import categories as rules
from blog.content import changes, redirects, settings
from blog.content.paths import category_path
from blog.errors import Conflict, Stale
from blog.store.columns import among, now
from blog.store.tables import categories, category_history, posts
from blog.store.tables import redirects as redirect_rows

STEPS_KEPT = 20
_SETTINGS = ("category_count", "only_my_categories", "ignored_words")
_VACANT = "~"  # no real slug starts with this
_NEWEST_FIRST = category_history.c.id.desc()


class Step(NamedTuple):
    id: int
    label: str


@contextmanager
def step(conn: Connection, label: str) -> Iterator[None]:
    """Make what happens inside one step that `undo` can take back."""
    before = zlib.compress(json.dumps(_snapshot(conn)).encode(), level=1)
    yield
    conn.execute(insert(category_history).values(made_at=now(), label=label, before=before))
    oldest = select(category_history.c.id).order_by(_NEWEST_FIRST).offset(STEPS_KEPT)
    conn.execute(delete(category_history).where(category_history.c.id.in_(oldest)))
    changes.record(conn, "categories")


def last(conn: Connection) -> Step | None:
    newest = select(*category_history.c["id", "label"]).order_by(_NEWEST_FIRST).limit(1)
    row = conn.execute(newest).first()
    return Step(*row) if row else None


def undo(conn: Connection, step_id: int | None = None) -> Step:
    """Take back the last step. `step_id` says which one the caller believes that to be."""
    undone = last(conn)
    if undone is None:
        raise Conflict("There is nothing to undo.")
    if step_id not in (None, undone.id):
        raise Stale(f"The last change is now a different one: {undone.label}.")
    taken = delete(category_history).filter_by(id=undone.id).returning(category_history.c.before)
    _restore(conn, json.loads(zlib.decompress(conn.execute(taken).scalar_one())))
    changes.record(conn, "categories")
    return undone


def _snapshot(conn: Connection) -> dict[str, Any]:
    site = settings.load(conn)
    place = posts.c["category_id", "placed_by"]
    groups = select(*place, func.json_group_array(posts.c.id)).group_by(*place)
    leading_here = select(redirect_rows).where(redirect_rows.c.category_id.is_not(None))
    return {
        "categories": [dict(row) for row in conn.execute(select(categories)).mappings()],
        "groups": [list(row) for row in conn.execute(groups)],
        "redirects": [dict(row) for row in conn.execute(leading_here).mappings()],
        "settings": {key: settings.as_text(site, key) for key in _SETTINGS},
    }


def _restore(conn: Connection, before: dict[str, Any]) -> None:
    rows = {row["id"]: row for row in before["categories"]}
    current = rules.everything(conn, owner=True)
    # Names and slugs may have changed hands, and both are unique: vacate them before any is set.
    vacant = _VACANT + categories.c.id.cast(Text)
    conn.execute(update(categories).values(name="", name_key="\n" + vacant, slug=vacant))
    for row in rows.values():
        conn.execute(insert(categories).values(row).on_conflict_do_update(["id"], set_=row))
    for category_id, placed_by, post_ids in before["groups"]:
        _put_back(conn, json.loads(post_ids), category_id, placed_by)
    for category in current:
        heir_id = category.id if category.id in rows else _dissolve(conn, category)
        redirects.add(conn, [redirects.to_category(category.path, heir_id)])
    from_vacant = redirect_rows.c.path.startswith(category_path(_VACANT))
    conn.execute(delete(redirect_rows).where(from_vacant))
    redirects.add(conn, [redirects.Redirect(**row) for row in before["redirects"]])
    if count := settings.parse("category_count", before["settings"]["category_count"]):
        before["settings"]["category_count"] = str(max(count, len(rules.authors_own(conn))))
    settings.change(conn, before["settings"])


def _put_back(conn: Connection, post_ids: list[int], category_id: int | None, by: str) -> None:
    differs = posts.c.category_id.is_distinct_from(category_id) | (posts.c.placed_by != by)
    moved = update(posts).where(among(posts.c.id, post_ids), differs, posts.c.kind == "post")
    moved = moved.values(category_id=category_id, placed_by=by)
    changes.record(conn, "placement", conn.scalars(moved.returning(posts.c.id)).all())


def _dissolve(conn: Connection, newer: rules.Category) -> int | None:
    """Remove a category that is newer than the step, and say where its address should lead.

    It stays if the author has since written a post and filed it there.
    """
    filed = exists().where(posts.c.category_id == newer.id, posts.c.placed_by != "engine")
    if namesake := rules.by_name(conn, newer.name):
        heir_id: int | None = namesake.id
    elif conn.scalar(select(filed)):
        rules.rename(conn, newer.id, newer.name, named_by=newer.named_by)
        return newer.id
    else:
        heir_id = None
    rules.remove(conn, newer.id, heir_id)
    return heir_id
