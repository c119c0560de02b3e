"""What a reader types in a search box, as terms that the full-text index understands."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import regex

from blog.analysis.text.languages import stem_of, stop_words
from blog.analysis.text.words import search_text

# Longer queries are cut: each further word costs a pass over the index, and adds little.
MAX_CHARACTERS = 200
MAX_WORDS = 12
# Words such as "the" are in nearly every post, which makes them the slowest to look for.
MAX_COMMON_WORDS = 3
LONGEST_COMMON_PHRASE = 6  # enough for "to be or not to be"
# Some languages' stop lists hold words that a reader may well mean, such as the Russian for "book".
LONGEST_COMMON_WORD = 4
# A shorter beginning stands for too many words to be quick or useful.
SHORTEST_BEGINNING = 3
SHORTEST_STEM = 4

_CHUNK = re.compile(r'["“”„«»]([^"“”„«»]+)["“”„«»]|(\S+)')
_LONE_CHARACTER = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_LAST_OF_RUN = regex.compile(r"[\p{Han}\p{Hangul}](?![\p{Han}\p{Hangul}])")
# From singular to plural, and back. The stemmer then weeds out the likes of "new" for "news".
_PLURALS = [
    (re.compile(ending + "$"), other)
    for ending, other in (
        *(("(?<!s)", "s"), ("(?<=[osxzh])", "es"), ("y", "ies")),
        *(("s", ""), ("(?<=[osxzh])es", ""), ("ies", "y")),
    )
]


@dataclass(frozen=True, slots=True)
class Term:
    """Something that a post must contain, in any one of its forms."""

    forms: tuple[str, ...]  # each is one or more indexed words, with spaces between
    open_ended: bool = False  # also matches the words that begin so

    @property
    def expression(self) -> str:
        """The term as an FTS5 query. Indexed words hold no quotation mark to escape."""
        star = "*" if self.open_ended else ""
        return "(" + " OR ".join(f'"{form}"{star}' for form in self.forms) + ")"


@dataclass(frozen=True, slots=True)
class Query:
    terms: tuple[Term, ...]
    any_term: bool = False
    only_common: bool = False  # nothing but words such as "the"

    @property
    def expression(self) -> str:
        return (" OR " if self.any_term else " AND ").join(term.expression for term in self.terms)


class _Chunk(NamedTuple):
    """A typed word or a quoted phrase, as the index spells it: "e-mail" is "e mail"."""

    words: str
    quoted: bool


def indexed_text(text: str) -> str:
    """What the index holds for `text`.

    Chinese is indexed in pairs of characters. The last of a run begins no pair, so it is added.
    """
    last = () if text.isascii() else dict.fromkeys(_LAST_OF_RUN.findall(text))
    return " ".join([search_text(text), *last])


def parse(typed: str, language: str = "en", *, prefix: bool = False) -> Query:
    """A query for posts with all of these words. Those in quotation marks must stand together.

    Common words are left out when there are others. With `prefix`, the last may be unfinished.
    """
    language = language.partition("-")[0]
    chunks = _chunks(typed)
    telling = [chunk for chunk in chunks if _is_telling(chunk.words, language)]
    common = [chunk for chunk in chunks if chunk not in telling and (chunk.quoted or not telling)]
    terms = [
        Term((words,)) if quoted else _term(words, language)
        for words, quoted in (*_first_few(common), *telling)
    ]
    if prefix and telling and len(telling[-1].words) >= SHORTEST_BEGINNING:
        terms[-1] = Term((telling[-1].words,), open_ended=True)
    elif prefix and len(telling) > 1 and telling[-1].words.isascii():
        terms.pop()  # too little of it has been typed to tell
    return Query(tuple(dict.fromkeys(terms)), only_common=not telling)


def parse_loosely(typed: str, language: str = "en") -> Query:
    """A query for posts with any of the words that say something of a subject."""
    words = dict.fromkeys(word for words, _ in _chunks(typed) for word in words.split())
    language = language.partition("-")[0]
    terms = (_term(word, language) for word in words if stem_of(word, language))
    return Query(tuple(terms), any_term=True)


def _chunks(typed: str) -> list[_Chunk]:
    found, room = [], MAX_WORDS
    for phrase, word in _CHUNK.findall(typed[:MAX_CHARACTERS]):
        if words := search_text(phrase or word).split()[:room]:
            found.append(_Chunk(" ".join(words), bool(phrase)))
            room -= len(words)
    return found


def _first_few(common: list[_Chunk]) -> list[_Chunk]:
    """Keep the first chunk, and later ones while they fit in MAX_COMMON_WORDS."""
    totals = accumulate(len(chunk.words.split()) for chunk in common)
    kept = common[: max(1, sum(total <= MAX_COMMON_WORDS for total in totals))]
    return [
        _Chunk(" ".join(words.split()[:LONGEST_COMMON_PHRASE]), quoted) for words, quoted in kept
    ]


def _is_telling(words: str, language: str) -> bool:
    """Whether it is worth searching for: not "the", but a number or the d of "vitamin d"."""
    first, *rest = words.split()
    return any(
        len(word) > LONGEST_COMMON_WORD or word not in stop_words(language)
        for word in (first, *(word for word in rest if len(word) > 1))
    )


def _term(words: str, language: str) -> Term:
    """The search term for a chunk, with its other word forms, as the index is not stemmed."""
    if _LONE_CHARACTER.fullmatch(words):
        return Term((words,), open_ended=True)
    stem = stem_of(words, language) if words.isalpha() else None
    if not stem:
        return Term((words,))
    if language != "en" and len(stem) >= SHORTEST_STEM and words.startswith(stem):
        return Term((stem,), open_ended=True)
    guesses = (ending.sub(other, words) for ending, other in _PLURALS if ending.search(words))
    return Term((words, *(guess for guess in guesses if stem_of(guess, language) == stem)))
