"""Filing a whole blog: afresh, or onward from the categories it has.

Categories are worked out on a sample, so their cost stops growing with the blog.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from blog.analysis.clustering import growth
from blog.analysis.clustering.choose_k import Search, discover, merit, overlaps
from blog.analysis.clustering.label_spreading import spread
from blog.analysis.clustering.partition import NOWHERE, Partition, has_terms
from blog.analysis.clustering.pins import MARGIN, Pins, attract, dissolve, settle
from blog.analysis.sparse import Floats, Indices, Mask
from blog.analysis.text.weights import SHARED_ONLY, term_weights, weigh

# Enough to see a subject that is one post in two hundred.
SAMPLE = 2000
# A centroid is dense, so only this many of the commonest terms are kept.
MAX_TERMS = 50_000
# Rounds of k-means on the whole blog once the sample has set the centroids.
FULL_ROUNDS = 3


@dataclass(frozen=True)
class CategorySpace:
    """The columns of a blog's term counts that tell its categories apart, and their weights."""

    columns: Indices
    weights: Floats

    @classmethod
    def of(cls, counts: csr_array) -> Self:
        weights = term_weights(counts, SHARED_ONLY)
        columns = np.flatnonzero(weights)
        if len(columns) > MAX_TERMS:
            posts = np.bincount(counts.indices, minlength=len(weights))[columns]
            columns = np.sort(columns[np.argsort(-posts, kind="stable")[:MAX_TERMS]])
        return cls(columns, weights[columns])

    def vectors(self, counts: csr_array) -> csr_array:
        return weigh(counts[:, self.columns], self.weights)


def fit(vectors: csr_array, pins: Pins, k: int | None, search: Search) -> Partition:
    """A fresh fit. `k` counts the author's categories too; None leaves the number to the data."""
    rng = np.random.default_rng(search.random_seed)
    posts = sample(vectors, pins, rng)
    rows, held = narrowed(vectors, posts), pins.of(posts)
    if not held.free.any() or (k is not None and k <= pins.own):
        found = spread(rows, held)
    else:
        found = _beside_pins(rows, held, k, search) if pins.own else discover(rows, k, search)
        found = _without_deleted(found, held)
        for _ in range(k - growth.count(found, held) if k else 0):
            if not (opened := growth.open_category(found, held, rng)):
                break
            found = opened
    labels = np.full(vectors.shape[0], NOWHERE)
    labels[posts] = found.labels
    whole = pins.partition(vectors, labels, found.k)
    left_out = pins.free & (labels == NOWHERE) & has_terms(vectors)
    return settle(whole, pins.free if _is_large(pins.free) else left_out, 0, FULL_ROUNDS)


def review(
    partition: Partition, pins: Pins, k: int | None, steps: int, random_seed: int
) -> Partition:
    """Moves the posts that clearly belong elsewhere, then opens or closes a category a step."""
    rng = np.random.default_rng(random_seed)
    partition = settle(partition, pins.free, MARGIN)
    posts = sample(partition.rows, pins, rng)
    if not pins.free[posts].any():
        return partition
    held = pins.of(posts)
    before = held.partition(narrowed(partition.rows, posts), partition.labels[posts], partition.k)
    after = before
    for _ in range(steps):
        if not (stepped := growth.step(after, held, k, rng)):
            break
        after = stepped
    if after is before:
        return partition
    changed = after.labels != before.labels
    closed = pins.own + np.flatnonzero(after.sizes()[pins.own :] == 0)
    partition = partition.moved(posts[changed], after.labels[changed])
    orphans = np.isin(partition.labels, closed[closed < before.k])
    partition = partition.moved(np.flatnonzero(orphans), NOWHERE)
    unseen = pins.free.copy()
    unseen[posts] = False
    return settle(partition, unseen, MARGIN, FULL_ROUNDS)


def _beside_pins(rows: csr_array, pins: Pins, k: int | None, search: Search) -> Partition:
    """Sets the author's categories among discovered ones, and drops those they make needless."""
    seeded = np.unique(pins.labels[pins.seeds])
    # Some clusters will turn out to be the author's subjects, so more are sought than are wanted.
    sought = k and min(k, 2 * (k - pins.own) + len(seeded))
    posts = np.flatnonzero(pins.free | pins.seeds)
    found = discover(rows[posts], sought, search)
    labels = np.full(rows.shape[0], NOWHERE)
    labels[posts] = found.labels + pins.own
    partition = pins.partition(rows, labels, found.k + pins.own)
    for category in seeded:
        partition = attract(partition, pins, category)
    partition = settle(partition, pins.free, 0)
    while closed := growth.close_category(partition, pins):
        if not (growth.count(partition, pins) > k if k else merit(closed) > merit(partition)):
            break
        partition = closed
    return partition


def _without_deleted(partition: Partition, pins: Pins) -> Partition:
    """Dissolves the clusters that the author has deleted before, unless there are no others."""
    revived = np.flatnonzero(pins.revivals(partition))
    others = np.count_nonzero(partition.sizes()) - len(revived)
    return dissolve(partition, revived) if revived.size and others else partition


def _is_large(posts: Mask) -> bool:
    return bool(np.count_nonzero(posts) > SAMPLE)


def sample(vectors: csr_array, pins: Pins, rng: Generator) -> Indices:
    """The posts that have terms: the seeds, the newest, and up to SAMPLE each of free and filed."""
    usable = has_terms(vectors)
    drawn = [
        rng.permutation(np.flatnonzero(usable & kind))[:SAMPLE] for kind in (pins.free, ~pins.free)
    ]
    always = np.flatnonzero(usable & pins.seeds), np.flatnonzero(usable)[-growth.NEWEST :]
    return np.unique(np.concatenate([*drawn, *always]))


def narrowed(vectors: csr_array, posts: Indices) -> csr_array:
    """The rows of `posts` without the columns they do not use."""
    rows = vectors[posts]
    return rows[:, np.flatnonzero(np.bincount(rows.indices))]


# Two groups that share less of their posts than this are different subjects.
LEAST_OVERLAP = 0.15


def match(old: Indices, new: Indices, own: int, known: int) -> Indices:
    """The `new` labels renumbered: a cluster takes the number of the old one it is most like.

    Labels below `own` mean the same in both. Clusters like no old one get numbers from `known` up.
    """
    table = overlaps(old + 1, new + 1)
    union = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    likeness = (table / np.maximum(union, 1))[1:, 1:]
    likeness[:own] = likeness[:, :own] = 0
    numbers = np.arange(likeness.shape[1])
    unmatched = numbers >= own
    while likeness.max(initial=0) >= LEAST_OVERLAP:
        was, now = np.unravel_index(likeness.argmax(), likeness.shape)
        numbers[now], unmatched[now] = was, False
        likeness[was] = likeness[:, now] = 0
    numbers[unmatched] = known + np.arange(np.count_nonzero(unmatched))
    return np.append(numbers, NOWHERE)[new]


def heir(old: Indices, new: Indices, cluster: int) -> int:
    """Where most of an old cluster's posts went, or NOWHERE."""
    went = new[(old == cluster) & (new != NOWHERE)]
    return int(np.bincount(went).argmax()) if went.size else NOWHERE
