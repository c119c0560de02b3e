"""How one text differs from another: by lines, and within changed lines by words."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal, NamedTuple

import regex

CONTEXT_LINES = 2
# Matching is quadratic at worst. Past this many pairs, a passage shows as removed and added whole.
MAX_PAIRS = 4_000_000
# Words repeat far more than lines do, so they cost more for each pair.
MAX_WORD_PAIRS = 1_000_000
LONGEST_PASSAGE = 100_000  # characters; a longer one is not even cut into words

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}]+ ?|\s+|.", regex.V1)


class Piece(NamedTuple):
    kind: Literal["same", "removed", "added", "skipped"]
    text: str


def between(old: str, new: str) -> list[Piece]:
    """The differences between two texts. A long equal stretch is one "skipped" piece."""
    pieces: list[Piece] = []
    budget = MAX_WORD_PAIRS
    for before, after in _aligned(_lines(old), _lines(new), MAX_PAIRS):
        if before == after:
            pieces += _shortened(before)
            continue
        words = _words("".join(before)), _words("".join(after))
        for removed, added in _aligned(*words, budget):
            if removed == added:
                pieces.append(Piece("same", "".join(added)))
            else:
                pieces += Piece("removed", "".join(removed)), Piece("added", "".join(added))
        if (cost := len(words[0]) * len(words[1])) <= budget:
            budget -= cost
    return [piece for piece in pieces if piece.text]


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.splitlines()]


def _words(passage: str) -> list[str]:
    return _WORD.findall(passage) if len(passage) <= LONGEST_PASSAGE else [passage]


def _aligned(
    old: Sequence[str], new: Sequence[str], max_pairs: int
) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Both sequences, cut into stretches that correspond."""
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    yield old[:head], new[:head]
    if len(before) * len(after) > max_pairs:
        yield before, after
    else:
        for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
            yield before[start:end], after[new_start:new_end]
    yield old[len(old) - tail :], new[len(new) - tail :]


def _common_start(old: Sequence[str], new: Sequence[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _shortened(lines: Sequence[str]) -> list[Piece]:
    hidden = len(lines) - 2 * CONTEXT_LINES
    if hidden <= CONTEXT_LINES:
        return [Piece("same", "".join(lines))]
    return [
        Piece("same", "".join(lines[:CONTEXT_LINES])),
        Piece("skipped", f"{hidden:,} unchanged lines"),
        Piece("same", "".join(lines[-CONTEXT_LINES:])),
    ]
