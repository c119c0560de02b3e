"""Recognising a blog's old categories in a fresh fit, so that they keep their names."""

import numpy as np

from blog.analysis.clustering.choose_k import overlaps
from blog.analysis.clustering.partition import NOWHERE
from blog.analysis.sparse import Indices

# Two groups that share less of their posts than this are different subjects.
LEAST_OVERLAP = 0.15


def match(old: Indices, new: Indices, own: int, known: int) -> Indices:
    """The `new` labels renumbered: a cluster takes the number of the old one it is most like.

    Labels below `own` mean the same in both. Clusters like no old one get numbers from `known` up.
    """
    table = overlaps(old + 1, new + 1)
    union = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    likeness = (table / np.maximum(union, 1))[1:, 1:]
    likeness[:own] = likeness[:, :own] = 0
    numbers = np.arange(likeness.shape[1])
    unmatched = numbers >= own
    while likeness.max(initial=0) >= LEAST_OVERLAP:
        was, now = np.unravel_index(likeness.argmax(), likeness.shape)
        numbers[now], unmatched[now] = was, False
        likeness[was] = likeness[:, now] = 0
    numbers[unmatched] = known + np.arange(np.count_nonzero(unmatched))
    return np.append(numbers, NOWHERE)[new]


def heir(old: Indices, new: Indices, cluster: int) -> int:
    """Where most of an old cluster's posts went, or NOWHERE."""
    went = new[(old == cluster) & (new != NOWHERE)]
    return int(np.bincount(went).argmax()) if went.size else NOWHERE
