"""Posts divided into clusters, with each cluster's sum kept up to date as posts move."""

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from blog.analysis.sparse import Floats, Indices, Mask, Vectors

# The label of a post that is in no cluster.
NOWHERE = -1
# Lengths and cosines below this are float32 rounding, and count as zero.
TINY = 1e-5
# Shares of the blog's usual fit: under the first a post fits poorly, under the second not at all.
POOR_FIT = 0.5
NO_FIT = 0.28


def dense(rows: Vectors) -> Floats:
    return rows if isinstance(rows, np.ndarray) else np.asarray(rows.toarray())


def unit(rows: Floats) -> Floats:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    lengths = np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), TINY)
    return np.asarray(rows / lengths, np.float32)


def has_terms(rows: Vectors) -> Mask:
    found = rows.any(axis=1) if isinstance(rows, np.ndarray) else np.diff(rows.indptr)
    return np.asarray(found, bool)


def own_cosines(cosines: Floats, labels: Indices) -> Floats:
    """(posts,) each post's cosine to its own cluster, or zero if it is in none."""
    own = cosines[np.arange(len(labels)), labels]
    return np.asarray(np.maximum(own, 0) * (labels != NOWHERE), np.float32)


class Partition:
    """`labels` is (posts,), each in 0..k-1 or NOWHERE, and `sums` is (terms, k).

    A post counts `weights[post]` times in its cluster.
    """

    def __init__(
        self, rows: Vectors, labels: Indices, k: int, weights: Floats | None = None
    ) -> None:
        self.rows = rows
        self.weights = has_terms(rows) * (np.float32(1) if weights is None else weights)
        self.labels = np.array(labels, np.intp)
        self.sums = self._summed(np.arange(len(labels)), self.labels, k)

    @property
    def k(self) -> int:
        return int(self.sums.shape[1])

    def sizes(self) -> Indices:
        return np.bincount(self.labels + 1, minlength=self.k + 1)[1:]

    def lengths(self) -> NDArray[np.float64]:
        return np.sqrt(np.einsum("tk,tk->k", self.sums, self.sums, dtype=np.float64))

    def centroids(self) -> Floats:
        """(k, terms) of length 1, or zeros for an empty cluster."""
        return unit(self.sums.T)

    def objective(self) -> float:
        """What cosine k-means maximises: the sum of each post's cosine to its centroid."""
        return float(self.lengths().sum())

    def heterogeneity(self) -> float:
        """The sum of squared distances from the posts to their cluster's mean."""
        masses = self.totals(self.weights)
        return max(0.0, float(np.sum(masses - self.lengths() ** 2 / np.maximum(masses, TINY))))

    def cohesion(self) -> float:
        """The objective less each post's likeness to itself, which alone rewards tiny clusters."""
        between = self.lengths() ** 2 - self.totals(self.weights**2)
        return float(np.sqrt(np.maximum(between, 0)).sum())

    def usual_fit(self) -> float:
        """About the mean cosine of a post to the rest of its cluster."""
        return self.cohesion() / max(float(self.totals(self.weights).sum()), 1)

    def least_fit(self) -> float:
        """A post with a lower cosine to every centroid belongs in no cluster."""
        return max(NO_FIT * self.usual_fit(), 2 * TINY)

    def cosines(self, posts: Indices | None = None) -> Floats:
        """(posts, k) cosines to the centroids, each post being left out of its own."""
        posts = np.arange(len(self.labels)) if posts is None else posts
        most = 2 * len(posts) > len(self.labels)  # then picking rows costs more than it saves
        dots = (self.rows @ self.sums)[posts] if most else self.rows[posts] @ self.sums
        lengths = self.lengths()
        cosines: Floats = dots / np.maximum(lengths, TINY).astype(np.float32)
        inside = np.flatnonzero(self.labels[posts] != NOWHERE)
        labels, weights = self.labels[posts][inside], self.weights[posts][inside]
        own = dots[inside, labels]
        rest = lengths[labels] ** 2 - 2 * weights * own + weights**2
        # Any other member has length 1 or more, so a smaller rest is rounding: the post is alone.
        cosines[inside, labels] = (rest > 0.5) * (own - weights) / np.sqrt(np.maximum(rest, 0.5))
        cosines[inside[weights == 0]] = 0
        return cosines

    def fits(self) -> tuple[Floats, Floats]:
        """(posts,) each post's cosine to its own cluster, and to the nearest other."""
        cosines = self.cosines()
        others = cosines * (np.arange(self.k) != self.labels[:, None])
        return own_cosines(cosines, self.labels), others.max(axis=1, initial=0)

    def totals(self, values: Floats) -> NDArray[np.float64]:
        """(k,) the sum of the posts' `values` in each cluster."""
        return np.asarray(np.bincount(self.labels + 1, values, self.k + 1)[1:], np.float64)

    def moved(self, posts: Indices, labels: Indices | int) -> Self:
        """A copy with `posts` in other clusters. A label past the last opens a new cluster."""
        after = copy(self)
        after.labels = self.labels.copy()
        after.labels[posts] = labels
        k = max(self.k, int(np.max(labels, initial=NOWHERE)) + 1)
        after.sums = self._summed(posts, after.labels[posts], k, self.labels[posts])
        after.sums[:, : self.k] += self.sums
        after.sums[:, after.sizes() == 0] = 0
        return after

    def _summed(self, posts: Indices, to: Indices, k: int, away: Indices | None = None) -> Floats:
        """(terms, k) what `posts` add to the clusters `to`, less what they take from `away`."""
        weights = self.weights[posts]
        if away is not None:
            posts, to = np.concatenate([posts, posts]), np.concatenate([to, away])
            weights = np.concatenate([weights, -weights])
        inside = to != NOWHERE
        posts, to, weights = posts[inside], to[inside], weights[inside]
        if isinstance(self.rows, np.ndarray):
            shares = np.zeros((len(posts), k), np.float32)
            shares[np.arange(len(posts)), to] = weights
            return self.rows[posts].T @ shares
        cells = np.array([to, posts], np.int32)  # wider indices would make scipy copy the rows
        members = csr_array((weights, tuple(cells)), (k, len(self.labels)))
        return np.ascontiguousarray((members @ self.rows).toarray().T)
