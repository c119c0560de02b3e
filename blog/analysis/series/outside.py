"""Related posts from outside a series, whose parts are mostly one another's nearest."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from blog.analysis.related.model import Match, Model
from blog.analysis.related.neighbours import Neighbours
from blog.analysis.sparse import Indices

# The posts nearest to the series as a whole, which each part is then compared with.
CANDIDATES = 300


def related(model: Model, parts: Indices) -> Iterator[tuple[int, list[Match]]]:
    """As `Model.related`. The whole blog is searched once for the series, not for each part."""
    space, own = model.corpus.space, model.neighbours[parts]
    vectors = space.vectors(parts)
    (to_whole,) = space.cosines(csr_array(np.ones((1, len(parts)), np.float32)) @ vectors)
    to_whole[parts] = 0
    others = np.argsort(-to_whole, kind="stable")[:CANDIDATES]
    others = others[to_whole[others] > 0]
    if not len(others):
        return ((post_id, []) for post_id in model.corpus.ids[parts].tolist())
    cosines = (vectors @ space.vectors(others).T).toarray()
    is_further = ~np.isin(own.rows, np.concatenate([parts, others]))
    near = Neighbours.best_of(
        np.hstack([np.broadcast_to(others, cosines.shape), own.rows]),
        np.hstack([cosines, own.cosines * is_further]),
    )
    return model.related(parts, near)
