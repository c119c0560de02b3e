"""The figures that show how k-means behaves on a blog."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from blog.analysis.clustering import fitting
from blog.analysis.clustering.choose_k import Search
from blog.analysis.clustering.kmeans import Start, kmeans, start_centroids
from blog.analysis.clustering.partition import has_terms
from blog.analysis.clustering.pins import Pins
from blog.errors import Invalid

SWEEP = (2, 3, 5, 7, 10, 15, 25, 50, 100)
STARTS: tuple[Start, ...] = ("random", "kmeans++")


def diagnose(
    vectors: csr_array,
    k: int,
    ks: Sequence[int] | None,
    runs: int,
    progress: Callable[[float], None],
) -> dict[str, Any]:
    """Heterogeneity against K on the whole blog; by start, at `k`, on a sample."""
    vectors = vectors[np.flatnonzero(has_terms(vectors))]
    posts, rng = vectors.shape[0], np.random.default_rng(0)
    if posts < 2:
        raise Invalid("There are too few posts with words in common to compare groupings.")
    free = Pins.none(posts)
    rows = fitting.narrowed(vectors, fitting.sample(vectors, free, free.labels, rng))
    chosen = fitting.fit(rows, Pins.none(rows.shape[0]), None, Search(runs=runs)).partition.k
    k = min(k or chosen, rows.shape[0])
    tried = {n for n in ks or SWEEP if 1 <= n <= (posts if ks else posts // 2)}
    sweep = sorted(tried if ks else tried | {k, chosen})
    by_k: list[dict[str, float]] = []
    for number in sweep:
        progress(len(by_k) / (len(sweep) + 1))
        partition = fitting.fit(vectors, free, number, Search(runs=runs)).partition
        by_k.append({"k": number, "heterogeneity": partition.heterogeneity()})
    progress(len(sweep) / (len(sweep) + 1))
    found = {
        start: [kmeans(rows, start_centroids(rows, k, start, rng)) for _ in range(runs)]
        for start in STARTS
    }
    return {
        "posts": posts,
        "sampled": rows.shape[0],
        "k": k,
        "chosen": chosen,
        "by_k": by_k,
        "starts": {start: [run.heterogeneity[-1] for run in found[start]] for start in STARTS},
    }
