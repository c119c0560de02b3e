"""Clustering a plain table of counts, with the code that clusters a blog."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from blog.analysis.clustering import kmeans
from blog.analysis.clustering.kmeans import Run
from blog.analysis.clustering.partition import unit
from blog.analysis.maps import hierarchy
from blog.analysis.maps.hierarchy import Table
from blog.analysis.sparse import Floats

Metric: TypeAlias = Literal["cosine", "pearson"]
# "range" draws each start between each column's lowest and highest count.
Start: TypeAlias = kmeans.Start | Literal["range"]


def rows(counts: Sequence[Sequence[float]] | Table, metric: Metric) -> Table:
    """The rows between which cosine distance is the distance asked for."""
    table = np.array(counts, np.float64)
    return hierarchy.centred(table) if metric == "pearson" else table


def best_run(
    counts: Sequence[Sequence[float]],
    metric: Metric,
    k: int,
    start: Start,
    runs: int,
    random_seed: int,
    first: Sequence[int] = (),
) -> Run:
    """The first clusters start at the rows numbered in `first`, and `start` picks the others."""
    vectors = directions(counts, metric)
    given = vectors[list(first)]
    if start != "range":
        return kmeans.best_run(vectors, k, start, runs, random_seed, given)
    rng, lowest, highest = np.random.default_rng(random_seed), np.min(counts, 0), np.max(counts, 0)
    starts = (rng.uniform(lowest, highest, (k - len(given), len(lowest))) for _ in range(runs))
    found = (
        kmeans.kmeans(vectors, np.vstack([given, directions(points, metric)])) for points in starts
    )
    return max(found, key=lambda run: run.objective[-1])


def directions(counts: Sequence[Sequence[float]] | Table, metric: Metric) -> Floats:
    return unit(rows(counts, metric).astype(np.float32))
