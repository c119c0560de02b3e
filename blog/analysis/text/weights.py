"""The one weighting formula: log(1 + count) x idf, each row scaled to length 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from blog.analysis import sparse
from blog.analysis.text.counts import TITLE_WEIGHT

# Added to df in the share of titles, so that one title alone says little.
FOCUS_PRIOR = 5
# Among two or three posts, the words of a common subject are in all of them, as a signature would
# be. So such a blog is weighed as if it had this many posts.
FEWEST_POSTS = 4


@dataclass(frozen=True)
class Weighting:
    """The factors of a term's weight. The defaults are neutral, and give textbook TF-IDF.

    log(N / df) ** idf_power
    x log(1 + occurrences / df) ** burstiness: words that recur within a post are topical
    x (1 + prominence x log(1 + posts that have it in the title, or as often))
    x (1 + focus x those posts' share of df): the same sign, but it does not grow with the blog
    x `rare_factor` if it is in fewer than `min_posts` posts
    x 0 if it is in more than `max_share` of them, like a signature under every post
    """

    idf_power: float = 1.0
    burstiness: float = 0.0
    prominence: float = 0.0
    focus: float = 0.0
    min_posts: int = 1
    rare_factor: float = 0.0
    max_share: float = 1.0
    fewest_posts: int = 0  # N is taken to be at least this


TEXTBOOK = Weighting()
# Related posts want sharp weights, where rare words decide. A word that no other post has still
# counts a little, so that a post on a subject of its own does not match others on a stray word.
SHARP = Weighting(
    idf_power=0.75,
    burstiness=0.5,
    focus=1.0,
    min_posts=2,
    rare_factor=0.5,
    max_share=0.9,
    fewest_posts=FEWEST_POSTS,
)
# Most phrases are chance meetings of two words, so those found in one post only count for nothing.
PHRASES = Weighting(idf_power=0.75, burstiness=0.5, min_posts=2, max_share=0.9)
# Categories want broad weights.
BROAD = Weighting(idf_power=0.5, burstiness=0.7, prominence=0.3, min_posts=2, max_share=0.9)


def term_weights(counts: csr_array, weighting: Weighting = TEXTBOOK) -> NDArray[np.float32]:
    """(terms,) the factor that each column of the (posts, terms) `counts` is scaled by."""
    titles = bool(weighting.prominence or weighting.focus)
    return weights_from(counts.shape[0], usage_of(counts, titles=titles), weighting)


def usage_of(counts: csr_array, *, titles: bool = True) -> NDArray[np.float32]:
    """(3, terms) the posts that have each term, its occurrences, and the posts titled with it."""
    usage = np.zeros((3, counts.shape[1]), np.float32)
    usage[0], usage[1] = sparse.column_sizes(counts), sparse.column_sums(counts, counts.data)
    if titles:
        usage[2] = sparse.column_sums(counts, (counts.data >= TITLE_WEIGHT).astype(np.float32))
    return usage


def weights_from(
    posts: int, usage: NDArray[np.float32], weighting: Weighting
) -> NDArray[np.float32]:
    """(terms,) the weights of terms with this `usage_of` among so many posts."""
    df, occurrences, titled = usage
    posts = max(posts, weighting.fewest_posts)
    fewest = 1 if weighting.rare_factor else weighting.min_posts
    kept = np.flatnonzero((df >= fewest) & (df <= weighting.max_share * posts))
    weights = np.zeros(len(df), np.float32)
    weights[kept] = (
        np.log(posts / df[kept]) ** weighting.idf_power
        * np.log1p(occurrences[kept] / df[kept]) ** weighting.burstiness
        * np.where(df[kept] < weighting.min_posts, weighting.rare_factor, 1)
    )
    if weighting.prominence or weighting.focus:
        weights *= 1 + weighting.prominence * np.log1p(titled)
        weights *= 1 + weighting.focus * titled / (df + FOCUS_PRIOR)
    return weights


def damp(counts: NDArray[np.float32]) -> NDArray[np.float32]:
    """log(1 + count). numpy's log1p is several times slower, and counts are never tiny."""
    damped: NDArray[np.float32] = np.add(counts, 1, dtype=np.float32)
    return np.log(damped, out=damped)


def weigh(counts: csr_array, weights: NDArray[np.float32]) -> csr_array:
    """(posts, terms) float32 rows of length 1, or empty where a post has no term of any weight."""
    data = damp(counts.data)
    data *= weights[counts.indices]
    vectors = csr_array((data, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    vectors.eliminate_zeros()
    return unit_rows(vectors)


def tfidf(counts: csr_array, weighting: Weighting = TEXTBOOK) -> csr_array:
    return weigh(counts, term_weights(counts, weighting))


def unit_rows(matrix: csr_array) -> csr_array:
    """Scales each row to length 1, in place."""
    lengths = np.sqrt(sparse.row_sums(sparse.with_data(matrix, np.square(matrix.data))))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix
