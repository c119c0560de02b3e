"""The quick answers about categories: where a new post goes, and where a draft would."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sqlalchemy import Connection, func, select

from blog.analysis.clustering.partition import NOWHERE, TINY, dense
from blog.analysis.clustering.pins import MARGIN, settle
from blog.analysis.naming.summary import REASONS
from blog.analysis.related.model import Snapshot
from blog.analysis.sparse import Indices, Mask
from blog.content.jobs import JobKind
from blog.content.visibility import VISIBLE
from blog.indexer.categories import results
from blog.indexer.categories import state as category_state
from blog.indexer.categories.filing import Filing, rows_of
from blog.store.database import Database
from blog.store.tables import categories, posts

# A quick answer looks at about this many posts, the newest of each category.
POSTS_CONSULTED = 3000
# More new posts at once than this share of the blog may bring new subjects, and wait for the job.
QUICK_SHARE = 0.05


def catch_up(db: Database, snapshot: Snapshot, changed: Iterable[int]) -> JobKind | None:
    """Files the changed posts, and names the job that must follow, if the categories lag behind."""
    with db.read() as conn:
        state = category_state.load(conn)
        if state and state.mark == category_state.mark(conn, snapshot):
            return None
        rows = rows_of(snapshot, list(changed))
        filing = _consulted(conn, snapshot, rows) if state and rows.size else None
    if filing and filing.is_active:
        _file(db, filing, np.isin(filing.snapshot.ids, snapshot.ids[rows]))
    return JobKind.ORGANISE


def likely(db: Database, snapshot: Snapshot, counts: csr_array) -> dict[str, Any] | None:
    """The category that a text with these (1, terms) counts would be filed in, and why."""
    with db.read() as conn:
        filing = _consulted(conn, snapshot, np.empty(0, np.intp))
    partition = filing.partition()
    vector, centroids = dense(filing.space.vectors(counts))[0], partition.centroids()
    cosines = centroids @ vector
    best = int(cosines.argmax())
    if cosines[best] <= TINY:
        return None
    category = filing.categories[best]
    return {
        "id": category.id,
        "name": category.name,
        "slug": category.slug,
        "fit": round(float(cosines[best]), results.FIT_DIGITS),
        "words": filing.summary(partition).words(vector * centroids[best], REASONS),
    }


def _file(db: Database, filing: Filing, changed: Mask) -> None:
    movable, unfiled = changed & filing.pins.free, filing.labels == NOWHERE
    if np.count_nonzero(movable & unfiled) > max(1, QUICK_SHARE * np.count_nonzero(~unfiled)):
        movable &= ~unfiled
    if not movable.any():
        return
    labels = settle(filing.partition(), movable, MARGIN, rounds=1).labels
    if (labels != filing.labels).any():
        ids = [*(category.id for category in filing.categories), None]
        with db.write() as conn:
            if set(conn.scalars(select(categories.c.id))) >= set(ids[:-1]):
                results.move(conn, filing, labels, ids)


def _consulted(conn: Connection, snapshot: Snapshot, rows: Indices) -> Filing:
    """The filing of `rows` and of enough other posts to place them by."""
    if len(snapshot.ids) <= POSTS_CONSULTED:
        return Filing.load(conn, snapshot)
    each = POSTS_CONSULTED // max(conn.scalar(select(func.count(categories.c.id))) or 0, 1) + 1
    members = select(posts.c.id).where(posts.c.category_id == categories.c.id, VISIBLE)
    newest = (
        members.order_by(posts.c.public_from.desc()).limit(each).correlate(categories).subquery()
    )
    lists = select(select(func.json_group_array(newest.c.id)).scalar_subquery()).select_from(
        categories
    )
    ids = [post_id for found in conn.scalars(lists) for post_id in json.loads(found)]
    state = category_state.load(conn)
    ids += [post_id for post_id, _ in state.seeds] if state else []
    rows = np.union1d(rows, rows_of(snapshot, ids))
    part = replace(snapshot, ids=snapshot.ids[rows], counts=snapshot.counts[rows])
    return Filing.load(conn, part, partial=True)
