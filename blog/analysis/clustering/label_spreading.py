"""Filing every post under the author's categories, from the few that the author placed.

It is cosine k-means in which posts count towards categories in shares until the last round, so
that an early mistake does not harden.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from blog.analysis.clustering.partition import NOWHERE, TINY, Partition
from blog.analysis.clustering.pins import Pins
from blog.analysis.sparse import Floats

# Shares hardly change after this many rounds.
ROUNDS = 6
# A post's share in a category falls by a factor of e for this many standard deviations of score.
SOFTNESS = 0.25
# Seeds in everyday words are near every post. This share of a category's mean score is taken
# off; all of it would force the categories to be of one size.
POPULARITY_DISCOUNT = 0.35


def spread(rows: csr_array, pins: Pins) -> Iterator[Partition]:
    """The partition after each round. Every row must have some term."""
    pinned = pins.partition(rows, pins.labels, max(pins.own, 1))
    free = np.flatnonzero(pins.free)
    present = np.flatnonzero(pinned.lengths() > TINY)
    if not (free.size and present.size):
        yield pinned
        return
    others, anchors = rows[free], pinned.sums[:, present]
    allowed = ~pins.barred[free][:, present]
    shares = np.zeros((len(free), len(present)), np.float32)
    for _ in range(ROUNDS):
        sums = anchors + others.T @ shares
        cosines = _cosines(others, shares, sums)
        scores = cosines - POPULARITY_DISCOUNT * cosines.mean(axis=0)
        spacing = (scores - scores.mean(axis=1, keepdims=True)).std()
        scores = (scores - scores.max(axis=1, keepdims=True)) / (spacing + TINY)
        shares = np.exp(scores / SOFTNESS)
        shares /= shares.sum(axis=1, keepdims=True)
        possible = (cosines > TINY) & allowed
        best = present[np.where(possible, scores, -np.inf).argmax(axis=1)]
        yield pinned.moved(free, np.where(possible.any(axis=1), best, NOWHERE))


def _cosines(rows: csr_array, shares: Floats, sums: Floats) -> Floats:
    """(posts, k) cosines to the (terms, k) `sums`, each less the post's own share in it."""
    dots = rows @ sums
    without = np.sum(sums**2, axis=0) - 2 * shares * dots + shares**2
    return np.asarray((dots - shares) / np.sqrt(np.maximum(without, TINY)), np.float32)
