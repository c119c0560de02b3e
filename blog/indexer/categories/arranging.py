"""Deciding where a blog's posts should be, from where they are. Nothing here is stored."""

from dataclasses import replace

import numpy as np

from blog.analysis.clustering import fitting, growth
from blog.analysis.clustering.choose_k import SMALLEST, Search
from blog.analysis.clustering.fitting import heir, match
from blog.analysis.clustering.partition import NOWHERE, Partition
from blog.analysis.clustering.pins import Pins, attract, settle
from blog.analysis.sparse import Indices
from blog.errors import Invalid
from blog.indexer.categories.filing import Filing
from blog.indexer.categories.names import aptness
from blog.indexer.categories.state import State

# Categories are reviewed each time the blog changes by a tenth, within these numbers of posts.
# Between reviews, publishing moves no other post.
REVIEW_EVERY = (2, 8)
# A review opens or closes at most this many categories; a longer way to a set K is a fresh fit.
MOST_STEPS = 4


def onward(filing: Filing, state: State) -> tuple[Partition, bool]:
    """The least change that takes in new posts, seeds and settings, and whether it was a review."""
    pins, posts, k = filing.pins, len(filing.labels), wanted_count(filing)
    partition = filing.partition()
    if not filing.is_active:
        return partition, False
    if _needs_fresh_fit(filing, state, abs(_excess(filing, partition))):
        return afresh(filing, k, Search()), True
    partition = settle(partition, partition.labels == NOWHERE, 0, rounds=1)
    for label in _newly_seeded(filing, state):
        partition = attract(partition, pins, label)
    excess = _excess(filing, partition)
    # Too many can always be mended. Too few may be all that the posts allow, so it is tried once.
    asked = filing.site.category_count != state.category_count or _newly_seeded(filing, state)
    due = abs(posts - state.reviewed_at) // int(np.clip(posts // 10, *REVIEW_EVERY))
    steps = abs(excess) if excess > 0 or (excess and asked) else min(due, MOST_STEPS)
    if not steps:
        return partition, False
    steps = 0 if filing.site.only_my_categories else steps
    held = _endorsed(filing, partition.labels, filing.seen_up_to)
    return _named_parts_stay(filing, fitting.review(partition, held, k, steps, posts)), True


def wanted_count(filing: Filing) -> int | None:
    """How many categories the settings ask for, the author's own among them."""
    if filing.site.only_my_categories:
        return filing.pins.own
    return filing.site.category_count and max(filing.site.category_count, filing.pins.own)


def afresh(filing: Filing, k: int | None, search: Search) -> Partition:
    """A fresh fit, whose clusters have the labels of the categories they are most like."""
    found = fitting.fit(filing.vectors, _anchored(filing), k, search)
    labels = match(filing.labels, found.labels, filing.pins.own, len(filing.categories))
    return _named_parts_stay(filing, filing.partition(labels))


def split(filing: Filing, category_id: int, parts: int) -> Partition:
    """One category's posts in `parts` groups. The one with its pins, or its name, stays."""
    labels = [label for label, c in enumerate(filing.categories) if c.id == category_id]
    rows = np.flatnonzero(np.isin(filing.labels, labels))
    free = filing.pins.free[rows]
    if parts < 2 or np.count_nonzero(free) < (parts - 1) * SMALLEST or len(rows) < parts * SMALLEST:
        raise Invalid(
            "The category has too few posts that the engine may move. Release some first."
        )
    groups = fitting.fit(filing.vectors[rows], Pins.none(len(rows)), parts, Search()).labels
    claims = np.bincount(groups + 1, np.where(free, 1, len(rows)), parts + 1)[1:]
    leaving = (groups != claims.argmax()) & (groups != NOWHERE) & free
    if not leaving.any():
        raise Invalid("The category's posts are too alike to be split.")
    parted = filing.partition().moved(rows[leaving], groups[leaving] + len(filing.categories))
    return _named_parts_stay(filing, parted)


def seeds_of(filing: Filing) -> list[list[int]]:
    """[post id, category id] of each seed."""
    rows = np.flatnonzero(filing.pins.seeds)
    homes = (filing.categories[label].id for label in filing.labels[rows])
    return [list(seed) for seed in zip(filing.ids(rows), homes, strict=True)]


def _excess(filing: Filing, partition: Partition) -> int:
    """How many more categories there are than the settings ask for."""
    k = wanted_count(filing)
    return 0 if k is None else growth.count(partition, filing.pins) - k


def _needs_fresh_fit(filing: Filing, state: State, gap: int) -> bool:
    """`gap` is how far the number of categories is from the one that is set."""
    site, free = filing.site, filing.pins.free
    unfiled = free & (filing.labels == NOWHERE)
    for signs in filing.pins.deleted:
        unfiled &= signs <= 0
    recounted = gap > 0 and site.category_count != state.category_count
    if 2 * np.count_nonzero(unfiled) > np.count_nonzero(free):
        # Without a reason, posts that the last fit could not file would be tried for ever.
        grown = len(filing.labels) != state.reviewed_at
        decided = filing.last_decision != state.handled[-1]
        if grown or decided or recounted or _newly_seeded(filing, state):
            return True
    if site.only_my_categories:
        return gap > 0
    return state.only_my_categories or (recounted and gap > MOST_STEPS)


def _newly_seeded(filing: Filing, state: State) -> list[int]:
    known = set(map(tuple, state.seeds))
    seeded = {home for post_id, home in seeds_of(filing) if (post_id, home) not in known}
    return [label for label, category in enumerate(filing.categories) if category.id in seeded]


def _endorsed(filing: Filing, labels: Indices, newest: int) -> Pins:
    """The pins, and the posts the author saw in a category they named, so that a merge holds."""
    kept = np.isin(labels, _named_by_author(filing)) & (filing.snapshot.ids <= newest)
    return replace(filing.pins, labels=np.where(kept, labels, filing.pins.labels))


def _anchored(filing: Filing) -> Pins:
    """The pins, and enough other posts for the author's categories to outlast a fresh fit.

    One that the author made from seeds needs no more. Any other they named keeps the posts that
    fit it best of all; one that they only added to keeps its more typical half.
    """
    labels, pins, named = filing.labels, filing.pins, _named_by_author(filing)
    defined = np.intersect1d(named, labels[pins.seeds])
    loose = np.setdiff1d(np.intersect1d(labels[pins.free], np.arange(pins.own)), defined)
    if not loose.size:
        return pins
    (fits, seconds), anchors = filing.partition().fits(), pins.labels.copy()
    for label in loose:
        members = labels == label
        typical = fits >= np.median(fits[members])
        if label in named:
            typical |= fits > seconds
        anchors[members & typical] = label
    return replace(pins, labels=anchors)


def _named_by_author(filing: Filing) -> list[int]:
    return [label for label, c in enumerate(filing.categories) if c.named_by == "author"]


def _named_parts_stay(filing: Filing, partition: Partition) -> Partition:
    """Where a category was divided, it goes on as the part that its name describes."""
    for new in range(len(filing.categories), partition.k):
        leaving = np.flatnonzero(partition.labels == new)
        old = heir(partition.labels, filing.labels, new)
        if old == NOWHERE or old in filing.pins.labels:
            continue
        staying = np.flatnonzero(partition.labels == old)
        name = filing.categories[old].name
        if aptness(filing, name, leaving) > 2 * aptness(filing, name, staying):
            partition = partition.moved(staying, new).moved(leaving, old)
    return partition
