"""How a word is used in running text: the phrase it belongs to, its spelling, if it is a noun."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

import regex

# Chinese and Japanese characters that only join words. Nothing shown to a reader includes one.
PARTICLES = frozenset("的了和与與及或在是之のはをにがでともへやな")
# A neighbour that comes with a word this often is part of its name, as "source" is of "open".
INSEPARABLE = 0.65
# Tokens in a phrase: words, or single characters in a script without spaces.
LONGEST_PHRASE = 4

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_TOKEN = regex.compile(
    rf"""(.*?) ( [{_UNSPACED}] | (?i: [cg]\+\+ | [cf]\# | \.net ) (?![A-Za-z])
                | [[\p{{L}}\p{{N}}]--[{_UNSPACED}]] [[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]* )""",
    regex.VERBOSE | regex.VERSION1 | regex.DOTALL,
)
_JOINTS = frozenset({"", " ", "-", "."})
# English words that come before a verb, and after one.
_BEFORE_VERBS = frozenset("to i we you they can will should would could must not t ll be".split())
_AFTER_VERBS = frozenset("the a an it them your my our their this these up out".split())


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


Concordance: TypeAlias = dict[str, list[Use]]


def is_unspaced(word: str) -> bool:
    return bool(_IS_UNSPACED.match(word))


def tokenise(text: str, term_of: Callable[[str], str | None]) -> list[Token]:
    found = _TOKEN.findall(unicodedata.normalize("NFKC", text))
    return [Token(word, term_of(word), gap) for gap, word in found]


def concordance(texts: Iterable[Sequence[Token]]) -> Concordance:
    """Every use of each term, and of each pair of characters in a script without spaces."""
    uses = defaultdict(list)
    for tokens in texts:
        for place, (word, term, gap) in enumerate(tokens):
            if term:
                uses[term].append(Use(tokens, place, place + 1))
                if place and not gap and len(word) == 1 and (before := tokens[place - 1].term):
                    uses[before + term].append(Use(tokens, place - 1, place + 1))
    return dict(uses)


def completed(uses: list[Use], may_join: Callable[[Token], bool]) -> list[Use]:
    """The uses of the longest phrase that most of these uses are part of."""
    best, needed = uses, max(2, INSEPARABLE * len(uses))
    for side in (1, -1):
        uses = best
        while len(uses[0].own) < LONGEST_PHRASE:
            groups = defaultdict(list)
            for use in uses:
                if (token := use.beside(side)) and may_join(token):
                    groups[token.term or token.word.lower()].append(use.widened(side))
            uses = max(groups.values(), key=len, default=[])
            if len(uses) < needed:
                break
            edge = uses[0].own[-1 if side > 0 else 0]
            if edge.term or (side > 0 and edge.word.isdigit()):
                best = uses
    return best


def noun_share(uses: Sequence[Use]) -> float:
    """The share of uses in English that look like a name, or like the end of a noun phrase."""

    def nominal(use: Use) -> bool:
        before, after, word = use.beside(-1), use.beside(1), use.own[-1].word
        if before and not word.islower():
            return True
        if word.endswith(("ed", "ly")) and not word.endswith(("eed", "ily")):
            return False
        if before and before.word.lower() in _BEFORE_VERBS:
            return False
        return not after or (after.term is None and after.word not in _AFTER_VERBS)

    return sum(map(nominal, uses)) / max(len(uses), 1)


def spellings(uses: Iterable[Use]) -> Counter[str]:
    """How the phrase is written. A capital that opens a sentence counts for little."""
    written: Counter[str] = Counter()
    for use in uses:
        first, *rest = use.own
        text = first.word + "".join(token.gap + token.word for token in rest)
        written[text] += 1 if use.start == 0 or first.gap.strip() else 3
    return written
