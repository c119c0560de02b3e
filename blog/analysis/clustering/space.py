"""Posts as the vectors that are clustered: their words, and the general subjects those suggest."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from blog.analysis import sparse
from blog.analysis.sparse import Floats, Indices
from blog.analysis.text.weights import SHARED_ONLY, subject_evidence, term_weights, unit_rows, weigh

# A centroid is dense, so only this many of the commonest terms are kept.
MAX_TERMS = 50_000
# Subjects bring together posts that say one thing in different words, such as on cod and on
# salmon. They weigh this much beside the words, and fainter evidence than this is left out.
SUBJECT_WEIGHT = 0.55
FAINT = 0.1
BLOCK_ROWS = 4096


@dataclass(frozen=True)
class CategorySpace:
    """A vector has a column for each of `columns` of the blog's counts, then for each subject."""

    columns: Indices
    weights: Floats
    cues: csr_array  # (columns, subjects)

    @classmethod
    def of(cls, counts: csr_array, cues: csr_array) -> Self:
        """`cues` is (terms, subjects): how strongly each term suggests each subject."""
        weights = term_weights(counts, SHARED_ONLY)
        columns = np.flatnonzero(weights)
        if len(columns) > MAX_TERMS:
            posts = np.bincount(counts.indices, minlength=len(weights))[columns]
            columns = np.sort(columns[np.argsort(-posts, kind="stable")[:MAX_TERMS]])
        return cls(columns, weights[columns], cues[columns])

    def words(self, counts: csr_array) -> csr_array:
        """The vectors without their subjects."""
        return weigh(counts[:, self.columns], self.weights)

    def vectors(self, counts: csr_array) -> csr_array:
        def block(part: slice) -> csr_array:
            words = self.words(counts[part])
            subjects = subject_evidence(words, self.cues)
            subjects[subjects < FAINT] = 0
            return unit_rows(hstack([words, csr_array(SUBJECT_WEIGHT * subjects)], format="csr"))

        blocks = list(sparse.in_blocks(block, counts.shape[0], BLOCK_ROWS))
        return sparse.stack(blocks, sum(self.cues.shape))
