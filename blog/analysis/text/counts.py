"""Posts as rows of counts: of words as written, of their terms, and of two-word phrases."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from blog.analysis import sparse
from blog.analysis.text.dates import without_short_dates
from blog.analysis.text.languages import language_of
from blog.analysis.text.residue import without_residue
from blog.analysis.text.vocabulary import NO_FORM, Vocabulary
from blog.analysis.text.words import LONGEST_WORD, fold, han_pairs, split_words

# Raise this when the same post would be counted differently: stored counts are then made again.
ANALYSER_VERSION = 3

# Every weight is a multiple of this, so that counts are exact in binary and small on disk.
COUNT_STEP = 0.25
# A title is the author's own summary.
TITLE_WEIGHT = 10.0
# Code is mostly the language's words rather than the post's, and it makes no phrases.
CODE_WEIGHT = 0.25
# Past this much, code is pasted data or output, which would drown the prose.
CODE_CHARACTERS = 8000
# The words of a link name what the post refers to. They count this much on top of the prose.
LINK_WEIGHT = 2.0
# A tag counts as a phrase used this often. More would only repeat the tag's own page.
TAG_WEIGHT = 5.0
# Capitals inside a word are deliberate, so "SQLite" outvotes this many of the "sqlite" in code.
INNER_CAPITALS = 3
# Words are counted about this many at a time, which bounds the memory for it at some 25 MiB.
BATCH_WORDS = 500_000
# The chunks of text remembered for each language, at about 150 bytes each.
REMEMBERED_CHUNKS = 300_000

_NUMBER = struct.Struct("i")
_BREAK = _NUMBER.pack(NO_FORM)
_OPENERS = "(\"'“‘«"
_CLOSERS = ".,;:!?)\"'”’»"


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    text: str
    code: str = ""
    lang: str | None = None
    linked: str = ""  # the words of its links, a line for each link
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tally:
    """Weighted counts, float32. `failures` says, by row, why a post could not be counted."""

    forms: csr_array  # (posts, forms)
    phrases: csr_array  # (posts, phrases)
    failures: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class TermCounts:
    """`matrix` is (posts, terms) float32. `spellings` has each term as most posts write it."""

    matrix: csr_array
    terms: list[str]
    spellings: list[str]


def count_terms(
    documents: Iterable[Document], language: str = "en", ignored: Iterable[str] = ()
) -> TermCounts:
    vocabulary = Vocabulary(language, ignored)
    forms = tally(documents, vocabulary).forms
    spellings = spell(sparse.column_sizes(forms), vocabulary)
    return TermCounts(by_term(forms, vocabulary), vocabulary.terms, spellings)


def tally(documents: Iterable[Document], vocabulary: Vocabulary) -> Tally:
    """Count the documents, adding their new words to the vocabulary."""
    failures: dict[int, str] = {}
    parts = [batch.counts(vocabulary) for batch in _batches(documents, vocabulary, failures)]
    _, forms, phrases = vocabulary.size
    return Tally(
        sparse.stack([part[0] for part in parts], forms),
        sparse.stack([part[1] for part in parts], phrases),
        failures,
    )


def by_term(forms: csr_array, vocabulary: Vocabulary) -> csr_array:
    """(posts, terms): the counts of each term's forms, added up."""
    columns = vocabulary.form_terms()[forms.indices]
    shape = forms.shape[0], len(vocabulary.terms)
    counts = csr_array((forms.data.copy(), columns, forms.indptr.copy()), shape)
    counts.sum_duplicates()
    return counts


def spell(
    uses: NDArray[np.float32], vocabulary: Vocabulary, only: NDArray[np.integer] | None = None
) -> list[str]:
    """Each term, or `only` some, in its most used form by the (forms,) `uses`. A tie goes to lower
    case.

    A pair of Chinese characters that is seldom a word is spelled "", and is never shown.
    """
    width = len(uses)
    terms = vocabulary.form_terms()[:width]
    capitals = vocabulary.capitals()[:width]
    merit = uses.astype(np.int64) * np.where(capitals == 2, 2 * INNER_CAPITALS, 2) + (capitals == 0)
    best = np.zeros(terms.max(initial=-1) + 1, np.int64)
    np.maximum.at(best, terms, merit * width + np.arange(width)[::-1])
    best = best if only is None else best[only]
    return list(map(vocabulary.forms.__getitem__, (width - 1 - best % max(width, 1)).tolist()))


def phrase_keys(first: NDArray[np.int32], second: NDArray[np.int32]) -> NDArray[np.int64]:
    """One number for each pair of terms. The keys of tags are negative."""
    return first.astype(np.int64) << 32 | second


def tag_key(name: str) -> int:
    return ~zlib.crc32(fold(name).encode())


