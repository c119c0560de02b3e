"""Changing a blog's categories a step at a time: opening one, closing one, or both."""

from collections.abc import Iterator
from math import inf

import numpy as np
from numpy.random import Generator

from blog.analysis.clustering.choose_k import (
    FINALISTS,
    SCOUTING_RUNS,
    SMALLEST,
    consensus,
    dimensions,
    merit,
    price,
    shortfall,
)
from blog.analysis.clustering.partition import NOWHERE, Partition, own_cosines
from blog.analysis.clustering.pins import MARGIN, Pins, dissolve, settle
from blog.analysis.clustering.svd import reduced
from blog.analysis.sparse import Indices, Mask

# A step must gain this share of a category's price, so that the next review does not undo it.
RELUCTANCE = 0.25
# A new subject shows first among the posts that fit worst: this share of the blog.
STRAY_SHARE = 0.15
# It also shows among the last rows, which are the newest posts.
NEWEST = 30
# In a pinned category, a stray is also a post this much less like the pins than the nearer ones.
STRAY_FIT = 0.5


def step(partition: Partition, pins: Pins, k: int | None, rng: Generator) -> Partition | None:
    """The best change of one category, if any is worth making or brings their number nearer `k`."""
    opened = open_category(partition, pins, rng)
    options = [opened, close_category(partition, pins), opened and close_category(opened, pins)]

    def worth(option: Partition) -> tuple[int, float]:
        reluctance = 0 if option is partition else RELUCTANCE * price(len(option.labels))
        missing = abs(count(option, pins) - k) if k else shortfall(option, int(pins.free.sum()))
        return -missing, merit(option) - reluctance

    best = max([partition, *filter(None, options)], key=worth)
    return None if best is partition else best


def count(partition: Partition, pins: Pins) -> int:
    """The author's categories, and those of the engine's that hold a post."""
    return pins.own + int(np.count_nonzero(partition.sizes()[pins.own :]))


def open_category(partition: Partition, pins: Pins, rng: Generator) -> Partition | None:
    """The partition with the best new cluster that can be found."""
    new = partition.k
    revived = pins.revivals(partition).sum()

    def is_viable(opened: Partition) -> bool:
        return bool(opened.sizes()[new] >= SMALLEST and pins.revivals(opened).sum() <= revived)

    def promise(group: Indices) -> float:
        opened = partition.moved(group, new)
        return merit(opened) if is_viable(opened) else -inf

    groups = [group for group in _groups(partition, pins, rng) if len(group) >= SMALLEST]
    finalists = []
    for group in sorted(groups, key=promise, reverse=True)[:FINALISTS]:
        opened = partition.moved(group, new)
        touched = np.isin(partition.labels, partition.labels[group]) & pins.free
        opened = settle(opened, touched & (opened.labels >= pins.own), 0)
        finalists.append(settle(opened, pins.free, MARGIN))
    return max(filter(is_viable, finalists), key=merit, default=None)


def close_category(partition: Partition, pins: Pins) -> Partition | None:
    """The partition without the cluster of the engine's that is missed least."""
    closable = pins.own + np.flatnonzero(partition.sizes()[pins.own :])
    if not closable.size or np.count_nonzero(partition.sizes()) < 2:
        return None
    own, second = partition.fits()
    losses = partition.totals(own - second)
    weakest = closable[np.argsort(losses[closable], kind="stable")[:FINALISTS]]
    return max((dissolve(partition, cluster) for cluster in weakest), key=merit)


def _groups(partition: Partition, pins: Pins, rng: Generator) -> Iterator[Indices]:
    """Sets of posts that may be a subject. Of an author's category, only strays are among them."""
    fits, _ = partition.fits()
    strays = pins.free & ((fits <= np.quantile(fits, STRAY_SHARE)) | _unlike_pins(partition, pins))
    loose = strays | (partition.labels >= pins.own) | (partition.labels == NOWHERE)
    k = int(np.count_nonzero(partition.sizes()[pins.own :]))
    newest = loose & (np.arange(len(loose)) >= len(loose) - NEWEST)
    for chosen, parts in (loose, (k + 1, 2 * k + 2)), (strays, (2, 4)), (newest, (2, 5)):
        posts = np.flatnonzero(chosen)
        if len(posts) < SMALLEST:
            continue
        space = reduced(partition.rows[posts], dimensions(k + 1), rng)
        for number in sorted({min(number, len(posts) // SMALLEST) for number in parts}):
            labels, _ = consensus(space, number, SCOUTING_RUNS, rng)
            yield from (posts[labels == label] for label in range(number))


def _unlike_pins(partition: Partition, pins: Pins) -> Mask:
    """Posts that were filed with pins they hardly resemble, for want of a better category."""
    labels, unlike = partition.labels, np.zeros(len(pins.labels), bool)
    pinned = pins.partition(partition.rows, pins.labels, partition.k)
    likeness = own_cosines(pinned.cosines(), labels)
    for category in np.intersect1d(labels[pins.free], pins.labels[~pins.free]):
        members = labels == category
        unlike |= members & (likeness < STRAY_FIT * np.quantile(likeness[members], 0.75))
    return unlike
