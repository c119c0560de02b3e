"""Deciding where a blog's posts should be, from where they are. Nothing here is stored."""

from dataclasses import replace

import numpy as np

from blog.analysis import fitting, growth
from blog.analysis.discovery import SMALLEST, Search
from blog.analysis.matching import match
from blog.analysis.partition import NOWHERE, Partition
from blog.analysis.pins import Pins, attract, own_cosines, settle
from blog.errors import Invalid
from blog.indexer.category_state import State
from blog.indexer.filing import Filing

# Categories are reviewed each time the blog changes by a tenth, within these numbers of posts.
# Between reviews, publishing moves no other post.
REVIEW_EVERY = (2, 8)
# A review opens or closes at most this many categories; a longer way to a set K is a fresh fit.
MOST_STEPS = 4


def onward(filing: Filing, state: State) -> tuple[Partition, bool]:
    """The least change that takes in new posts, seeds and settings, and whether it was a review."""
    site, pins, posts = filing.site, filing.pins, len(filing.labels)
    partition = filing.partition()
    if not filing.is_active:
        return partition, False
    k = wanted_count(filing)
    gap = abs(growth.count(partition, pins) - k) if k is not None else 0
    steps = gap if site.category_count != state.category_count else 0
    unfiled = pins.free & (filing.labels == NOWHERE)
    mostly_new = 2 * np.count_nonzero(unfiled) > np.count_nonzero(pins.free)
    if (
        (mostly_new and (posts != state.reviewed_at or _newly_seeded(filing, state) or steps))
        or (gap > 0 if site.only_my_categories else state.only_my_categories)
        or steps > MOST_STEPS
    ):
        return afresh(filing, k, Search()), True
    partition = settle(partition, unfiled, 0, rounds=1)
    for label in _newly_seeded(filing, state):
        partition = attract(partition, pins, label)
    due = abs(posts - state.reviewed_at) // int(np.clip(posts // 10, *REVIEW_EVERY))
    if steps := steps or min(due, MOST_STEPS):
        steps = 0 if site.only_my_categories else steps
        return fitting.review(partition, pins, k, steps, seed=posts), True
    return partition, False


def wanted_count(filing: Filing) -> int | None:
    """How many categories the settings ask for, the author's own among them."""
    if filing.site.only_my_categories:
        return filing.pins.own
    return filing.site.category_count and max(filing.site.category_count, filing.pins.own)


def afresh(filing: Filing, k: int | None, search: Search) -> Partition:
    """A fresh fit, whose clusters have the labels of the categories they are most like."""
    found = fitting.fit(filing.vectors, _anchored(filing), k, search)
    labels = match(filing.labels, found.labels, filing.pins.own, len(filing.categories))
    return filing.partition(labels)


def split(filing: Filing, category_id: int, parts: int) -> Partition:
    """One category's posts in `parts` groups. The group with its pins, or the largest, stays."""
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
    return filing.partition().moved(rows[leaving], groups[leaving] + len(filing.categories))


def seeds_of(filing: Filing) -> list[list[int]]:
    """[post id, category id] of each seed."""
    rows = np.flatnonzero(filing.pins.seeds)
    homes = (filing.categories[label].id for label in filing.labels[rows])
    return [list(seed) for seed in zip(filing.ids(rows), homes, strict=True)]


def _newly_seeded(filing: Filing, state: State) -> list[int]:
    known = set(map(tuple, state.seeds))
    seeded = {home for post_id, home in seeds_of(filing) if (post_id, home) not in known}
    return [label for label, category in enumerate(filing.categories) if category.id in seeded]


def _anchored(filing: Filing) -> Pins:
    """The pins, and for a category that the author only named, the more typical half of its posts.

    So it keeps its meaning through a fresh fit.
    """
    labels = filing.pins.labels.copy()
    unpinned = np.setdiff1d(np.arange(filing.pins.own), labels)
    if unpinned.size:
        fits = own_cosines(filing.partition().cosines(), filing.labels)
        for label in np.intersect1d(unpinned, filing.labels):
            members = filing.labels == label
            labels[members & (fits >= np.median(fits[members]))] = label
    return replace(filing.pins, labels=labels)
