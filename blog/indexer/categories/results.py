"""Storing a partition: its categories, its posts' places, and what pages show about them."""

import json
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from sqlalchemy import Connection, Text, delete, select, type_coerce, update
from sqlalchemy.dialects.sqlite import insert

from blog.analysis.clustering.choose_k import overlaps
from blog.analysis.clustering.fitting import heir
from blog.analysis.clustering.partition import NOWHERE
from blog.analysis.naming.summary import TYPICAL_POSTS, Summary
from blog.analysis.sparse import Indices
from blog.content.categories import records as categories
from blog.indexer.categories.filing import Filing
from blog.store import bulk
from blog.store.category_tables import category_summaries, fits
from blog.store.columns import among
from blog.store.database import Database
from blog.store.direct import Direct
from blog.store.tables import posts

# Every new post shifts every fit a little. A stored one this near is left as it is.
FIT_TOLERANCE = 0.01
FIT_DIGITS = 3
# Rows written in one transaction, which other writers wait for.
BATCH_ROWS = 10_000

# By label, each cluster's category id. The last is None, so that NOWHERE finds it.
Ids = Sequence[int | None]


def rearrange(conn: Connection, filing: Filing, labels: Indices, names: Mapping[int, str]) -> Ids:
    """Creates, renames and removes the engine's categories, and moves its posts to `labels`."""
    known = len(filing.categories)
    ids: list[int | None] = [category.id for category in filing.categories]
    ids += [None] * (max(known, labels.max(initial=NOWHERE) + 1) - known + 1)
    named = categories.name_automatically(conn, [(ids[label], names[label]) for label in names])
    for label, category_id in zip(names, named, strict=True):
        ids[label] = category_id
    move(conn, filing, labels, ids)
    for label, successor in emptied(filing, labels).items():
        categories.remove(conn, filing.categories[label].id, ids[successor])
    return ids


def emptied(filing: Filing, labels: Indices) -> dict[int, int]:
    """The engine's categories that have no post left, each with the label of its heir."""
    unused = set(range(filing.pins.own, len(filing.categories))) - set(np.unique(labels).tolist())
    return {label: heir(filing.labels, labels, label) for label in sorted(unused)}


def move(conn: Connection, filing: Filing, labels: Indices, ids: Ids) -> None:
    """A post that the author or another job has placed since `filing` was read is left alone."""
    rows = np.flatnonzero(labels != filing.labels)
    before, after = filing.labels[rows], labels[rows]
    for old, new in np.argwhere(overlaps(before + 1, after + 1)) - 1:
        chosen = among(posts.c.id, filing.ids(rows[(before == old) & (after == new)]))
        # Adding zero keeps SQLite from walking the whole category to find a few posts.
        unmoved = (posts.c.category_id + 0).is_not_distinct_from(ids[old])
        moved = update(posts).where(chosen, unmoved, posts.c.placed_by == "engine")
        conn.execute(moved.values(category_id=ids[new]))


def describe(filing: Filing, summary: Summary) -> dict[int, dict[str, Any]]:
    """By label, what is shown about each cluster that has posts. Neighbours are labels still."""
    return {
        label: {
            "key_words": summary.key_words(label),
            "typical": filing.ids(summary.members(label)[:TYPICAL_POSTS]),
            "nearby": [],
            "weakest": [],
            "twin_id": None,
            "neighbours": summary.neighbours(label).tolist(),
            "mixed": summary.is_mixed(label),
        }
        for label in np.flatnonzero(summary.partition.sizes()).tolist()
    }


def store_descriptions(conn: Connection, described: Mapping[int, dict[str, Any]], ids: Ids) -> None:
    stored = {
        row["category_id"]: dict(row) for row in conn.execute(select(category_summaries)).mappings()
    }
    for label, fields in described.items():
        row = fields | {
            "category_id": ids[label],
            "neighbours": [ids[n] for n in fields["neighbours"]],
        }
        if stored.pop(ids[label], None) != row:
            conn.execute(insert(category_summaries).prefix_with("OR REPLACE"), row)
    conn.execute(delete(category_summaries).where(among(category_summaries.c.category_id, stored)))


def store_fits(db: Database, filing: Filing, summary: Summary, ids: Ids) -> None:
    """Writes the fits that differ, and forgets those of posts that are withdrawn or unfiled."""
    with db.read() as conn:
        stored = {row[0]: row for row in _STORED_FITS.rows(conn)}
    seconds, second_fits = summary.runners_up
    encode = json.JSONEncoder(ensure_ascii=False).encode
    found = zip(
        filing.snapshot.ids.tolist(),
        summary.fits.astype(float).round(FIT_DIGITS).tolist(),
        [ids[label] for label in seconds.tolist()],
        second_fits.astype(float).round(FIT_DIGITS).tolist(),
        summary.doubtful.tolist(),
        map(encode, summary.reasons()),
        ["[]"] * len(seconds),
        strict=True,
    )
    filed = (
        row
        for row, label in zip(found, summary.partition.labels.tolist(), strict=True)
        if label >= 0
    )
    changed = (row for row in filed if _differs(stored.pop(row[0], None), row))
    while batch := list(islice(changed, BATCH_ROWS)):
        with db.write(public=False) as conn:
            bulk.save(conn, fits, batch)
    if stored:
        with db.write(public=False) as conn:
            conn.execute(delete(fits).where(among(fits.c.post_id, stored)))


_STORED_FITS = Direct(select(*(type_coerce(c, Text) for c in fits.c)))


def _differs(old: Sequence[Any] | None, new: Sequence[Any]) -> bool:
    if old is None or (old[2], *old[4:]) != (new[2], *new[4:]):
        return True
    return bool(max(abs(old[1] - new[1]), abs((old[3] or 0) - new[3])) > FIT_TOLERANCE)
