"""One lasting record of decisions, from the undo history and the indexer's list of deletions."""

import json
import time
import zlib
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

DELETED = "deleted_categories"
# By the first word of a step's label. Any other word is the action's own name.
ACTIONS = dict.fromkeys(["ignore", "stop", "change"], "configure")

Places = dict[int, tuple[int | None, str]]


def upgrade() -> None:
    decisions = op.create_table(
        "decisions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("made_at", sa.Integer(), nullable=False),
        sa.Column("newest_id", sa.Integer(), nullable=False),
        sa.Column("category_id", sa.Integer()),
        sa.Column("post_ids", sa.JSON(), nullable=False),
        sa.Column("before", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id", name="pk_decisions"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_decisions_action_category_id", "decisions", ["action", "category_id"])
    owner = sa.ForeignKey("decisions.id", name="fk_fit_records_decision_id", ondelete="CASCADE")
    op.create_table(
        "fit_records",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("decision_id", sa.Integer(), owner),
        sa.Column("made_at", sa.Integer(), nullable=False),
        sa.Column("posts", sa.Integer(), nullable=False),
        sa.Column("start", sa.Text(), nullable=False),
        sa.Column("heterogeneity", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_fit_records"),
    )
    op.bulk_insert(decisions, _decisions(op.get_bind()))
    op.drop_table("category_history")
    op.execute(f"DELETE FROM index_state WHERE key IN ('categories', '{DELETED}')")


def _decisions(conn: sa.Connection) -> list[dict[str, Any]]:
    """Walks back through the history, as Undo would have."""
    run = conn.exec_driver_sql
    stored = run("SELECT value FROM index_state WHERE key = ?", (DELETED,)).scalar()
    deleted = json.loads(stored or "[]")
    places = {i: (home, by) for i, home, by in run("SELECT id, category_id, placed_by FROM posts")}
    known = {row["id"]: dict(row) for row in run("SELECT * FROM categories").mappings()}
    rows: list[tuple[Any, ...]] = []
    made_at = time.time_ns() // 1000
    history = run("SELECT id, made_at, label, before FROM category_history ORDER BY id DESC")
    for step_id, made_at, label, packed in history.all():
        before, verb = json.loads(zlib.decompress(packed)), label.split()[0].lower()
        earlier = {row["key"]: row["value"] for row in before.pop("engine")}.get(DELETED, [])
        post_ids = deleted[-1][0] if len(deleted) > len(earlier) else []
        deleted, newest_id = earlier, max(_places(before["groups"]), default=0)
        _spare_later_choices(before, places, known)
        packed = zlib.compress(json.dumps(before).encode())
        rows.append((step_id, ACTIONS.get(verb, verb), label, made_at, newest_id, post_ids, packed))
    # The steps of these deletions were trimmed from the history, so the lowest ids are free.
    for step_id, (post_ids, newest_id) in enumerate(deleted, 1):
        rows.append((step_id, "delete", "Delete a category", made_at, newest_id, post_ids, None))
    names = "id", "action", "label", "made_at", "newest_id", "post_ids", "before"
    return [dict(zip(names, row, strict=True)) for row in rows]


def _spare_later_choices(before: dict[str, Any], places: Places, known: dict[int, Any]) -> None:
    """Choices made in the editor were no steps: leave their posts out, and keep their categories.

    `places` and `known` are the posts and categories before this step is undone, and then after.
    """
    decided = _places(before.pop("decided")).items()
    by_hand = {(i, place) for i, place in places.items() if place[1] != "engine"}
    later = {post_id for post_id, _ in by_hand ^ set(decided)}
    for group in before["groups"]:
        group[2] = json.dumps([i for i in json.loads(group[2]) if i not in later])
    places.update(_places(before["groups"]))
    kept = before["categories"]
    for home in {home for home, by in places.values() if home and by != "engine"}:
        if all(known[home][key] != row[key] for row in kept for key in ("id", "name_key", "slug")):
            kept.append(known[home])
    known.update({row["id"]: row for row in kept})


def _places(groups: list[list[Any]]) -> Places:
    return {i: (home, by) for home, by, ids in groups for i in json.loads(ids)}
