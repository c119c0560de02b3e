"""Changing a blog's categories a step at a time: opening one, closing one, or both."""

from collections.abc import Iterator
from heapq import nlargest

import numpy as np
from numpy.random import Generator

from blog.analysis.clustering.choose_k import (
    DIMENSIONS_EACH,
    FINALISTS,
    LADDER,
    SCOUTING_RUNS,
    SMALLEST,
    consensus,
    merit,
    price,
)
from blog.analysis.clustering.filing import dissolve, settle
from blog.analysis.clustering.partition import NOWHERE, POOR_FIT, Partition, own_cosines
from blog.analysis.clustering.pins import Pins
from blog.analysis.clustering.svd import reduced
from blog.analysis.sparse import Indices

# A step must gain this share of a category's price, so that the next review does not undo it.
RELUCTANCE = 0.1


def step(partition: Partition, pins: Pins, k: int | None, rng: Generator) -> Partition | None:
    """The best change of one category, if any is worth making or brings their number nearer `k`."""
    opened = open_category(partition, pins, rng)
    options = [opened, close_category(partition, pins), opened and close_category(opened, pins)]

    def worth(option: Partition) -> tuple[int, float]:
        reluctance = 0 if option is partition else RELUCTANCE * price(len(option.labels))
        number = count(option, pins)
        return -abs(number - k) if k else min(number, LADDER[0]), merit(option) - reluctance

    best = max([partition, *filter(None, options)], key=worth)
    return None if best is partition else best


def count(partition: Partition, pins: Pins) -> int:
    """The author's categories, and those of the engine's that hold a post."""
    return pins.own + int(np.count_nonzero(partition.sizes()[pins.own :]))


def open_category(partition: Partition, pins: Pins, rng: Generator) -> Partition | None:
    """The partition with the best new cluster that can be found."""
    new, poor = partition.k, POOR_FIT * partition.usual_fit()

    def is_viable(opened: Partition) -> bool:
        members = np.flatnonzero(opened.labels == new)
        empties_another = count(opened, pins) <= count(partition, pins)
        if len(members) < SMALLEST or empties_another or pins.revivals(opened)[new]:
            return False
        return bool(opened.cosines(members)[:, new].mean() > poor)

    def settled(opened: Partition) -> Partition:
        touched = np.isin(partition.labels, partition.labels[opened.labels == new])
        opened = settle(opened, pins, touched & (opened.labels >= pins.own), 0)
        return settle(opened, pins, pins.free)

    groups = (group for group in _groups(partition, pins, rng) if len(group) >= SMALLEST)
    tried = filter(is_viable, (partition.moved(group, new) for group in groups))
    finalists = []
    for opened in nlargest(FINALISTS, tried, key=merit):
        if not pins.revivals(after := settled(opened))[new]:
            finalists.append(after if is_viable(after) else opened)
    return max(finalists, key=merit, default=None)


def close_category(partition: Partition, pins: Pins) -> Partition | None:
    """The partition without the cluster of the engine's that is missed least."""
    closable = np.setdiff1d(pins.own + np.flatnonzero(partition.sizes()[pins.own :]), pins.labels)
    if not closable.size or np.count_nonzero(partition.sizes()) < 2:
        return None
    own, second = partition.fits()
    losses = partition.totals(own - second)
    weakest = closable[np.argsort(losses[closable], kind="stable")[:FINALISTS]]
    return max((dissolve(partition, pins, cluster) for cluster in weakest), key=merit)


def _groups(partition: Partition, pins: Pins, rng: Generator) -> Iterator[Indices]:
    """Sets of posts that may be a subject: from a finer grouping, and from the posts that fit ill.

    Only the second kind takes posts out of the author's categories.
    """
    unfiled = partition.labels == NOWHERE
    # In the author's categories a post is measured against what the author put there.
    measured = np.where(np.isin(partition.labels, pins.labels), pins.labels, partition.labels)
    cosines = pins.partition(partition.rows, measured, partition.k).cosines()
    fits = own_cosines(cosines, partition.labels)
    misfits = pins.free & (fits < POOR_FIT * partition.usual_fit())
    loose = misfits | (pins.free & (unfiled | (partition.labels >= pins.own)))
    k = int(np.count_nonzero(partition.sizes()[pins.own :]))
    for chosen, fewest in (loose, k + 1), (misfits, 2), (unfiled, 1):
        posts = np.flatnonzero(chosen)
        if len(posts) < SMALLEST:
            continue
        space = reduced(partition.rows[posts], DIMENSIONS_EACH * 2 * fewest, rng)
        for number in sorted({min(n, len(posts) // SMALLEST) for n in (fewest, 2 * fewest)}):
            labels = consensus(space, number, SCOUTING_RUNS, rng)
            yield from (posts[labels == label] for label in range(number))
