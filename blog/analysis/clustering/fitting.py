"""Filing a whole blog: afresh, or onward from the categories it has.

Categories are worked out on a sample, so their cost stops growing with the blog.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from blog.analysis.clustering import growth
from blog.analysis.clustering.choose_k import SMALLEST, Search, discover, merit
from blog.analysis.clustering.filing import file, settle, twins
from blog.analysis.clustering.kmeans import Run, best_run
from blog.analysis.clustering.label_spreading import spread
from blog.analysis.clustering.partition import NOWHERE, Partition, has_terms
from blog.analysis.clustering.pins import Pins
from blog.analysis.sparse import Indices

# Enough to see a subject that is one post in two hundred.
SAMPLE = 2000
# Rounds of k-means on the whole blog once the sample has set the centroids.
FULL_ROUNDS = 2


def fit(vectors: csr_array, pins: Pins, k: int | None, search: Search) -> Run:
    """A fresh fit. `k` counts the author's categories too; None leaves the number to the data."""
    rng = np.random.default_rng(search.random_seed)
    posts = sample(vectors, pins, np.full(len(pins.labels), NOWHERE), rng)
    rows, held = narrowed(vectors, posts), pins[posts]
    if search.start == "pins" and held.free.any():
        k = k or growth.count(fit(rows, held, None, Search()).partition, held)
        return _from_pins(vectors, pins, k, search)
    if not held.free.any() or (k is not None and k <= pins.own):
        run = Run.through(spread(rows, held))
        found = _without_strays(run.partition, held)
    else:
        candidates = np.flatnonzero(held.free | held.seeds)
        # Some clusters will turn out to be the author's subjects, so more are sought than wanted.
        seeded = len(np.unique(held.labels[held.seeds]))
        run = discover(rows[candidates], k and min(k, 2 * (k - pins.own) + seeded), search)
        labels = _placed(run.partition.labels + pins.own, candidates, len(posts))
        found = _beside_pins(held.partition(rows, labels, run.partition.k + pins.own), held, k, rng)
    whole = pins.partition(vectors, _placed(found.labels, posts, len(pins.labels)), found.k)
    return replace(run, partition=_with_the_rest(whole, pins, posts))


def review(
    partition: Partition, pins: Pins, k: int | None, steps: int, random_seed: int
) -> Partition:
    """Moves the posts that clearly belong elsewhere, then opens or closes a category a step."""
    rng = np.random.default_rng(random_seed)
    partition = settle(partition, pins, pins.free)
    posts = sample(partition.rows, pins, partition.labels, rng)
    held = pins[posts]
    before = held.partition(narrowed(partition.rows, posts), partition.labels[posts], partition.k)
    after = before
    for _ in range(steps if held.free.any() else 0):
        if not (stepped := growth.step(after, held, k, rng)):
            break
        after = stepped
    if after is before:
        return partition
    labels = partition.labels.copy()
    labels[np.isin(labels, np.setdiff1d(before.labels, after.labels))] = NOWHERE
    labels[posts] = after.labels
    return _with_the_rest(pins.partition(partition.rows, labels, after.k), pins, posts)


def _from_pins(vectors: csr_array, pins: Pins, k: int, search: Search) -> Run:
    """Textbook k-means on every post. Each of the author's categories starts at its seeds.

    One without seeds starts at the posts that it holds.
    """
    posts = np.flatnonzero(has_terms(vectors))
    rows, placed = vectors[posts], pins[posts]
    examples = placed.seeds | ~np.isin(placed.labels, placed.labels[placed.seeds])
    starts = Partition(rows, np.where(examples, placed.labels, NOWHERE), pins.own)
    present = np.flatnonzero(starts.sizes())
    others = int(np.clip(k - pins.own, not present.size, placed.free.sum()))
    held = np.where(placed.free, NOWHERE, np.searchsorted(present, placed.labels))
    given, clusters = starts.centroids()[present], len(present) + others
    run = best_run(rows, clusters, "kmeans++", search.runs, search.random_seed, given, held)
    numbers = np.append(present, pins.own + np.arange(others))
    labels = _placed(numbers[run.partition.labels], posts, len(pins.labels))
    return replace(run, partition=pins.partition(vectors, labels, pins.own + others))


def _beside_pins(found: Partition, pins: Pins, k: int | None, rng: Generator) -> Partition:
    """Lets the author's categories take their posts from discovered clusters, and mends K."""
    if pins.own:
        same_subjects = twins(pins, found.labels)
        found = file(settle(found, pins, pins.free, 0), pins, pins.drawn_to != NOWHERE)
        for category, twin in same_subjects.items():
            if twin >= pins.own:
                found = found.moved(np.flatnonzero(found.labels == twin), category)
        pins = replace(pins, labels=np.where(pins.drawn_to == NOWHERE, pins.labels, found.labels))
        while closed := growth.close_category(found, pins):
            if not (growth.count(found, pins) > k if k else merit(closed) > merit(found)):
                break
            found = closed
    revived = np.flatnonzero(pins.revivals(found))
    if 0 < len(revived) < np.count_nonzero(found.sizes()):
        members = np.isin(found.labels, revived)
        found = file(found.moved(np.flatnonzero(members), NOWHERE), pins, members)
    found = _without_strays(found, pins)
    for _ in range(k - growth.count(found, pins) if k else 0):
        if not (opened := growth.open_category(found, pins, rng)):
            break
        found = opened
    return found


def _without_strays(partition: Partition, pins: Pins) -> Partition:
    """A cluster of one or two is left as it is: its posts have no others to be measured by."""
    large = np.append(partition.sizes() >= SMALLEST, False)[partition.labels]
    return settle(partition, pins, large & (partition.fits()[0] < partition.least_fit()), 0, 1)


def _with_the_rest(partition: Partition, pins: Pins, sampled: Indices) -> Partition:
    """Files the posts that were not in the sample."""
    rest = has_terms(partition.rows)
    rest[sampled] = False
    partition = file(partition, pins, rest & (partition.labels == NOWHERE))
    return settle(partition, pins, rest & (pins.drawn_to == NOWHERE), rounds=FULL_ROUNDS)


def _placed(labels: Indices, posts: Indices, count: int) -> Indices:
    """(count,) the `labels` at `posts`, and NOWHERE elsewhere."""
    whole = np.full(count, NOWHERE)
    whole[posts] = labels
    return whole


def sample(vectors: csr_array, pins: Pins, labels: Indices, rng: Generator) -> Indices:
    """The posts that have terms: the seeds, and up to SAMPLE each of held, filed and unfiled."""
    usable, unfiled = has_terms(vectors), labels == NOWHERE
    kinds = ~pins.free, pins.free & unfiled, pins.free & ~unfiled
    drawn = [rng.permutation(np.flatnonzero(usable & kind))[:SAMPLE] for kind in kinds]
    return np.unique(np.concatenate([*drawn, np.flatnonzero(usable & pins.seeds)]))


def narrowed(vectors: csr_array, posts: Indices) -> csr_array:
    """The rows of `posts` without the columns they do not use."""
    rows = vectors[posts]
    return rows[:, np.flatnonzero(np.bincount(rows.indices))]
