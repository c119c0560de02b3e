from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from blog.analysis.maps.hierarchy import centred, merges
from blog.analysis.maps.tree import Merge, Tree


def naive(rows, distance):
    """Every pair again in every round."""
    clusters = {frozenset([n]): row for n, row in enumerate(rows)}
    while len(clusters) > 1:
        a, b = min(combinations(clusters, 2), key=lambda pair: distance(*map(clusters.get, pair)))
        yield a | b, pytest.approx(distance(clusters[a], clusters[b]), abs=1e-9)
        clusters[a | b] = (clusters.pop(a) + clusters.pop(b)) / 2


def cosine(a, b):
    return 1 - a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def pearson(a, b):
    return 1 - np.corrcoef(a, b)[0, 1]


def joined(rows):
    tree = Tree(range(rows.shape[0]), merges(rows))
    return [(set(tree.under(n)), m.distance) for n, m in enumerate(tree.merges, rows.shape[0])]


@pytest.mark.parametrize("seed", range(4))
def test_merges_are_those_of_the_naive_method(seed):
    rows = np.random.default_rng(seed).poisson(3, (18, 25)).astype(float)
    assert joined(rows) == joined(csr_array(rows)) == list(naive(rows, cosine))
    assert joined(centred(rows)) == list(naive(rows, pearson))


def test_a_later_merge_can_be_nearer():
    first, second = merges(np.eye(3) + 1)
    assert second.distance < first.distance


def test_a_level_row_correlates_with_nothing():
    rows = centred(np.array([[0.1, 0.1, 0.1], [1, 2, 3], [2, 4, 6], [0, 0, 0]]))
    assert [merge.distance for merge in merges(rows)] == pytest.approx([0, 1, 1])


@pytest.mark.parametrize("count", [0, 1])
def test_fewer_than_two_rows_make_no_merge(count):
    tree = Tree(range(count), merges(np.ones((count, 3))))
    assert tree.members(tree.root) == list(range(count))


TREE = Tree("abcd", [Merge(0, 2, 0.1), Merge(1, 3, 0.2), Merge(4, 5, 0.9)])


def test_a_cut_leaves_the_asked_number_of_clusters():
    cuts = [["".join(TREE.members(node)) for node in TREE.cut(k)] for k in (1, 2, 3)]
    assert cuts == [["acbd"], ["ac", "bd"], ["b", "d", "ac"]]


def test_pruning_a_leaf_lifts_its_sibling():
    assert TREE.replaced(["A", "B", None, "D"]) == Tree(
        ["A", "B", "D"], [Merge(1, 2, 0.2), Merge(0, 3, 0.9)]
    )
    assert TREE.replaced([None] * 4) == Tree([], [])
