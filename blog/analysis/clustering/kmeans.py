"""Cosine k-means on dense or sparse rows of length 1."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.random import Generator

from blog.analysis.clustering.partition import NOWHERE, TINY, Partition, dense, has_terms, unit
from blog.analysis.sparse import Floats, Indices, Vectors

Start: TypeAlias = Literal["kmeans++", "random"]

# Real blogs settle within a few dozen iterations.
MAX_ITERATIONS = 100
RUNS = 8


@dataclass(frozen=True)
class Run:
    """Where a run ended, and its objective and heterogeneity after each iteration."""

    partition: Partition
    objective: list[float]
    heterogeneity: list[float]

    @classmethod
    def through(cls, steps: Iterable[Partition]) -> Self:
        objective, heterogeneity = [], []
        for partition in steps:
            objective.append(partition.objective())
            heterogeneity.append(partition.heterogeneity())
        return cls(partition, objective, heterogeneity)


def kmeans(
    rows: Vectors,
    centroids: Floats,
    held: Indices | None = None,
    max_iterations: int = MAX_ITERATIONS,
) -> Run:
    """Lloyd's iteration from the (k, terms) `centroids`, until no post changes cluster.

    `held` is (posts,): the cluster that a post must stay in, or NOWHERE.
    """
    held = np.full(rows.shape[0], NOWHERE) if held is None else held

    def steps() -> Iterator[Partition]:
        partition = Partition(rows, _nearest(rows, centroids, held), len(centroids))
        while True:
            yield partition
            labels = _nearest(rows, partition.centroids(), held, partition.labels)
            if not (moving := np.flatnonzero(labels != partition.labels)).size:
                return
            partition = partition.moved(moving, labels[moving])

    return Run.through(islice(steps(), max_iterations))


def best_run(
    rows: Vectors,
    k: int,
    start: Start = "kmeans++",
    runs: int = RUNS,
    random_seed: int = 0,
    given: Floats | None = None,
    held: Indices | None = None,
) -> Run:
    """The best of several runs. The same rows and random seed give the same result.

    The first clusters start at the `given` centroids, and `start` picks the others.
    """
    rng = np.random.default_rng(random_seed)
    tries = range(1 if given is not None and len(given) == k else runs)
    found = (kmeans(rows, start_centroids(rows, k, start, rng, given), held) for _ in tries)
    return max(found, key=lambda run: run.objective[-1])


def start_centroids(
    rows: Vectors, k: int, start: Start, rng: Generator, given: Floats | None = None
) -> Floats:
    """(k, terms) the `given` centroids, then posts to start from, for k up to their number.

    k-means++ draws each in proportion to its squared distance from those already chosen.
    """
    given = np.empty((0, rows.shape[1]), np.float32) if given is None else unit(given)
    if start == "random":
        picked = rng.choice(rows.shape[0], k - len(given), replace=False)
        return np.vstack([given, dense(rows[picked])])
    chosen: list[int] = []
    distances = np.clip(has_terms(rows) - (rows @ given.T).max(axis=1, initial=0), 0, 1)
    for _ in range(len(given), k):
        odds = np.cumsum(distances + TINY, dtype=np.float64)
        chosen.append(int(odds.searchsorted(rng.uniform(0, odds[-1]))))
        distances = np.clip(1 - rows @ dense(rows[chosen[-1:]])[0], 0, distances)
    return np.vstack([given, dense(rows[np.array(chosen, np.intp)])])


def refine(
    partition: Partition, rng: Generator, rounds: int = MAX_ITERATIONS
) -> Iterator[Partition]:
    """The partition, then each round of moving posts by their exact effect on the objective.

    Lloyd's iteration sticks on a small blog, where a post is a large part of its own centroid.
    This is the first variation of Dhillon, Guan and Kogan, made for many posts at once: a random
    half of those that would gain move, and fewer if together they undo each other.
    """
    yield partition
    objective = partition.objective()
    for _ in range(rounds):
        posts, targets = _gainful_moves(partition)
        trying = rng.permutation(len(posts))[: len(posts) // 2 + partition.k]
        while trying.size:
            after = partition.moved(posts[trying], targets[trying])
            if (reached := after.objective()) > objective:
                break
            trying = trying[: len(trying) // 2]
        else:
            return
        partition, objective = after, reached
        yield partition


def _gainful_moves(partition: Partition) -> tuple[Indices, Indices]:
    weights, labels = partition.weights[:, None], partition.labels
    lengths = partition.lengths().astype(np.float32)
    own = np.arange(len(labels)), labels
    # |s + x|^2 - |s|^2 for joining a cluster, and |s|^2 - |s - x|^2 for staying in one.
    squares = (partition.rows @ partition.sums) * (2 * weights) + weights**2
    staying = squares[own] - 2 * partition.weights**2
    gains = squares / (np.sqrt(np.maximum(lengths**2 + squares, 0)) + lengths + TINY)
    without = np.sqrt(np.maximum(lengths[labels] ** 2 - staying, 0))
    gains[own] = staying / (lengths[labels] + without + TINY) + 100 * TINY
    targets = gains.argmax(axis=1)
    posts = np.flatnonzero(targets != labels)
    return posts, targets[posts]


def _nearest(
    rows: Vectors, centroids: Floats, held: Indices, current: Indices | None = None
) -> Indices:
    """Each post's nearest centroid. An empty cluster is given the post that fits worst."""
    cosines = rows @ unit(centroids).T
    posts = np.arange(len(cosines))
    if current is not None:
        cosines[posts, current] += TINY  # a tie must not keep a post moving for ever
    labels: Indices = np.where(held == NOWHERE, cosines.argmax(axis=1), held)
    sizes = np.bincount(labels, minlength=len(centroids))
    fits = np.where(has_terms(rows), cosines[posts, labels], np.inf)
    for empty in np.flatnonzero(sizes == 0):
        spare = np.flatnonzero((sizes[labels] > 1) & (held == NOWHERE))
        if spare.size:
            worst = spare[fits[spare].argmin()]
            sizes[labels[worst]] -= 1
            labels[worst] = empty
    return labels
