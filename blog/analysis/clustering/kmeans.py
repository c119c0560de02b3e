"""Cosine k-means on dense or sparse rows of length 1."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.random import Generator

from blog.analysis.clustering.partition import TINY, Partition, dense, has_terms, unit
from blog.analysis.sparse import Floats, Indices, Vectors

Start: TypeAlias = Literal["kmeans++", "random"]

# Real blogs settle within a few dozen iterations.
MAX_ITERATIONS = 100
RUNS = 7
# k-means++ draws this many candidates for each centroid and keeps the best.
DRAWS = 3
# So few moves seldom get in each other's way, and are tried all at once.
FEW_MOVES = 8


@dataclass(frozen=True)
class Run:
    """Where a run ended, and its objective and heterogeneity after each iteration."""

    partition: Partition
    objective: list[float]
    heterogeneity: list[float]


def kmeans(rows: Vectors, centroids: Floats, max_iterations: int = MAX_ITERATIONS) -> Run:
    """Lloyd's iteration from the (k, terms) `centroids`, until no post changes cluster."""
    partition = Partition(rows, _nearest(rows, centroids), len(centroids))
    objective, heterogeneity = [partition.objective()], [partition.heterogeneity()]
    for _ in range(max_iterations - 1):
        labels = _nearest(rows, partition.centroids(), partition.labels)
        moving = np.flatnonzero(labels != partition.labels)
        if not moving.size:
            break
        partition = partition.moved(moving, labels[moving])
        objective.append(partition.objective())
        heterogeneity.append(partition.heterogeneity())
    return Run(partition, objective, heterogeneity)


def best_run(
    rows: Vectors, k: int, start: Start = "kmeans++", runs: int = RUNS, random_seed: int = 0
) -> Run:
    """The best of several runs. The same rows and random seed give the same result."""
    rng = np.random.default_rng(random_seed)
    found = (kmeans(rows, start_centroids(rows, k, start, rng)) for _ in range(runs))
    return max(found, key=lambda run: run.objective[-1])


def start_centroids(rows: Vectors, k: int, start: Start, rng: Generator) -> Floats:
    """(k, terms) posts to start from, for k up to the number of posts.

    k-means++ draws each in proportion to its squared distance from those already chosen.
    """
    posts = rows.shape[0]
    if start == "random":
        return dense(rows[rng.choice(posts, k, replace=False)])
    chosen: list[int] = []
    distances = has_terms(rows).astype(np.float32)
    for _ in range(k):
        odds = np.cumsum(distances + TINY, dtype=np.float64)
        drawn: Indices = odds.searchsorted(rng.uniform(0, odds[-1], DRAWS if chosen else 1))
        after = np.clip(1 - rows @ dense(rows[drawn]).T, 0, distances[:, None])
        best = after.sum(axis=0).argmin()
        chosen.append(drawn[best])
        distances = after[:, best]
    return dense(rows[np.array(chosen)])


def refine(partition: Partition, rng: Generator, rounds: int = MAX_ITERATIONS) -> Partition:
    """Moves posts by their exact effect on the objective, which never falls.

    Lloyd's iteration sticks on a small blog, where a post is a large part of its own centroid.
    This is the first variation of Dhillon, Guan and Kogan, made for many posts at once: a random
    half of those that would gain move, and fewer if together they undo each other.
    """
    objective = partition.objective()
    for _ in range(rounds):
        posts, targets = _gainful_moves(partition)
        trying = rng.permutation(len(posts))[: max(len(posts) // 2, FEW_MOVES)]
        while trying.size:
            after = partition.moved(posts[trying], targets[trying])
            if (reached := after.objective()) > objective:
                partition, objective = after, reached
                break
            trying = trying[: len(trying) // 2]
        else:
            break
    return partition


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


def _nearest(rows: Vectors, centroids: Floats, current: Indices | None = None) -> Indices:
    """Each post's nearest centroid. An empty cluster is given the post that fits worst."""
    cosines = rows @ unit(centroids).T
    posts = np.arange(len(cosines))
    if current is not None:
        cosines[posts, current] += TINY  # a tie must not keep a post moving for ever
    labels: Indices = cosines.argmax(axis=1)
    sizes = np.bincount(labels, minlength=len(centroids))
    fits = np.where(has_terms(rows), cosines[posts, labels], np.inf)
    for empty in np.flatnonzero(sizes == 0):
        spare = np.flatnonzero(sizes[labels] > 1)
        if spare.size:
            worst = spare[fits[spare].argmin()]
            sizes[labels[worst]] -= 1
            labels[worst] = empty
    return labels
