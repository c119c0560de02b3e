"""Quick answers from a sample of the blog: where a new post goes, and where a draft would."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from sqlalchemy import Connection, func, select

from blog.analysis.clustering.filing import file
from blog.analysis.clustering.partition import NOWHERE, dense
from blog.analysis.naming.summary import REASONS
from blog.analysis.related.model import Snapshot
from blog.analysis.sparse import Indices, Mask
from blog.content.jobs import JobKind
from blog.content.visibility import VISIBLE
from blog.indexer.categories import results, state
from blog.indexer.categories.filing import FIRST_CATEGORIES_AT, Filing, rows_of
from blog.store.database import Database
from blog.store.tables import categories, posts

# A quick answer looks at about this many posts, the newest of each category.
POSTS_CONSULTED = 3000
# The id of a draft that is filed for a suggestion: later than any post's.
DRAFT_ID = 2**62


def catch_up(db: Database, snapshot: Snapshot, changed: Iterable[int]) -> JobKind | None:
    """Files the changed posts, and names the job that must follow, if the categories lag behind."""
    with db.read() as conn:
        known = state.load(conn)
        if known and known.mark == state.mark(conn, snapshot):
            return None
        rows = rows_of(snapshot, list(changed))
        if not (known and rows.size):
            return JobKind.ORGANISE
        filing = Filing.load(conn, _consulted(conn, snapshot, rows), partial=True)
    if filing.is_active:
        _file(db, filing, np.isin(filing.snapshot.ids, snapshot.ids[rows]))
    return JobKind.ORGANISE


def likely(db: Database, snapshot: Snapshot, counts: csr_array) -> dict[str, Any] | None:
    """The category that a text with these (1, terms) counts would be filed in, and why."""
    with db.read() as conn:
        part = _consulted(conn, snapshot, np.empty(0, np.intp))
        ids, counts = np.append(part.ids, DRAFT_ID), vstack([part.counts, counts], "csr")
        filing = Filing.load(conn, replace(part, ids=ids, counts=counts), partial=True)
    partition = file(filing.partition(), filing.pins, ids == DRAFT_ID)
    if (label := partition.labels[-1]) == NOWHERE:
        return None
    category, summary = filing.categories[label], filing.summary(partition)
    shared = dense(partition.rows[[-1]])[0] * partition.sums[:, label]
    return {
        "id": category.id,
        "name": category.name,
        "slug": category.slug,
        "fit": round(float(summary.fits[-1]), results.FIT_DIGITS),
        "words": summary.words(shared, REASONS),
    }


def _file(db: Database, filing: Filing, changed: Mask) -> None:
    """Many new posts at once may bring new subjects, so they wait for the job."""
    if np.count_nonzero(changed & (filing.labels == NOWHERE)) >= FIRST_CATEGORIES_AT:
        changed &= filing.labels != NOWHERE
    labels = file(filing.partition(), filing.pins, changed).labels
    if (labels != filing.labels).any():
        ids = [*(category.id for category in filing.categories), None]
        with db.write() as conn:
            if set(conn.scalars(select(categories.c.id))) >= set(ids[:-1]):
                results.move(conn, filing, labels, ids)


def _consulted(conn: Connection, snapshot: Snapshot, rows: Indices) -> Snapshot:
    """The posts in `rows`, and enough other posts to place them by."""
    if len(snapshot.ids) <= POSTS_CONSULTED:
        return snapshot
    each = POSTS_CONSULTED // max(conn.scalar(select(func.count(categories.c.id))) or 0, 1) + 1
    members = select(posts.c.id).where(posts.c.category_id == categories.c.id, VISIBLE)
    newest = (
        members.order_by(posts.c.public_from.desc()).limit(each).correlate(categories).subquery()
    )
    lists = select(select(func.json_group_array(newest.c.id)).scalar_subquery()).select_from(
        categories
    )
    ids = [post_id for found in conn.scalars(lists) for post_id in json.loads(found)]
    known = state.load(conn)
    ids += [post_id for _, post_id, _ in known.examples] if known else []
    rows = np.union1d(rows, rows_of(snapshot, ids))
    return replace(snapshot, ids=snapshot.ids[rows], counts=snapshot.counts[rows])
