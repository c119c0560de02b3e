"""Hierarchical clustering by cosine distance, and Pearson distance as a case of it."""

import numpy as np
from numpy.typing import NDArray

from blog.analysis.clustering.partition import dense
from blog.analysis.maps.tree import Merge
from blog.analysis.sparse import Vectors

Table = NDArray[np.float64]


def centred(rows: Table) -> Table:
    """Cosine distance between these rows is Pearson distance between the given ones."""
    varied = np.ptp(rows, axis=1, keepdims=True) > 0  # a level row must not keep its rounding
    return (rows - rows.mean(axis=1, keepdims=True)) * varied


def merges(rows: "Vectors | Table") -> list[Merge]:
    """Joins the two nearest clusters until one is left. Takes two (rows, rows) tables of memory.

    A merged cluster's vector is the plain average of its children's, so its dot products are the
    averages of theirs: no vector is made, and each distance is computed once.
    """
    count = rows.shape[0]
    if count < 2:
        return []
    dots = np.array(dense(rows @ rows.T), np.float64)
    squares = dots.diagonal().copy()
    distances = _distances(dots, squares[:, None] * squares)
    np.fill_diagonal(distances, np.inf)
    places, nodes, merged = np.arange(count), list(range(count)), np.zeros(count, bool)
    nearest = distances.argmin(axis=1)
    found, sizes = [], [1] * count
    for node in range(count, 2 * count - 1):
        first = int(distances[places, nearest].argmin())
        kept, gone = sorted((first, int(nearest[first])))
        larger, smaller = sorted((nodes[kept], nodes[gone]), key=lambda child: -sizes[child])
        found.append(Merge(larger, smaller, float(distances[kept, gone])))
        sizes.append(sizes[larger] + sizes[smaller])
        nodes[kept], merged[gone] = node, True

        squares[kept] = (squares[kept] + 2 * dots[kept, gone] + squares[gone]) / 4
        dots[kept] = dots[:, kept] = (dots[kept] + dots[gone]) / 2
        fresh = np.where(merged, np.inf, _distances(dots[kept], squares[kept] * squares))
        fresh[kept] = np.inf
        distances[kept] = distances[:, kept] = fresh
        distances[gone] = distances[:, gone] = np.inf

        # A row whose nearest has changed is searched again; any other can only gain the new one.
        stale = ~merged & ((nearest == kept) | (nearest == gone) | (places == kept))
        nearest[fresh < distances[places, nearest]] = kept
        nearest[stale] = distances[stale].argmin(axis=1)
    return found


def _distances(dots: Table, squares: Table) -> Table:
    """One less the cosine. A vector of zeros is at distance 1 from everything."""
    lengths = np.sqrt(np.maximum(squares, 0))
    return np.clip(1 - np.divide(dots, lengths, np.zeros_like(dots), where=lengths > 0), 0, 2)
