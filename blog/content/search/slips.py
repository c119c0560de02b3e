"""The words that someone may have meant, who typed one that is a single slip away."""

import unicodedata
from functools import cache
from string import ascii_lowercase

from blog.analysis.text.words import search_letter

# There is one way to leave out, double or swap a letter, and a whole keyboard of wrong ones to hit.
# So a word that one of the first three leads to is this much likelier, for as many posts.
LIKELY, UNLIKELY = 10, 1
# Each script's everyday letters, less those that the index spells with others.
_ALPHABETS = {
    "GREEK": ("\u03b1", "\u03c9"),
    "CYRILLIC": ("\u0430", "\u045f"),
    "ARMENIAN": ("\u0561", "\u0586"),
    "GEORGIAN": ("\u10d0", "\u10f0"),
    "HEBREW": ("\u05d0", "\u05ea"),
    "ARABIC": ("\u0621", "\u064a"),
    "DEVANAGARI": ("\u0901", "\u094d"),
}
_FURTHER_LETTERS = {"CYRILLIC": "\u0491", "ARABIC": "\u067e\u0686\u0698\u06af"}


def meant(word: str) -> dict[str, int]:
    """Every spelling that is one slip from an indexed word, with how likely that slip is.

    In a script without an alphabet here, only the word's own letters are tried.
    """
    alphabet = sorted({*_alphabet(unicodedata.name(word[0], "").partition(" ")[0]), *word})
    likely: list[str] = []
    unlikely: list[str] = []
    for place in range(len(word) + 1):
        head, tail = word[:place], word[place:]
        likely += [head + letter + tail for letter in alphabet]
        likely.append(head + tail[1:2] + tail[:1] + tail[2:])
        (likely if head[-1:] == tail[:1] else unlikely).append(head + tail[1:])
        unlikely += [head + letter + tail[1:] for letter in alphabet]
    found = dict.fromkeys(unlikely, UNLIKELY) | dict.fromkeys(likely, LIKELY)
    del found[word]
    return found


@cache
def _alphabet(script: str) -> str:
    if script not in _ALPHABETS:
        return ascii_lowercase if script in ("LATIN", "DIGIT") else ""
    first, last = map(ord, _ALPHABETS[script])
    letters = "".join(map(chr, range(first, last + 1))) + _FURTHER_LETTERS.get(script, "")
    return "".join(letter for letter in letters if search_letter(letter) == letter)
