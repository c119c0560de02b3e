"""Deciding where a blog's posts should be, from where they are. Nothing here is stored."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blog.analysis.clustering import fitting, growth
from blog.analysis.clustering.choose_k import SMALLEST, Search
from blog.analysis.clustering.filing import file, redraw, twins
from blog.analysis.clustering.matching import heir, match
from blog.analysis.clustering.partition import NOWHERE, Partition
from blog.analysis.clustering.pins import Pins
from blog.analysis.sparse import Indices, Mask
from blog.content.categories.diagnostics import Fit
from blog.errors import Invalid
from blog.indexer.categories.filing import FIRST_CATEGORIES_AT, Filing
from blog.indexer.categories.names import aptness
from blog.indexer.categories.state import State, examples_of

# Categories are reviewed each time the blog changes by a tenth, or by this many posts.
# Between reviews, publishing moves no other post.
REVIEW_EVERY = 8
# A longer way than this to a set number of categories is a fresh fit.
MOST_STEPS = 4


class Arrangement(NamedTuple):
    partition: Partition
    reviewed: bool = False  # whether the whole blog was reconsidered
    fit: Fit | None = None  # how a fresh fit went


def onward(filing: Filing, state: State) -> Arrangement:
    """The least change that takes in new posts, seeds, answers and settings."""
    partition, posts, k = filing.partition(), len(filing.labels), filing.wanted_count
    if not filing.is_active:
        return Arrangement(partition)
    due = abs(posts - state.reviewed_at) // int(np.clip(posts // 10, 1, REVIEW_EVERY))
    steered = _steered(filing, state)
    recounted = filing.site.category_count != state.category_count
    asked = bool(steered or recounted or filing.decided.last_id != state.handled[-1])
    gap = abs(_excess(filing, partition))
    if _needs_fresh_fit(filing, state, gap, asked or due > 0) or (recounted and gap > MOST_STEPS):
        return afresh(filing, k, Search())
    partition = redraw(partition, filing.pins, filing.homes, steered)
    partition = _refiled(filing, partition, partition.labels == NOWHERE)
    excess = _excess(filing, partition)
    # Too many can always be mended. Too few may be all that the posts allow, so it is tried once.
    steps = abs(excess) if excess > 0 or (excess and recounted) else due
    if not steps:
        return Arrangement(partition)
    steps = 0 if filing.site.only_my_categories else steps
    held = _held_in_review(filing, partition.labels, recounted)
    reviewed = fitting.review(partition, held, k, steps, posts)
    return Arrangement(_reconciled(filing, reviewed), reviewed=True)


def afresh(filing: Filing, k: int | None, search: Search) -> Arrangement:
    """A fresh fit, whose clusters have the labels of the categories they are most like."""
    pins = _held_in_fit(filing)
    if k is not None and k <= pins.own:  # they must take the whole blog between them
        pins = replace(pins, barred=filing.refusals[:, : pins.own])
    run = fitting.fit(filing.vectors, pins, k, search)
    labels = match(filing.labels, run.partition.labels, pins.own, len(filing.categories))
    partition = _reconciled(filing, filing.partition(labels))
    return Arrangement(partition, True, Fit(len(labels), search.start, run.heterogeneity))


def split(filing: Filing, category_id: int, parts: int) -> Partition:
    """One category's posts in `parts` groups. The one with its pins, or its name, stays."""
    labels = [label for label, c in enumerate(filing.categories) if c.id == category_id]
    rows = np.flatnonzero(np.isin(filing.labels, labels))
    free = filing.placed.free[rows]
    if parts < 2 or np.count_nonzero(free) < (parts - 1) * SMALLEST or len(rows) < parts * SMALLEST:
        raise Invalid(
            "The category has too few posts that the engine may move. Release some first."
        )
    run = fitting.fit(filing.vectors[rows], Pins.none(len(rows)), parts, Search())
    groups = run.partition.labels
    claims = np.bincount(groups + 1, np.where(free, 1, len(rows)), parts + 1)[1:]
    leaving = (groups != claims.argmax()) & (groups != NOWHERE) & free
    if not leaving.any():
        raise Invalid("The category's posts are too alike to be split.")
    parted = filing.partition().moved(rows[leaving], groups[leaving] + len(filing.categories))
    return _reconciled(filing, parted)


