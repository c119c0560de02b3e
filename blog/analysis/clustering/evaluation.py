"""How well the engine, unaided, finds the groups that the author made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from blog.analysis.clustering.choose_k import SMALLEST, Search, adjusted_rand, overlaps
from blog.analysis.clustering.fitting import fit
from blog.analysis.clustering.partition import NOWHERE
from blog.analysis.clustering.pins import Pins
from blog.analysis.clustering.space import CategorySpace
from blog.analysis.sparse import Indices

SEEDS_EACH = 3
# Which posts are drawn as seeds matters a good deal, so the figure is the mean of several draws.
DRAWS = 5
# A group needs its seeds and something left to find. Past the largest few, groups are too small.
LEAST_POSTS = SEEDS_EACH + SMALLEST
MOST_GROUPS = 20
# A tag on more of the blog than this is not a subject within it.
WIDEST_TAG = 0.25


@dataclass(frozen=True)
class Group:
    """`together` of its posts fell in one cluster, and `pinned` is the share found from seeds."""

    name: str
    posts: int
    together: float
    pinned: float


@dataclass(frozen=True)
class Evaluation:
    """Agreement is the adjusted Rand index: 1 is the same grouping, 0 is chance."""

    posts: int
    agreement: float
    found: int
    agreement_with_count: float
    pinned_accuracy: float
    groups: list[Group]


def sole_tags(tags: Sequence[Sequence[str]]) -> list[str | None]:
    """For each post, the one common tag that it has; None if it has none, or several."""
    uses = Counter(tag for own in tags for tag in own)
    specific = [tag for tag, posts in uses.most_common() if posts <= WIDEST_TAG * len(tags)]
    common = set(specific[:MOST_GROUPS])
    matches = ([tag for tag in own if tag in common] for own in tags)
    return [found[0] if len(found) == 1 else None for found in matches]


def evaluate(
    counts: csr_array, cues: csr_array, names: Sequence[str | None], random_seed: int = 0
) -> Evaluation | None:
    """`names` has the author's group for each row of `counts`. None if too few are large."""
    largest = Counter(filter(None, names)).most_common(MOST_GROUPS)
    kept = {name: label for label, (name, posts) in enumerate(largest) if posts >= LEAST_POSTS}
    if len(kept) < 2:
        return None
    labels = np.array([kept.get(name or "", NOWHERE) for name in names])
    rows = np.flatnonzero(labels != NOWHERE)
    counts, truth = counts[rows], labels[rows]
    vectors = CategorySpace.of(counts, cues).vectors(counts)
    unaided = fit(vectors, Pins.none(len(rows)), None, Search(random_seed)).partition.labels + 1
    counted = (
        fit(vectors, Pins.none(len(rows)), len(kept), Search(random_seed)).partition.labels + 1
    )
    sizes, right = np.bincount(truth), _found_from_seeds(vectors, truth, random_seed)
    together = overlaps(truth, unaided)[:, 1:].max(axis=1, initial=0) / sizes
    pinned = right / (sizes - SEEDS_EACH)
    return Evaluation(
        posts=len(rows),
        agreement=adjusted_rand(truth, unaided),
        found=len(set(unaided.tolist()) - {0}),
        agreement_with_count=adjusted_rand(truth, counted),
        pinned_accuracy=float(right.sum() / (sizes - SEEDS_EACH).sum()),
        groups=list(map(Group, kept, sizes.tolist(), together.tolist(), pinned.tolist())),
    )


def _found_from_seeds(vectors: csr_array, truth: Indices, random_seed: int) -> NDArray[np.float64]:
    """(groups,) how many of each group's other posts join its seeds, on average."""
    rng, k = np.random.default_rng(random_seed), int(truth.max()) + 1
    right = np.zeros(k)
    for _ in range(DRAWS):
        seeds = np.zeros(len(truth), bool)
        for label in range(k):
            seeds[rng.choice(np.flatnonzero(truth == label), SEEDS_EACH, replace=False)] = True
        pins = Pins.of(np.where(seeds, truth, NOWHERE), seeds, k)
        right += np.bincount(
            truth, (fit(vectors, pins, k, Search(random_seed)).partition.labels == truth) & ~seeds
        )
    return right / DRAWS
