"""The one weighting formula: log(1 + count) x idf, each row scaled to length 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Weighting:
    """The formula's parameters. The defaults are neutral: textbook TF-IDF.

    A term's weight is (log(N / df) + idf_offset) x log(1 + occurrences / df) ** burstiness, and
    zero if it is in fewer than `min_posts` posts or more than `max_share` of them.
    """

    idf_offset: float = 0.0
    burstiness: float = 0.0
    min_posts: int = 1
    max_share: float = 1.0


TEXTBOOK = Weighting()
# Related posts want sharp weights, where rare words decide.
SHARP = Weighting(min_posts=2)
# Categories want broad ones, and words that recur within a post are the topical ones. The offset
# would give weight to a signature under every post, so terms that common are dropped.
BROAD = Weighting(idf_offset=1.0, burstiness=0.7, min_posts=2, max_share=0.9)


def term_weights(counts: csr_array, weighting: Weighting = TEXTBOOK) -> NDArray[np.float32]:
    """(terms,) the factor that each column of the (posts, terms) `counts` is scaled by."""
    posts, terms = counts.shape
    df = np.bincount(counts.indices, minlength=terms)
    kept = (df >= weighting.min_posts) & (df <= weighting.max_share * posts)
    weights = np.zeros(terms, np.float32)
    weights[kept] = np.log(posts / df[kept]) + weighting.idf_offset
    if weighting.burstiness:
        occurrences = np.bincount(counts.indices, counts.data, terms)
        weights[kept] *= np.log1p(occurrences[kept] / df[kept]) ** weighting.burstiness
    return weights


def weigh(counts: csr_array, weights: NDArray[np.float32]) -> csr_array:
    """(posts, terms) float32 rows of length 1, or empty where a post has no term of any weight."""
    data = np.log1p(counts.data, dtype=np.float32)
    data *= weights[counts.indices]
    vectors = csr_array((data, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    vectors.eliminate_zeros()
    return unit_rows(vectors)


def tfidf(counts: csr_array, weighting: Weighting = TEXTBOOK) -> csr_array:
    return weigh(counts, term_weights(counts, weighting))


def unit_rows(matrix: csr_array) -> csr_array:
    """Scales each row to length 1, in place."""
    sizes = np.diff(matrix.indptr)
    filled = sizes > 0
    lengths = np.sqrt(np.add.reduceat(np.square(matrix.data), matrix.indptr[:-1][filled]))
    matrix.data /= np.repeat(lengths, sizes[filled])
    return matrix
