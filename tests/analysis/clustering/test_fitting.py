import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from blog.analysis.clustering import fitting
from blog.analysis.clustering.choose_k import Search, adjusted_rand
from blog.analysis.clustering.fitting import review
from blog.analysis.clustering.label_spreading import spread
from blog.analysis.clustering.matching import match
from blog.analysis.clustering.nearness import nearness
from blog.analysis.clustering.partition import NOWHERE, unit
from blog.analysis.clustering.pins import Pins
from tests.subjects import vectors_of

pytestmark = pytest.mark.filterwarnings("error")


def fit(*arguments):
    return fitting.fit(*arguments).partition


def seeded(vectors, rows_by_category):
    labels = np.full(vectors.shape[0], NOWHERE)
    for category, rows in enumerate(rows_by_category):
        labels[rows] = category
    pins = Pins.of(labels, labels != NOWHERE, len(rows_by_category))
    none = np.zeros(len(labels), bool)
    for category, column in enumerate(pins.nearness.T):
        column[:] = nearness(vectors, labels == category, none, none)
    return pins


def test_a_dozen_posts_on_three_subjects_are_sorted_from_three_pinned_seeds():
    vectors, subjects = vectors_of([4, 4, 4])
    found = fit(vectors, seeded(vectors, [[0], [4], [8]]), 3, Search())
    assert found.labels.tolist() == subjects.tolist()


@pytest.mark.parametrize("sizes", [[4, 4, 4], [20, 6], [7] * 6, [30, 10, 10, 5]])
@pytest.mark.parametrize("start", ["auto", "kmeans++"])
def test_the_number_of_subjects_is_found_from_the_data(sizes, start):
    vectors, subjects = vectors_of(sizes)
    found = fit(vectors, Pins.none(len(subjects)), None, Search(start=start))
    assert adjusted_rand(found.labels, subjects) == 1


@pytest.mark.parametrize("k", [None, 4])
def test_discovered_categories_stand_beside_pinned_ones(k):
    vectors, subjects = vectors_of([8, 8, 8, 8])
    found = fit(vectors, seeded(vectors, [[8, 9, 10]]), k, Search())
    assert np.flatnonzero(found.labels == 0).tolist() == list(range(8, 16))
    assert adjusted_rand(found.labels, subjects) == 1


def test_pins_reach_posts_through_other_posts():
    words = [[0, 1], [1, 2], [2, 3], [4, 5], [5, 6], [6, 7], [8, 9]]
    vectors = csr_array(unit(np.eye(10)[words].sum(axis=1)))
    *_, found = spread(vectors, seeded(vectors, [[0], [3]]))
    assert found.labels.tolist() == [0, 0, 0, 1, 1, 1, NOWHERE]


def test_a_pin_holds_against_the_words():
    vectors, _ = vectors_of([8, 8])
    labels = fit(vectors, seeded(vectors, [[0, 1, 15], [8, 9, 10]]), 2, Search()).labels
    assert labels.tolist() == [0] * 8 + [1] * 7 + [0]


def test_a_blog_larger_than_the_sample_is_filed_and_grows_whole(monkeypatch):
    monkeypatch.setattr(fitting, "SAMPLE", 30)
    vectors, subjects = vectors_of([30, 30, 30])
    pins = Pins.none(90)
    assert adjusted_rand(fit(vectors, pins, None, Search()).labels, subjects) == 1
    lumped = pins.partition(vectors, np.minimum(subjects, 1), 2)
    assert adjusted_rand(review(lumped, pins, None, 1, 0).labels, subjects) == 1


def test_a_review_splits_one_category_a_step_and_leaves_a_good_filing_alone():
    vectors, subjects = vectors_of([8, 8, 8, 8])
    pins = Pins.none(32)
    partition = pins.partition(vectors, subjects // 2, 2)
    for count in (3, 4, 4):
        partition = review(partition, pins, None, 1, 0)
        assert len(set(partition.labels)) == count
    assert adjusted_rand(partition.labels, subjects) == 1


def test_a_few_posts_on_a_new_subject_get_a_category_on_a_large_blog():
    vectors, subjects = vectors_of([300, 300, 300, 5])
    pins = Pins.none(905)
    labels = review(pins.partition(vectors, np.minimum(subjects, 2), 3), pins, None, 1, 0).labels
    assert np.flatnonzero(labels == labels[-1]).tolist() == list(range(900, 905))


def test_a_review_joins_two_categories_on_one_subject():
    vectors, subjects = vectors_of([12, 12])
    pins = Pins.none(24)
    halved = pins.partition(vectors, np.where(np.arange(24) < 6, 2, subjects), 3)
    assert adjusted_rand(review(halved, pins, None, 1, 0).labels, subjects) == 1


def test_a_subject_filed_under_unlike_pins_gets_its_own_category():
    vectors, subjects = vectors_of([12, 12])
    pins = seeded(vectors, [[0, 1, 2]])
    swallowed = pins.partition(vectors, np.zeros(24, int), 1)
    assert review(swallowed, pins, None, 1, 0).labels.tolist() == subjects.tolist()


@given(
    st.integers(0, 10_000), st.integers(0, 14), st.integers(0, 3), st.sampled_from([None, 3, 20])
)
def test_tiny_blogs_with_twins_and_empty_posts_keep_their_pins(seed, posts, own, k):
    rng = np.random.default_rng(seed)
    kinds = unit(rng.random((4, 5)) * (rng.random((4, 5)) < 0.4))
    vectors = csr_array(kinds[rng.integers(0, 4, posts)])
    labels = np.where(rng.random(posts) < 0.3, rng.integers(NOWHERE, own, posts), NOWHERE)
    pins = Pins.of(labels, (labels != NOWHERE) & (rng.random(posts) < 0.5), own)
    found = fit(vectors, pins, k, Search(runs=2))
    for partition in found, review(found, pins, k, 1, seed):
        assert np.isfinite(partition.cosines()).all()
        assert (partition.labels == labels)[~pins.free].all()
        assert (partition.labels[pins.free & (np.diff(vectors.indptr) == 0)] == NOWHERE).all()


def test_fresh_clusters_take_the_numbers_of_the_old_ones_they_overlap():
    old = np.array([0, 0, 1, 1, 1, 1, 1, 2, 2, NOWHERE])
    new = np.array([0, 0, 3, 3, 3, 1, 1, 2, 2, NOWHERE])
    assert match(old, new, own=1, known=3).tolist() == [0, 0, 1, 1, 1, 3, 3, 2, 2, NOWHERE]
