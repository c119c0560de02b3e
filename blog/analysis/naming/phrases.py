"""Where a word is used in running text, and the longer phrase that it belongs to."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from blog.analysis.text.languages import term_of

# Characters that only join or inflect words: a few Chinese ones, and hiragana.
PARTICLES = frozenset("的了和与與及或在是之将將把") | frozenset(map(chr, range(0x3041, 0x30A0)))
# A neighbour that comes with a word this often is part of its name, as "source" is of "open".
INSEPARABLE = 0.65
# Tokens in a phrase: words, or single characters in a script without spaces.
LONGEST_PHRASE = 4
# Enough uses of a word to tell how it is spelt and what part of speech it is.
USES_READ = 24
REMEMBERED_WORDS = 8192

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_TOKEN = regex.compile(
    rf"""(.*?) ( [\p{{Katakana}}ー]+ | [{_UNSPACED}] | (?i: [cg]\+\+ | [cf]\# | \.net ) (?![A-Za-z])
                | [[\p{{L}}\p{{N}}]--[{_UNSPACED}]] [[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]* )""",
    regex.VERBOSE | regex.VERSION1 | regex.DOTALL,
)
_JOINTS = frozenset({"", " ", "-", "."})


class Token(NamedTuple):
    word: str
    term: str | None  # None for a stop word or a number
    gap: str  # what stands between it and the token before


class Use(NamedTuple):
    """One occurrence of a phrase: tokens[start:end]."""

    tokens: Sequence[Token]
    start: int
    end: int

    def beside(self, side: int) -> Token | None:
        """The token before (-1) or after (1) it, unless punctuation comes between."""
        place, joint = (self.start - 1, self.start) if side < 0 else (self.end, self.end)
        inside = 0 <= place < len(self.tokens)
        return self.tokens[place] if inside and self.tokens[joint].gap in _JOINTS else None

    def widened(self, side: int) -> "Use":
        return Use(self.tokens, self.start - (side < 0), self.end + (side > 0))

    @property
    def own(self) -> Sequence[Token]:
        return self.tokens[self.start : self.end]


def is_unspaced(word: str) -> bool:
    return bool(_IS_UNSPACED.match(word))


def tokenise(text: str, language: str) -> list[Token]:
    found = _TOKEN.findall(unicodedata.normalize("NFKC", text))
    return [Token(word, _term(word, language), gap) for gap, word in found]


def concordance(texts: Iterable[Sequence[Token]]) -> dict[str, list[Use]]:
    """Every use of each term, and of each pair of characters in a script without spaces."""
    uses = defaultdict(list)
    for tokens in texts:
        before = None
        for place, (_, term, gap) in enumerate(tokens):
            if term:
                uses[term].append(Use(tokens, place, place + 1))
                if before and not gap:
                    uses[before + term].append(Use(tokens, place - 1, place + 1))
            before = term
    return dict(uses)


def uses_in(texts: Sequence[tuple[str, str]], term: str, spelling: str, language: str) -> list[Use]:
    """A few uses of a term from each text, given as written and in lower case.

    Only the words around each are tokenised.
    """
    # A stem may be spelt unlike its words: "queri" for "query", "fahrrad" for "Fahrräder".
    root = spelling.lower()[: max(len(term) - 1, min(len(term), 4))]
    each, reach = -(-USES_READ // max(len(texts), 1)), 8 if is_unspaced(term) else 32
    uses = []
    for text, lower in texts:
        place = -reach
        for _ in range(each):
            if (place := lower.find(root, place + reach)) < 0:
                break
            tokens = tokenise(text[max(place - reach, 0) : place + reach + len(root)], language)
            uses += _uses(tokens, term)
    return uses


def _uses(tokens: Sequence[Token], term: str) -> list[Use]:
    if term.isascii():
        return [Use(tokens, at, at + 1) for at, token in enumerate(tokens) if token.term == term]
    # A pair of katakana or of Korean syllables is counted as a term, but is only part of a word.
    within = [Use(tokens, at, at + 1) for at, token in enumerate(tokens) if term in token.word]
    return concordance([tokens]).get(term, within)


def completed(uses: list[Use], at_least: int) -> list[Use]:
    """The uses of the longest phrase that most of these uses, and `at_least`, are part of."""
    best, needed = uses, max(at_least, INSEPARABLE * len(uses))
    for side in (1, -1):
        uses = best
        while len(uses[0].own) < LONGEST_PHRASE:
            groups = defaultdict(list)
            for use in uses:
                token = use.beside(side)
                if token and (token.term or token.word == "of" or token.gap == "-"):
                    groups[token.term or token.word].append(use.widened(side))
            uses = max(groups.values(), key=len, default=[])
            if len(uses) < needed:
                break
            edge = uses[0].own[-1 if side > 0 else 0]
            if edge.term or edge.word.isdigit():
                best = uses
    return best


def rejoined(words: Sequence[str], together: NDArray[np.bool_]) -> list[str]:
    """The words, with overlapping pairs of characters that are always `together` made one.

    A pair that overlaps an earlier word by chance straddles two words, and is left out.
    """
    found: dict[int, str] = {}
    for place, pair in enumerate(words):
        overlapping = [
            earlier
            for earlier, word in found.items()
            if is_unspaced(pair) and len(pair) == 2 and (word[-1] == pair[0] or pair[1] == word[0])
        ]
        if not overlapping:
            found[place] = pair
        for earlier in overlapping:
            if together[earlier, place]:
                word = found[earlier]
                found[earlier] = word + pair[1] if word[-1] == pair[0] else pair[0] + word
                break
    return list(found.values())


@lru_cache(maxsize=REMEMBERED_WORDS)
def _term(word: str, language: str) -> str | None:
    if is_unspaced(word):
        return None if word in PARTICLES else word
    return term_of(word, language)
