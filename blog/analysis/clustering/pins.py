"""The author's placements, and how the other posts follow them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from blog.analysis.clustering.partition import NOWHERE, TINY, Partition, own_cosines
from blog.analysis.sparse import Floats, Indices, Mask, Vectors

# A seed counts as this many ordinary posts, so that a category stays true to its examples.
SEED_WEIGHT = 5
# A filed post moves only for a cosine this much higher, or near ties would flip back and forth.
MARGIN = 0.1
# Nearly every move is made in the first two or three rounds.
ROUNDS = 5
# A centroid of a few posts is mostly their accidents, which lowers every cosine to it. This
# share of its members' likeness to themselves is taken out of its length.
NOISE_ALLOWANCE = 0.6
# Posts drawn by the seeds draw others, once. Going on would drift away from the seeds.
DRAWING_ROUNDS = 2
# Taking a seed out of an automatic category is a vote against it, and weakens its hold by this.
HOST_DISCOUNT = 0.2


@dataclass(frozen=True)
class Pins:
    """`labels` is (posts,): where the author put each post, or NOWHERE. `seeds` marks examples.

    Clusters 0..own-1 are the author's categories. Any others are the engine's.
    `deleted` has (posts,) for each automatic category that the author deleted: 1 for its posts,
    -1 for the other posts of that time, and 0 for later ones.
    """

    labels: Indices
    seeds: Mask
    own: int
    deleted: tuple[Floats, ...] = ()

    @classmethod
    def none(cls, posts: int) -> Self:
        return cls(np.full(posts, NOWHERE), np.zeros(posts, bool), 0)

    @property
    def free(self) -> Mask:
        return np.asarray(self.labels == NOWHERE)

    def of(self, posts: Indices) -> Self:
        deleted = tuple(signs[posts] for signs in self.deleted)
        return type(self)(self.labels[posts], self.seeds[posts], self.own, deleted)

    def revivals(self, partition: Partition) -> Floats:
        """(k,) by how many posts a deleted category has the majority in each automatic one."""
        majorities = np.zeros(partition.k, np.float32)
        for signs in self.deleted:
            majorities = np.maximum(majorities, partition.totals(signs), dtype=np.float32)
        majorities[: self.own] = 0
        return majorities

    def partition(self, rows: Vectors, labels: Indices, k: int) -> Partition:
        """The free posts in `labels`, and the rest where the author put them."""
        weights = np.where(self.seeds, np.float32(SEED_WEIGHT), np.float32(1))
        return Partition(rows, np.where(self.free, labels, self.labels), k, weights)


def settle(partition: Partition, movable: Mask, margin: float, rounds: int = ROUNDS) -> Partition:
    """Moves each movable post to a centroid clearly nearer than its own.

    A post in no cluster joins the nearest, unless it shares no word with any.
    """
    posts = np.flatnonzero(movable)
    if not (posts.size and partition.k):
        return partition
    for _ in range(rounds):
        cosines = partition.cosines(posts)
        bar = own_cosines(cosines, partition.labels[posts]) * (1 + margin) + TINY
        moving = cosines.max(axis=1) > bar
        if not moving.any():
            break
        partition = partition.moved(posts[moving], cosines[moving].argmax(axis=1))
    return partition


def attract(partition: Partition, pins: Pins, category: int) -> Partition:
    """Lets a category with new seeds draw posts. Other categories exchange none.

    An automatic category that loses two seeds and half its posts was the same subject, and is
    dissolved, unless it is the last.
    """
    seeds = np.flatnonzero(pins.seeds & (pins.labels == category))
    members = np.count_nonzero(partition.labels == category) - len(seeds)
    young = members == 0 or (len(seeds) > 1 and members <= SEED_WEIGHT * len(seeds))
    cosines = partition.cosines()
    own = own_cosines(cosines, partition.labels)
    if not young:
        drawn = pins.free & (cosines[:, category] > own * (1 + MARGIN) + TINY)
        return partition.moved(np.flatnonzero(drawn), category)
    cosines[seeds, category] = 0
    hosts = np.bincount(cosines[seeds].argmax(axis=1), minlength=partition.k)
    hosts[: pins.own] = 0
    own[hosts[partition.labels] > 0] *= 1 - HOST_DISCOUNT
    after = partition
    for _ in range(DRAWING_ROUNDS):
        drawn = pins.free & (_pull(after, category) > own + TINY)
        after = partition.moved(np.flatnonzero(drawn), category)
    host, sizes = int(hosts.argmax()), after.sizes()
    hollow = hosts[host] > 1 and 2 * sizes[host] <= partition.sizes()[host]
    if hollow and sizes[pins.own :].sum() > sizes[host]:
        after = dissolve(after, host)
    # Now that it has grown it gets no favours, and gives back what clearly belongs elsewhere.
    return settle(after, drawn, MARGIN, DRAWING_ROUNDS)


def dissolve(partition: Partition, clusters: Indices | int) -> Partition:
    """Empties clusters of the engine's into the nearest others."""
    members = np.isin(partition.labels, clusters)
    return settle(partition.moved(np.flatnonzero(members), NOWHERE), members, 0, rounds=1)


def _pull(partition: Partition, category: int) -> Floats:
    """(posts,) cosines to a young category, raised to what they would be were it grown."""
    weights = partition.weights * (partition.labels == category)
    noise = NOISE_ALLOWANCE * np.sum(weights**2)
    total = partition.sums[:, category]
    dots = partition.rows @ total
    without = total @ total - noise - 2 * weights * dots + (1 + NOISE_ALLOWANCE) * weights**2
    return np.asarray((dots - weights) / np.sqrt(np.maximum(without, TINY)), np.float32)
