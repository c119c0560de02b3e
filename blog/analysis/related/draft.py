"""What the model makes of a text that is not in it, such as a draft. The model learns nothing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from blog.analysis import sparse
from blog.analysis.related.model import Match, Model
from blog.analysis.text.corpus import Corpus
from blog.analysis.text.counts import Document, phrase_keys
from blog.analysis.text.vocabulary import Vocabulary
from blog.analysis.text.weights import TUNED, damp, usage_of, weigh, weights_from

KEY_WORDS = 8


@dataclass(frozen=True)
class Reading:
    counts: csr_array  # (1, terms) in the model's columns
    vector: csr_array  # (1, terms + phrases)
    cosines: NDArray[np.float32]  # (1, posts)
    related: list[Match]
    key_words: list[str]


def read(model: Model, document: Document, day: float, own_id: int | None = None) -> Reading:
    """`own_id` names the post that this is a new version of, which is left out of the list."""
    corpus, space = model.corpus, model.corpus.space
    known = corpus.vocabulary
    text = Corpus.count([(0, day, document)], Vocabulary(known.language, known.ignored))
    terms = _term_columns(text, corpus)
    phrases = _phrase_columns(text, corpus, terms)
    # The text has every term and phrase of its own vocabulary once, so its rows are dense.
    word_counts, term_count = text.space.words.data, space.words.shape[1]

    # Words that are new to the blog match nothing, but make the text less like every post.
    usage = usage_of(text.space.words)
    weights = weights_from(len(corpus.ids) + 1, usage, TUNED)
    weights[terms >= 0] = space.word_weights[terms[terms >= 0]]
    strengths = damp(word_counts) * weights
    columns = np.concatenate([terms, np.where(phrases >= 0, phrases + term_count, -1)])
    counts = _row(np.append(word_counts, text.space.phrases.data), columns, len(space.weights))
    vector = weigh(counts, space.weights)
    familiar = np.linalg.norm(damp(counts.data) * space.weights[counts.indices])
    vector.data *= familiar / (np.hypot(familiar, np.linalg.norm(strengths[terms < 0])) or 1)

    cosines = space.cosines(vector)
    cosines[:, corpus.ids == own_id] = 0
    words = _row(word_counts, terms, term_count)
    strengths *= text.readable
    strongest = np.argsort(-strengths, kind="stable")[:KEY_WORDS]
    key_words = [text.spellings[term] for term in strongest if strengths[term] > 0]
    return Reading(words, vector, cosines, model.related_to(cosines, words, day), key_words)


def _term_columns(text: Corpus, corpus: Corpus) -> NDArray[np.int32]:
    """The column of each of the text's terms, or -1 where no visible post has it."""
    numbers = corpus.vocabulary.term_numbers
    columns = np.array([numbers.get(term, -1) for term in text.vocabulary.terms], np.int32)
    columns[columns >= len(corpus.terms_in_use)] = -1
    return np.where(np.append(corpus.terms_in_use, False)[columns], columns, np.int32(-1))


def _phrase_columns(text: Corpus, corpus: Corpus, terms: NDArray[np.int32]) -> NDArray[np.int32]:
    keys = text.vocabulary.page().phrase_keys
    pairs = keys >= 0
    first, second = terms[keys[pairs] >> 32], terms[keys[pairs].astype(np.int32)]
    keys[pairs] = phrase_keys(first, second)
    columns = corpus.vocabulary.find_phrases(keys)
    columns[np.flatnonzero(pairs)[(first < 0) | (second < 0)]] = -1
    columns[columns >= corpus.space.phrases.shape[1]] = -1
    return columns


def _row(counts: NDArray[np.float32], columns: NDArray[np.int32], width: int) -> csr_array:
    known = columns >= 0
    row = sparse.from_rows(counts[known], columns[known], np.array([known.sum()]), width)
    row.sort_indices()
    return row
