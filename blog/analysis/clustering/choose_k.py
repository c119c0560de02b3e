"""Finding the subjects of a set of posts, and how many there are."""

from dataclasses import dataclass
from heapq import nlargest
from math import log, sqrt
from typing import Literal

import numpy as np
from numpy.random import Generator

from blog.analysis.clustering.kmeans import RUNS, Run, best_run, refine, start_centroids
from blog.analysis.clustering.partition import POOR_FIT, TINY, Partition, unit
from blog.analysis.clustering.svd import reduced
from blog.analysis.sparse import Floats, Indices, Vectors

# Numbers of categories to try. Neighbouring large ones differ too little to be worth a fit each.
LADDER = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24)
# Fewer posts than this are a coincidence rather than a subject.
SMALLEST = 3
# A category must add this much merit, over the root of the number of posts: readers want a short
# list, and a small blog shows patterns by chance.
PRICE = 0.68
# Cutting up one subject gains a little cohesion but makes close calls. So the gain is raised by
# the mean silhouette, counted up to a limit: past that it would favour two lumps, such
# as a blog's two languages.
CLEAR = 0.5
# Choices are first judged by a few runs, and the best of them again in full.
SCOUTING_RUNS = 4
FINALISTS = 3
# Starts use this many dimensions for each cluster.
DIMENSIONS_EACH = 3
# Runs only vote, and their last few moves do not change the outcome.
VOTER_ROUNDS = 12


@dataclass(frozen=True)
class Search:
    """How to look: "auto" takes the consensus of the runs, the textbook starts the best run."""

    random_seed: int = 0
    runs: int = RUNS
    start: Literal["auto", "pins", "kmeans++", "random"] = "auto"


def discover(rows: Vectors, k: int | None, search: Search) -> Run:
    """At most `k` clusters, or as many as the data suggests. Every row must have some term."""
    rng, posts = np.random.default_rng(search.random_seed), rows.shape[0]
    choices = [min(k, posts)] if k else [k for k in LADDER if k * SMALLEST <= posts] or [1]
    if search.start in ("kmeans++", "random"):
        k = choices[0] if k else discover(rows, None, Search(search.random_seed)).partition.k
        return best_run(rows, k, search.start, search.runs, search.random_seed)
    space = reduced(rows, DIMENSIONS_EACH * choices[-1], rng)

    def voted(k: int, runs: int) -> Partition:
        return Partition(rows, consensus(space, k, runs, rng), k)

    if len(choices) > FINALISTS:
        choices = nlargest(FINALISTS, choices, key=lambda k: merit(voted(k, SCOUTING_RUNS)))
    found = (Run.through(refine(voted(k, search.runs), rng)) for k in choices)
    return max(found, key=lambda run: merit(run.partition))


def consensus(space: Floats, k: int, runs: int, rng: Generator) -> Indices:
    """The grouping that several runs in a small space agree on.

    It is k-means once more, on rows that list the clusters each post fell in.
    """
    points, votes = unit(space[:, : DIMENSIONS_EACH * k]), []
    for _ in range(runs):
        start = (points @ start_centroids(points, k, "kmeans++", rng).T).argmax(axis=1)
        *_, ended = refine(Partition(points, start, k), rng, VOTER_ROUNDS)
        votes.append(ended.labels)
    ballots = unit(np.hstack([np.eye(k, dtype=np.float32)[vote] for vote in votes]))
    best = max((Partition(ballots, vote, k) for vote in votes), key=Partition.objective)
    *_, agreed = refine(best, rng)
    return agreed.labels


def merit(partition: Partition) -> float:
    """How good a set of categories is, in a way that compares different numbers of them.

    It is the cohesion that they gain over a single one, raised when posts are clearly placed, less
    a price for each. A small one is free if its posts belong together and have no other home.
    """
    sizes, (own, second) = partition.sizes(), partition.fits()
    total = partition.weights @ partition.rows
    as_one = sqrt(max(total @ total - np.sum(partition.weights**2), 0))
    gain = log(max(partition.cohesion() / (as_one + TINY), 1))
    silhouette = (own - second) / np.maximum(np.maximum(own, second), TINY) * (own > 0)
    clarity = np.minimum(silhouette, CLEAR).mean()
    together = partition.totals(own) > sizes * POOR_FIT * partition.usual_fit()
    apart = partition.totals(second) < sizes * partition.least_fit()
    small = (sizes >= SMALLEST) & (sizes < sqrt(len(own)))
    paid = np.count_nonzero(sizes[~(small & together & apart)])
    # Half the price is paid back as far as the clusters are even, or one would keep most posts.
    shares = sizes[sizes > 0] / max(sizes.sum(), 1)
    even = np.exp(-shares @ np.log(shares))
    return float(gain * (1 + clarity) - price(len(own)) * (paid - even / 2))


def price(posts: int) -> float:
    return PRICE / sqrt(posts)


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
