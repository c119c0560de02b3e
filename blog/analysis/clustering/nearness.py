"""Which posts are unusually near a category's seeds.

The score adds up evidence in standard deviations. Its weights come from a logistic regression on
small and broad subjects of real blogs.
"""

import numpy as np
from scipy.sparse import csr_array

from blog.analysis.clustering.partition import TINY
from blog.analysis.sparse import Floats, Mask
from blog.analysis.text.counts import TITLE_WEIGHT

# Having the words of the category's name is worth this much. Lacking them costs this share of it,
# as far as the seeds have them.
NAME_WORTH = 4
NAMELESS_COST = 0.7
# Near posts show what else the subject is about. Those without its name count for this little.
NAMELESS_VOTE = 0.02
# The more posts, the more of them are near by chance: the bar is log(posts / this) times the
# slope. Past the largest blogs that it was measured on, it rises no further.
CHANCE_POSTS = 18
CHANCE_SLOPE = 1.6
MEASURED_POSTS = 1000
# Seeds that are very like each other mean a narrow subject, and raise the bar by this share.
NARROWNESS = 1 / 3
# Being nearer the refused posts than the seeds counts against a post this many times over.
REFUSAL_WORTH = 2
# The bar falls by this times the logarithm of the yeses over the noes.
ANSWERS_WORTH = 0.5


def nearness(vectors: csr_array, seeds: Mask, refused: Mask, named: Floats) -> Floats:
    """(posts,) above zero for the posts that should follow the seeds, of which there must be some.

    `named` says, from 0 to 1, how strongly each post has the words of the category's name.
    """
    others = ~seeds
    everyday = _root_cosines(vectors, np.ones_like(seeds))

    def toward(weights: Floats | Mask) -> Floats:
        """How much nearer each post is to these posts than to posts at large."""
        excess = _root_cosines(vectors, weights) - everyday
        among = excess[others] if others.any() else excess
        return np.asarray((excess - among.mean()) / (among.std() + TINY), np.float32)

    direct = toward(seeds)
    score = direct + toward(np.maximum(direct, 0) * others * (named + NAMELESS_VOTE))
    rarity = 1 - np.mean(named > 0)
    score += NAME_WORTH * rarity * (named - NAMELESS_COST * named[seeds].mean())
    if refused.any():
        score -= REFUSAL_WORTH * np.maximum(toward(refused) - direct, 0)
    # One seed has no other to be like, and is taken to be as narrow as the usual few.
    alike = direct[seeds].mean() if seeds.sum() > 1 else 1 / NARROWNESS
    bar = CHANCE_SLOPE * np.log(min(len(seeds), MEASURED_POSTS) / CHANCE_POSTS) + NARROWNESS * alike
    bar -= ANSWERS_WORTH * np.log((seeds.sum() + 1) / (refused.sum() + 1))
    score -= bar
    # However few posts there are to compare, one with no sign of the subject does not follow.
    unrelated = (_root_cosines(vectors, seeds) <= everyday) & (named == 0)
    score[unrelated] = np.minimum(score[unrelated], -TINY)
    return np.where(refused, -np.inf, score).astype(np.float32)


def name_strength(counts: csr_array, weights: Floats, seeds: Mask) -> Floats:
    """(posts,) how strongly each post has a name, from 0 to 1, which is as if in its title.

    `counts` has a column for each term that speaks for the name. Those of weight 1 are the name's
    own. The others suggest its subject, and stand in for it as far as the seeds lack it.
    """
    found = np.minimum(np.log1p(counts.toarray()) / np.float32(np.log1p(TITLE_WEIGHT)), 1)
    own = weights == 1
    hints = found @ (weights * ~own)
    hints -= np.median(hints)
    named = found @ own / max(own.sum(), 1)
    return np.maximum(named, hints / (hints.max() + TINY) * np.mean(named[seeds] == 0))


def _root_cosines(vectors: csr_array, weights: Floats | Mask) -> Floats:
    """(posts,) the root of each post's weighted mean cosine to the other posts."""
    weights = weights.astype(np.float32) * (np.diff(vectors.indptr) > 0)
    dots = vectors @ (weights @ vectors) - weights
    return np.sqrt(np.maximum(dots, 0) / np.maximum(weights.sum() - weights, TINY))