def _excess(filing: Filing, partition: Partition) -> int:
    """How many more categories there are than the settings ask for."""
    k = filing.wanted_count
    return 0 if k is None else growth.count(partition, filing.placed) - k


def _needs_fresh_fit(filing: Filing, state: State, gap: int, stirred: bool) -> bool:
    """It does when most posts are unfiled, or "only my categories" was switched.

    Unless something has `stirred`, posts that the last fit could not file would be tried for ever.
    """
    free = filing.placed.free
    unfiled = np.sum(free & (filing.labels == NOWHERE) & (filing.pins.deleted <= 0).all(axis=1))
    if stirred and 2 * unfiled > max(free.sum(), min(len(free), 2 * FIRST_CATEGORIES_AT) - 1):
        return True
    return gap > 0 if filing.site.only_my_categories else state.only_my_categories


def _steered(filing: Filing, state: State) -> list[int]:
    """The categories whose seeds or refusals have changed since they last drew posts."""
    changed = set(map(tuple, state.examples)) ^ set(map(tuple, examples_of(filing)))
    ids = {category_id for category_id, _, _ in changed}
    return [label for label, category in enumerate(filing.categories) if category.id in ids]


def _held_in_review(filing: Filing, labels: Indices, recounted: bool) -> Pins:
    """The pins, and the other posts that a review must leave where the author last saw them.

    They are the seeds' followers and what is left of a twin, the posts in a category that the
    author named, so that a merge holds, and those of a reorganisation that the author applied.
    """
    pins, ids, decided = filing.pins, filing.snapshot.ids, filing.decided
    held = np.isin(labels, _named_by_author(filing)) & (ids <= decided.seen_up_to)
    held |= filing.following | (labels == pins.drawn_to)
    if filing.wanted_count is None and not recounted:
        held |= np.isin(labels, list(twins(pins, filing.homes).values()))
        held |= ids <= decided.reorganised_up_to
    return replace(pins, labels=np.where(held, labels, pins.labels))


def _held_in_fit(filing: Filing) -> Pins:
    """The pins, and enough other posts for the author's categories to outlast a fresh fit.

    One that the author made from seeds needs no more. Any other they named keeps the posts that
    fit it best of all; one that they only added to keeps its more typical half.
    """
    labels, pins, named = filing.labels, filing.pins, _named_by_author(filing)
    defined = np.intersect1d(named, labels[pins.seeds])
    loose = np.setdiff1d(np.intersect1d(labels[pins.free], np.arange(pins.own)), defined)
    (fits, seconds), anchors = filing.partition().fits(), pins.labels.copy()
    for label in loose:
        members = labels == label
        typical = fits >= np.median(fits[members])
        if label in named:
            typical |= fits > seconds
        anchors[members & typical] = label
    # The engine's clusters are numbered anew, so refusals in those are applied afterwards.
    return replace(pins, labels=anchors, barred=pins.barred[:, : pins.own])


def _named_by_author(filing: Filing) -> list[int]:
    return [label for label, c in enumerate(filing.categories) if c.named_by == "author"]


def _reconciled(filing: Filing, partition: Partition) -> Partition:
    """Where a category was divided, it goes on as the part that its name describes.

    A cluster that takes over a category takes over its refusals too.
    """
    for new in range(len(filing.categories), partition.k):
        leaving = np.flatnonzero(partition.labels == new)
        old = heir(partition.labels, filing.labels, new)
        if old == NOWHERE or old in filing.placed.labels:
            continue
        staying = np.flatnonzero(partition.labels == old)
        name = filing.categories[old].name
        if aptness(filing, name, leaving) > 2 * aptness(filing, name, staying):
            partition = partition.moved(staying, new).moved(leaving, old)
    return _refiled(filing, partition, np.zeros(len(filing.labels), bool))


def _refiled(filing: Filing, partition: Partition, posts: Mask) -> Partition:
    """Files these posts, and any that are in a category which the author refused them."""
    inside = partition.labels[:, None] == np.arange(len(filing.categories))
    refused = (filing.refusals & inside).any(axis=1) & filing.placed.free
    return file(partition.moved(np.flatnonzero(refused), NOWHERE), filing.pins, posts | refused)
