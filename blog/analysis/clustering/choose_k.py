"""Finding the subjects of a set of posts, and how many there are."""

from dataclasses import dataclass
from math import log, sqrt
from typing import Literal

import numpy as np
from numpy.random import Generator

from blog.analysis.clustering.kmeans import RUNS, best_run, refine, start_centroids
from blog.analysis.clustering.partition import TINY, Partition, unit
from blog.analysis.clustering.svd import reduced
from blog.analysis.sparse import Floats, Indices, Vectors

# Numbers of categories to try. Neighbouring large ones differ too little to be worth a fit each.
LADDER = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24)
# A blog wants a category for about this many posts, until it has enough.
POSTS_EACH = 45
ENOUGH = 14
# K subjects with no word in common have K ** 0.5 times the cohesion of the blog taken whole.
# From this power up they are distinct, however few.
DISTINCT_SUBJECTS = 0.23
# Fewer posts than this are a coincidence rather than a subject.
SMALLEST = 3
# A category must add BASE_PRICE to cohesion, since readers want a short list, and on top of that
# CHANCE_PRICE / sqrt(posts), since a small blog shows patterns by chance.
BASE_PRICE = 0.004
CHANCE_PRICE = 0.2
# There is no price for a subject that has no other home, however large the blog: this many posts
# that fit it this many times better than any other. Neighbouring subjects come to about twice.
APART_POSTS = 5
APART = 3
# Runs agree when K matches the blog's real structure. This is the worth of full agreement.
AGREEMENT_WORTH = 0.3
# Choices are first judged by a few runs, and the best of them again in full.
SCOUTING_RUNS = 4
FINALISTS = 3
# On a small blog runs are cheap and differ more, so more of them vote.
SMALL_BLOG = 1000
SMALL_BLOG_RUNS = 16
# Starts use two dimensions a cluster, and never fewer than this.
MIN_DIMENSIONS = 16
# Runs only vote, and their last few moves do not change the outcome.
VOTER_ROUNDS = 12


@dataclass(frozen=True)
class Search:
    """How to look: "auto" takes the consensus of the runs, the textbook starts the best run."""

    random_seed: int = 0
    runs: int | None = None
    start: Literal["auto", "kmeans++", "random"] = "auto"


def discover(rows: Vectors, k: int | None, search: Search) -> Partition:
    """At most `k` clusters, or as many as the data suggests. Every row must have some term."""
    rng = np.random.default_rng(search.random_seed)
    posts = rows.shape[0]
    runs = search.runs or (SMALL_BLOG_RUNS if posts <= SMALL_BLOG else RUNS)
    choices = [min(k, posts)] if k else [k for k in LADDER if k * SMALLEST <= posts] or [1]
    if search.start != "auto":
        k = choices[0] if k else discover(rows, None, Search(search.random_seed)).k
        return refine(best_run(rows, k, search.start, runs, search.random_seed).partition, rng)
    space = reduced(rows, dimensions(choices[-1]), rng)

    def attempt(k: int, runs: int) -> tuple[tuple[int, float], Partition]:
        labels, agreement = consensus(space, k, runs, rng)
        found = Partition(rows, labels, k)
        return (-shortfall(found, posts), merit(found) + AGREEMENT_WORTH * agreement), found

    if len(choices) > FINALISTS:
        choices = sorted(choices, key=lambda k: attempt(k, SCOUTING_RUNS)[0])[-FINALISTS:]
    _, best = max((attempt(k, runs) for k in choices), key=lambda tried: tried[0])
    return refine(best, rng)


def shortfall(partition: Partition, posts: int) -> int:
    """How many more categories it takes to make so many `posts` easy to browse.

    It takes no more if they fall into a few subjects that have little in common.
    """
    k = int(np.count_nonzero(partition.sizes()))
    total = partition.sums.sum(axis=1, dtype=np.float64)
    as_one = sqrt(max(total @ total - np.sum(partition.weights**2), 0))
    if k > 1 and partition.cohesion() >= as_one * k**DISTINCT_SUBJECTS:
        return 0
    return max(round(min(max(2, sqrt(posts) / 3, posts / POSTS_EACH), ENOUGH)) - k, 0)


def dimensions(k: int) -> int:
    return max(2 * k, MIN_DIMENSIONS)


def consensus(space: Floats, k: int, runs: int, rng: Generator) -> tuple[Indices, float]:
    """The grouping that several runs in a small space agree on, and how far they agree (0 to 1).

    It is k-means once more, on rows that list the clusters each post fell in.
    """
    points = unit(space[:, : dimensions(k)])
    votes = []
    for _ in range(runs):
        start = (points @ start_centroids(points, k, "kmeans++", rng).T).argmax(axis=1)
        votes.append(refine(Partition(points, start, k), rng, VOTER_ROUNDS).labels)
    ballots = unit(np.hstack([np.eye(k, dtype=np.float32)[vote] for vote in votes]))
    starts = sorted((Partition(ballots, vote, k) for vote in votes), key=Partition.objective)
    labels = refine(starts[-1], rng).labels
    return labels, float(np.mean([adjusted_rand(labels, vote) for vote in votes]))


def merit(partition: Partition) -> float:
    """Log cohesion, less a price for each cluster. It compares partitions of different K."""
    sizes = partition.sizes()
    own, second = map(partition.totals, partition.fits())
    apart = (sizes >= APART_POSTS) & (own > APART * second)
    cost = price(len(partition.labels)) * int(np.count_nonzero(sizes[~apart]))
    return log(partition.cohesion() + TINY) - cost


def price(posts: int) -> float:
    return BASE_PRICE + CHANCE_PRICE / sqrt(posts)


def overlaps(first: Indices, second: Indices) -> Indices:
    """The number of posts with each pair of labels, which must not be negative."""
    shape = first.max(initial=0) + 1, second.max(initial=0) + 1
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def adjusted_rand(first: Indices, second: Indices) -> float:
    """How far two groupings agree on which posts go together: 1 fully, 0 as if by chance."""
    table = overlaps(first, second).astype(np.float64)
    both, rows, columns, pairs = (
        float(np.sum(counts * (counts - 1)))
        for counts in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    chance = rows * columns / max(pairs, 1)
    room = (rows + columns) / 2 - chance
    return (both - chance) / room if room else 1.0
