import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from blog.analysis.clustering.choose_k import Search, adjusted_rand
from blog.analysis.clustering.fitting import fit
from blog.analysis.clustering.kmeans import best_run, kmeans, refine, start_centroids
from blog.analysis.clustering.partition import NOWHERE, Partition, unit
from blog.analysis.clustering.pins import Pins
from blog.analysis.clustering.svd import reduced
from tests.subjects import vectors_of

SEEDS = st.integers(0, 10_000)


def scattered(seed, posts=40, terms=12):
    rng = np.random.default_rng(seed)
    return unit(rng.random((posts, terms)) ** 4), rng


def naive_kmeans(rows, centroids, held=None):
    labels = None
    while True:
        found = [max(range(len(centroids)), key=lambda c: row @ centroids[c]) for row in rows]
        found = [(held or {}).get(row, label) for row, label in enumerate(found)]
        if found == labels:
            return labels
        labels = found
        centroids = unit(
            np.array([rows[np.equal(labels, c)].mean(0) for c in range(len(centroids))])
        )


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_a_naive_version(seed, form):
    rows, _ = scattered(seed)
    run = kmeans(form(rows), rows[:4])
    assert run.partition.labels.tolist() == naive_kmeans(rows, rows[:4])


@pytest.mark.parametrize("seed", range(5))
def test_a_fit_from_pins_agrees_with_a_naive_version(seed):
    rows, _ = scattered(seed)
    labels = np.full(len(rows), NOWHERE)
    labels[:7] = 0, 0, 1, 2, 2, 2, 0
    seeds = np.arange(len(rows)) < 6
    starts = unit(np.array([rows[seeds & (labels == c)].mean(axis=0) for c in range(3)]))
    run = fit(csr_array(rows), Pins.of(labels, seeds, 3), 3, Search(start="pins"))
    assert run.partition.labels.tolist() == naive_kmeans(rows, starts, dict(enumerate(labels[:7])))


@pytest.mark.parametrize("k", [4, None])
def test_kmeans_plus_plus_picks_the_starts_that_the_pins_leave_open(k):
    vectors, subjects = vectors_of([8, 8, 8, 8])
    labels = np.where(np.arange(32) == 20, 0, NOWHERE)
    found = fit(vectors, Pins.of(labels, labels == 0, 1), k, Search(start="pins")).partition
    assert adjusted_rand(found.labels, subjects) == 1
    assert set(found.labels[16:24]) == {0}


def test_grouping_and_heterogeneity_agree_with_scikit_learn():
    vectors, _ = vectors_of([10, 10, 10])
    start = vectors[[0, 10, 20]].toarray()
    theirs = KMeans(3, init=start, n_init=1).fit(vectors.toarray())
    ours = kmeans(vectors, start)
    assert ours.partition.labels.tolist() == theirs.labels_.tolist()
    assert ours.heterogeneity[-1] == pytest.approx(theirs.inertia_, rel=1e-4)


@given(SEEDS, st.integers(1, 12), st.sampled_from(["random", "kmeans++"]))
def test_the_objective_never_gets_worse_and_no_cluster_is_empty(seed, k, start):
    rows, rng = scattered(seed)
    run = kmeans(rows, start_centroids(rows, k, start, rng))
    *_, refined = refine(run.partition, rng)
    assert (np.diff([*run.objective, refined.objective()]) > -1e-4).all()
    assert run.partition.sizes().all()
    assert refined.sizes().all()


def test_an_empty_cluster_is_seeded_again():
    vectors, subjects = vectors_of([4, 4, 4])
    twins = vectors[[0, 0, 4]].toarray()
    assert adjusted_rand(kmeans(vectors, twins).partition.labels, subjects) == 1


def test_it_stops_at_the_iteration_limit():
    rows, _ = scattered(0, posts=200)
    assert len(kmeans(rows, rows[:5]).heterogeneity) > 2
    assert len(kmeans(rows, rows[:5], max_iterations=2).heterogeneity) == 2


@pytest.mark.parametrize("start", ["random", "kmeans++"])
def test_a_dozen_posts_on_three_subjects_are_sorted_from_random_starts(start):
    vectors, subjects = vectors_of([4, 4, 4])
    assert adjusted_rand(best_run(vectors, 3, start).partition.labels, subjects) == 1


def test_the_seed_decides_the_result_and_more_runs_are_no_worse():
    rows, _ = scattered(1, posts=100)
    first, again, other = (best_run(rows, 8, runs=1, random_seed=seed) for seed in (1, 1, 2))
    assert first.objective == again.objective != other.objective
    assert best_run(rows, 8, runs=9, random_seed=2).objective[-1] > other.objective[-1]


def test_refining_frees_posts_held_only_by_their_own_weight():
    subjects = np.repeat([0, 1], 4)
    rows = unit(np.hstack([np.eye(8), 0.4 * np.eye(2)[subjects]]))
    mixed = Partition(rows, np.array([0, 0, 0, 1, 1, 1, 1, 0]), 2)
    assert adjusted_rand(kmeans(rows, mixed.centroids()).partition.labels, subjects) < 0.2
    *_, refined = refine(mixed, np.random.default_rng(0))
    assert adjusted_rand(refined.labels, subjects) == 1


@given(SEEDS, st.sampled_from([np.asarray, csr_array]))
def test_cosines_after_moves_leave_each_post_out_of_its_own_centroid(seed, form):
    rows, rng = scattered(seed, posts=12)
    weights = rng.choice(np.float32([1, 5]), 12)
    before = Partition(form(rows), rng.integers(NOWHERE, 3, 12), 3, weights)
    after = before.moved(np.arange(6), rng.integers(NOWHERE, 4, 6))
    for post, cosines in enumerate(after.cosines()):
        others = (after.labels == np.arange(after.k)[:, None]) & (np.arange(12) != post)
        assert cosines == pytest.approx(unit(others * weights @ rows) @ rows[post], abs=1e-3)


def test_the_small_space_has_the_largest_singular_values():
    rows, rng = scattered(0, posts=60, terms=50)
    lengths = np.linalg.norm(reduced(csr_array(rows), 5, rng), axis=0)
    assert lengths == pytest.approx(np.linalg.svd(rows, compute_uv=False)[:5], rel=1e-2)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=30))
def test_adjusted_rand_agrees_with_scikit_learn(pairs):
    first, second = np.array(pairs).T
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))
