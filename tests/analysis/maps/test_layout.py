import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist

from blog.analysis.clustering.partition import NOWHERE, unit
from blog.analysis.maps import colours, layout
from tests.subjects import vectors_of


def nearest(places):
    return cdist(places, places).argsort(axis=1)[:, 1]


# Without categories there are no borders, so posts at a subject's edge touch the next one.
@pytest.mark.parametrize(("filed", "beside_their_own"), [(True, 0.95), (False, 0.8)])
def test_subjects_form_regions_and_no_dot_covers_another(filed, beside_their_own):
    vectors, subjects = vectors_of([40, 25, 25, 10])
    places = layout.lay_out(vectors, subjects if filed else np.full(100, NOWHERE))
    assert (subjects[nearest(places)] == subjects).mean() > beside_their_own
    assert pdist(places).min() > 0.5 * colours.spacing(100)


def test_neighbours_within_one_category_stay_near_each_other():
    along = np.arange(120)
    places = layout.lay_out(unit(np.exp(-((along[:, None] - along) ** 2) / 20)), along * 0)
    steps = np.linalg.norm(np.diff(places, axis=0), axis=1)
    assert steps.mean() < pdist(places).mean() / 3


def test_laying_out_again_keeps_regions_where_they_were():
    vectors, subjects = vectors_of([20] * 6)
    mirrored = 1 - layout.lay_out(vectors, subjects)
    again = layout.lay_out(vectors, subjects, mirrored)
    assert np.linalg.norm(again - mirrored, axis=1).mean() < 0.15


def test_an_added_post_lands_in_its_region_and_moves_no_other():
    vectors, subjects = vectors_of([20, 20, 20])
    before = np.vstack([layout.lay_out(vectors[:-1], subjects[:-1]), [np.nan, np.nan]])
    after = layout.extend(vectors, subjects, before)
    assert (after[:-1] == before[:-1]).all()
    assert subjects[nearest(after)[-1]] == subjects[-1]
    assert cdist(after[-1:], after[:-1]).min() > 0.5 * colours.spacing(60)


@pytest.mark.parametrize("posts", [1, 2, 3, 4, 13])
@pytest.mark.parametrize("terms", [0, 1])
def test_posts_with_no_words_or_the_same_words_get_places_of_their_own(posts, terms):
    places = layout.lay_out(csr_array(np.ones((posts, terms), np.float32)), np.zeros(posts, int))
    assert ((places > 0) & (places < 1)).all()
    assert (pdist(places) > 0.03).all()


def test_thirty_regions_get_thirty_colours_and_keep_them():
    centres = {n: (n % 6 / 6, n // 6 / 5) for n in range(30)}
    tints = colours.assign(centres, {})
    assert len(set(tints.values())) == 30
    assert all((tints[n] - tints[n + 6]) % colours.HUES for n in range(24))
    assert colours.assign({30: (0.5, 0.5)} | centres, tints).items() > tints.items()
