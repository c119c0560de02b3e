"""Posts as rows of term counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from blog.analysis.languages import language_of, term_of
from blog.analysis.words import split_words

# A title is the author's own summary; code is mostly the language's words rather than the post's.
TITLE_WEIGHT = 10.0
CODE_WEIGHT = 0.3


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    text: str
    code: str = ""
    lang: str | None = None


@dataclass(frozen=True)
class TermCounts:
    """`matrix` is (posts, terms) float32. `spellings` has each term as it is most often written."""

    matrix: csr_array
    terms: list[str]
    spellings: list[str]


def count_terms(
    documents: Iterable[Document], language: str = "en", ignored: Iterable[str] = ()
) -> TermCounts:
    chunks: dict[str, defaultdict[str, int]] = {}
    numbers = count()
    ids: list[int] = []
    weights, lengths, ends = [], [], [0]
    for document in documents:
        lang = language_of(document.text, document.lang, language)
        number = chunks.setdefault(lang, defaultdict(numbers.__next__)).__getitem__
        fields = (document.title, TITLE_WEIGHT), (document.text, 1), (document.code, CODE_WEIGHT)
        for text, weight in fields:
            found = text.split()
            ids += map(number, found)
            weights.append(weight)
            lengths.append(len(found))
        ends.append(len(ids))
    size = next(numbers)
    raw = csr_array((np.repeat(np.float32(weights), lengths), ids, ends), (len(ends) - 1, size))
    totals = np.bincount(raw.indices, minlength=size).tolist()
    columns: dict[str, int] = {}
    written: defaultdict[int, Counter[str]] = defaultdict(Counter)
    rows, cols = [], []
    for lang, known in chunks.items():
        skip = {None, *(term_of(word, lang) for word in split_words(" ".join(ignored)))}
        for chunk, row in known.items():
            for word in split_words(chunk):
                if (term := term_of(word, lang)) not in skip:
                    column = columns.setdefault(term, len(columns))
                    written[column][word] += totals[row]
                    rows.append(row)
                    cols.append(column)
    matrix = raw @ csr_array((np.ones(len(rows), np.float32), (rows, cols)), (size, len(columns)))
    matrix.sort_indices()
    return TermCounts(matrix, list(columns), [max(c, key=c.get) for c in written.values()])