class _Reader(dict[str, bytes]):
    """The packed form numbers of each chunk of text between spaces, in one language.

    A chunk is split, stopped and stemmed only when first met, so a post costs a look-up a word.
    Stop words and punctuation leave NO_FORM behind, which no phrase spans.
    """

    def __init__(self, vocabulary: Vocabulary, language: str) -> None:
        self.language = language
        self._pack = cache(lambda word: _NUMBER.pack(vocabulary.number_form(word, language)))
        self._pack_piece = cache(
            lambda piece: _NUMBER.pack(vocabulary.number_form(piece, language, shown=False))
        )

    def read(self, text: str) -> bytes:
        if len(self) > REMEMBERED_CHUNKS:
            self.clear()
            self._pack.cache_clear()
            self._pack_piece.cache_clear()
        return b"".join(map(self.__getitem__, text.split())) + _BREAK

    def __missing__(self, chunk: str) -> bytes:
        opened = chunk.lstrip(_OPENERS)
        bare = opened.rstrip(_CLOSERS)
        words = split_words(bare)
        runs = han_pairs(bare)
        packed = self._with_pairs(words, runs) if runs else b"".join(map(self._pack, words))
        if opened != chunk:
            packed = _BREAK + packed
        if bare != opened or not packed:
            packed += _BREAK
        if len(chunk) <= LONGEST_WORD:
            self[chunk] = packed
        return packed

    def _with_pairs(self, words: list[str], runs: list[list[str]]) -> bytes:
        """Chinese is compared best by its words and its pairs of characters together."""
        whole, paired = set(words), set(chain.from_iterable(runs))
        parts = [_BREAK if word in paired else self._pack(word) for word in words]
        for run in runs:
            parts.append(_BREAK)
            parts += [(self._pack if pair in whole else self._pack_piece)(pair) for pair in run]
        return b"".join(parts)


class _Batch:
    """Posts as one run of form numbers, field after field."""

    WEIGHTS = np.array([TITLE_WEIGHT, 1, LINK_WEIGHT, CODE_WEIGHT], np.float32)

    def __init__(self) -> None:
        self.fields: list[bytes] = []
        self.tags: list[tuple[int, int]] = []  # row, key
        self.posts = 0
        self.words = 0

    def add(self, document: Document, reader: _Reader) -> None:
        links = document.linked.replace("\n", " . ")
        title = without_short_dates(document.title, reader.language)
        texts = title, without_residue(document.text), links, document.code[:CODE_CHARACTERS]
        fields = [reader.read(text) for text in texts]
        self.tags += [(self.posts, tag_key(tag)) for tag in document.tags]
        self.fields += fields
        self.posts += 1
        self.words += sum(map(len, fields)) // _NUMBER.size

    def counts(self, vocabulary: Vocabulary) -> tuple[csr_array, csr_array]:
        run = np.frombuffer(b"".join(self.fields), np.int32)
        sizes = np.array(list(map(len, self.fields)), np.intp) // _NUMBER.size
        places = np.flatnonzero(run != NO_FORM)
        forms = run[places]
        rows, kinds = np.divmod(
            np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[places], len(self.WEIGHTS)
        )
        weights = self.WEIGHTS[kinds]

        terms = vocabulary.form_terms()[forms]
        pairs = np.flatnonzero((np.diff(places) == 1) & (weights[1:] != CODE_WEIGHT))
        tag_rows, tag_keys = np.array(self.tags, np.int64).reshape(-1, 2).T
        keys = np.concatenate([phrase_keys(terms[pairs], terms[pairs + 1]), tag_keys])
        phrases = (
            np.concatenate([weights[pairs], np.full(len(tag_rows), TAG_WEIGHT, np.float32)]),
            (np.append(rows[pairs], tag_rows.astype(np.int32)), vocabulary.number_phrases(keys)),
        )
        _, form_count, phrase_count = vocabulary.size
        return (
            csr_array((weights, (rows, forms)), (self.posts, form_count)),
            csr_array(phrases, (self.posts, phrase_count)),
        )


def _batches(
    documents: Iterable[Document], vocabulary: Vocabulary, failures: dict[int, str]
) -> Iterator[_Batch]:
    readers: dict[str, _Reader] = {}
    batch = _Batch()
    for row, document in enumerate(documents):
        try:
            language = language_of(document.text, document.lang, vocabulary.language)
            if language not in readers:
                readers[language] = _Reader(vocabulary, language)
            batch.add(document, readers[language])
        except Exception as error:  # one post must never stop the rest from being indexed
            failures[row] = f"{type(error).__name__}: {error}"
            batch.add(Document("", ""), _Reader(vocabulary, vocabulary.language))
        if batch.words >= BATCH_WORDS:
            yield batch
            batch = _Batch()
    yield batch
