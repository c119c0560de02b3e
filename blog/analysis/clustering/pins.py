"""What the author has decided about categories, as arrays over the posts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from blog.analysis.clustering.partition import NOWHERE, Partition
from blog.analysis.sparse import Floats, Indices, Mask, Vectors

# A seed counts as this many ordinary posts, so that a category stays true to its examples.
SEED_WEIGHT = 5


@dataclass(frozen=True)
class Pins:
    """Clusters 0..own-1 are the author's categories. Any others are the engine's."""

    labels: Indices  # (posts,) where a post must stay, or NOWHERE if the engine may move it
    seeds: Mask
    own: int
    # (posts, own) above zero where a post is unusually near a category's seeds.
    nearness: Floats
    # (posts, the first few clusters) where a post may not go for being near the centroid.
    barred: Mask
    # (posts, deleted categories) 1 for its posts, -1 for the others of that time, 0 for later ones.
    deleted: Floats

    @classmethod
    def of(cls, labels: Indices, seeds: Mask, own: int) -> Self:
        """Placements alone: the seeds draw nothing, and no post is ruled out of anything."""
        far = np.full((len(labels), own), -np.inf, np.float32)
        return cls(labels, seeds, own, far, far > 0, far[:, :0])

    @classmethod
    def none(cls, posts: int) -> Self:
        return cls.of(np.full(posts, NOWHERE), np.zeros(posts, bool), 0)

    def __getitem__(self, posts: Indices) -> Self:
        tables = self.nearness[posts], self.barred[posts], self.deleted[posts]
        return type(self)(self.labels[posts], self.seeds[posts], self.own, *tables)

    @property
    def free(self) -> Mask:
        return np.asarray(self.labels == NOWHERE)

    @property
    def drawn_to(self) -> Indices:
        """(posts,) the category whose seeds a free post is nearest, if it is unusually near any."""
        best = np.column_stack([np.zeros(len(self.labels)), self.nearness]).argmax(axis=1) - 1
        return np.where(self.free, best, NOWHERE)

    def revivals(self, partition: Partition) -> Mask:
        """(k,) the automatic clusters in which a deleted category's posts have the majority."""
        revived = np.zeros(partition.k, bool)
        for signs in self.deleted.T:
            revived |= partition.totals(signs) > 0
        revived[: self.own] = False
        return revived

    def partition(self, rows: Vectors, labels: Indices, k: int) -> Partition:
        """The free posts in `labels`, and the rest where they must stay."""
        weights = np.where(self.seeds, np.float32(SEED_WEIGHT), np.float32(1))
        return Partition(rows, np.where(self.free, labels, self.labels), k, weights)
