"""The long work on categories. Each job runs on a snapshot, beside the indexer's loop."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from sqlalchemy import Connection

from blog.analysis.clustering import diagnostics, growth
from blog.analysis.clustering.choose_k import Search
from blog.analysis.clustering.kmeans import RUNS
from blog.analysis.clustering.partition import NOWHERE, Partition
from blog.analysis.naming.summary import TYPICAL_POSTS
from blog.analysis.related.model import Snapshot
from blog.content import settings
from blog.content.categories import decisions, undo
from blog.content.categories import records as categories
from blog.content.jobs import Progress
from blog.errors import Conflict, Invalid
from blog.indexer.categories import arranging, results
from blog.indexer.categories import names as category_names
from blog.indexer.categories import state as category_state
from blog.indexer.categories.filing import Filing
from blog.indexer.categories.state import State
from blog.store.database import Database

Params = dict[str, Any]
# The new partition, and whether the whole blog was reconsidered for it.
Decide = Callable[[Filing, State], tuple[Partition, bool]]

# Work starts again if the author changes the categories while it runs, up to this many times.
ATTEMPTS = 5


def organise(db: Database, snapshot: Snapshot, params: Params, progress: Progress) -> Params:
    """Routine upkeep after a change."""
    return _reorganise(db, snapshot, arranging.onward, progress)


def refit(db: Database, snapshot: Snapshot, params: Params, progress: Progress) -> Params:
    def decide(filing: Filing, state: State) -> tuple[Partition, bool]:
        if not filing.is_active:
            return filing.partition(), False
        return arranging.afresh(filing, arranging.wanted_count(filing), _search(params)), True

    return _reorganise(db, snapshot, decide, progress)


def propose(db: Database, snapshot: Snapshot, params: Params, progress: Progress) -> Params:
    filing, k = _load(db, snapshot), params.get("k")
    if filing.site.only_my_categories:
        raise Invalid("Turn off “only my categories” to let the engine propose others.")
    if k is not None and k < max(filing.pins.own, 1):
        raise Invalid(f"{filing.pins.own} categories are your own, so there cannot be only {k}.")
    progress("Finding categories", 0.1)
    return _proposal(db, filing, arranging.afresh(filing, k, _search(params)), k, progress)


def split(db: Database, snapshot: Snapshot, params: Params, progress: Progress) -> Params:
    filing = _load(db, snapshot)
    progress("Finding categories", 0.1)
    partition = arranging.split(filing, params["category_id"], params.get("parts", 2))
    k = filing.site.category_count and growth.count(partition, filing.pins)
    return _proposal(db, filing, partition, k, progress)


def diagnose(db: Database, snapshot: Snapshot, params: Params, progress: Progress) -> Params:
    filing = _load(db, snapshot)
    k = len(set(filing.labels.tolist()) - {NOWHERE})
    return diagnostics.diagnose(
        filing.vectors,
        k,
        params.get("ks"),
        params.get("runs", RUNS),
        lambda fraction: progress("Trying other fits", fraction),
    )


def _load(db: Database, snapshot: Snapshot) -> Filing:
    with db.read() as conn:
        return Filing.load(conn, snapshot)


def _search(params: Params) -> Search:
    return Search(params.get("seed") or 0, params.get("runs"), params.get("init") or "auto")


def _reorganise(db: Database, snapshot: Snapshot, decide: Decide, progress: Progress) -> Params:
    for _ in range(ATTEMPTS):
        with db.read() as conn:
            filing, decided = Filing.load(conn, snapshot), _decisions(conn)
            mark = category_state.mark(conn, snapshot)
            state = _state(conn, filing)
        progress("Finding categories", 0.1)
        partition, reviewed = decide(filing, state)
        progress("Naming categories", 0.6)
        summary = filing.summary(partition)
        described = results.describe(filing, summary)
        with db.read() as conn:
            names = category_names.choose(conn, filing, summary)
        with db.write() as conn:
            if _decisions(conn) != decided:
                continue
            ids = results.rearrange(conn, filing, partition.labels, names.new)
            category_names.store(conn, names, ids)
            results.store_descriptions(conn, described, ids)
            category_state.save(conn, _next_state(filing, state, reviewed))
        progress("Explaining each post's place", 0.8)
        results.store_fits(db, filing, summary, ids)
        with db.write(public=False) as conn:
            category_state.set_mark(conn, mark)
        moved = (partition.labels != filing.labels) & (filing.labels != NOWHERE)
        return {"categories": len(described), "moved": int(np.count_nonzero(moved))}
    raise Conflict("The categories kept changing while the engine worked on them. Try again.")


def _decisions(conn: Connection) -> object:
    """Differs after anything the author does to the categories."""
    found = [(c.id, c.name, c.named_by) for c in categories.everything(conn, owner=True)]
    return found, categories.authors_own(conn), decisions.last_id(conn)


def _state(conn: Connection, filing: Filing) -> State:
    """As stored. A blog not seen before, or one that Undo restored, is taken as handled."""
    state = category_state.load(conn)
    recent = state.handled if state else [filing.last_decision]
    handled = decisions.not_undone(conn, recent)
    if state and handled == recent:
        return state
    # Decisions that the engine has yet to act on are left out of what is taken as handled.
    stood = undo.snapshot_after(conn, (handled or recent)[-1])
    handled = handled or [filing.last_decision]
    count, only_mine = (
        settings.parse(key, stood["settings"].get(key) or settings.as_text(filing.site, key))
        for key in ("category_count", "only_my_categories")
    )
    if not (filing.labels[filing.pins.free] != NOWHERE).any():
        return State(0, [], count, only_mine, handled)
    seeds = [
        [i, home] for home, by, ids in stood["groups"] if by == "seed" for i in json.loads(ids)
    ]
    return State(len(filing.labels), seeds, count, only_mine, handled)


def _next_state(filing: Filing, state: State, reviewed: bool) -> State:
    site, reviewed_at = filing.site, len(filing.labels) if reviewed else state.reviewed_at
    handled = sorted({*state.handled, filing.last_decision})[-undo.STEPS_KEPT - 1 :]
    seeds = arranging.seeds_of(filing)
    return State(reviewed_at, seeds, site.category_count, site.only_my_categories, handled)


def _proposal(
    db: Database, filing: Filing, partition: Partition, k: int | None, progress: Progress
) -> Params:
    progress("Naming categories", 0.8)
    summary, known, labels = filing.summary(partition), filing.categories, partition.labels
    with db.read() as conn:
        names = category_names.choose(conn, filing, summary)
    shown = sorted({*range(filing.pins.own), *np.flatnonzero(partition.sizes()).tolist()})
    moving = labels != filing.labels
    proposed = [
        {
            "id": known[label].id if label < len(known) else None,
            "name": names.new.get(label) or known[label].name,
            "key_words": summary.key_words(label),
            "size": int(partition.sizes()[label]),
            "typical": filing.ids(summary.members(label)[:TYPICAL_POSTS]),
            "arriving": filing.ids(np.flatnonzero(moving & (labels == label))),
        }
        for label in shown
    ]
    removed = [
        {"id": known[label].id, "heir": None if heir == NOWHERE else shown.index(heir)}
        for label, heir in results.emptied(filing, labels).items()
    ]
    moved = int(np.count_nonzero(moving & (labels != NOWHERE)))
    return {"k": k, "categories": proposed, "removed": removed, "moved": moved}
