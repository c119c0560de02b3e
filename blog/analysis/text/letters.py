"""Which letters readers take for one another. Imports no numpy, as the web process uses it.

Every rule maps one character by itself, so a match can be traced back to the text as written.
Whatever makes another word is left alone: й and ї, voiced kana, Indic vowel signs, Thai tones.
"""

import unicodedata
from functools import lru_cache

import regex

# Enough for the characters of any one language, at about 200 bytes each.
REMEMBERED_LETTERS = 10_000

# Vowel points and chanting marks, which most writers leave out, and the stroke that stretches a
# word.
_OPTIONAL = regex.compile(
    r"[[\p{Mn}&&[\p{Block=Hebrew}\p{Block=Arabic}\p{Block=ArabicExtendedA}]]\u0640]", regex.VERSION1
)
_DIACRITIC = regex.compile(r"[\u0300-\u036f]")
_ACCENTED = regex.compile(r"[\p{Latin}\p{Greek}]")


def _table(pairs: str) -> dict[str, str]:
    return {pair[0]: pair[1:] for pair in pairs.split()}


# Each letter, then what stands for it. After the first two: alef with a hamza, a madda or a wasla,
# the Persian ye and kaf, and heh with a hamza.
_VARIANTS = _table(
    "ёе œoe \u0623\u0627 \u0625\u0627 \u0622\u0627 \u0671\u0627"
    " \u06cc\u064a \u06a9\u0643 \u06c0\u0647"
)
# What is typed for a letter that has no accent to take off. Then hamza on a waw or a ye, alef
# maqsura, ta marbuta, and the Yiddish double letters.
_STAND_INS = _table(
    "łl đd ðd þth æae øo ıi ħh ŧt"
    " \u0624\u0648 \u0626\u064a \u0649\u064a \u0629\u0647"
    " \u05f0\u05d5\u05d5 \u05f1\u05d5\u05d9 \u05f2\u05d9\u05d9"
)


def usual(folded: str) -> str:
    """One spelling for those of a word that are all correct, as ёлка and елка are.

    It keeps the accents that a stemmer or a list of stop words needs.
    """
    return folded if folded.isascii() else "".join(map(_usual, folded))


def plain(folded: str) -> str:
    """The `usual` spelling as it is typed in a hurry, or on a foreign keyboard: lodz for łódź."""
    return folded if folded.isascii() else "".join(map(_plain, folded))


@lru_cache(REMEMBERED_LETTERS)
def _usual(letter: str) -> str:
    # A mark that joins no letter in Unicode shows stress, as in за́мок.
    return "" if _OPTIONAL.match(letter) or letter == "\u0301" else _VARIANTS.get(letter, letter)


@lru_cache(REMEMBERED_LETTERS)
def _plain(letter: str) -> str:
    if letter.isdecimal():
        return str(int(letter))
    if _ACCENTED.match(letter):
        letter = unicodedata.normalize("NFD", letter)[0]
    return "" if _DIACRITIC.match(letter) else _STAND_INS.get(letter) or _usual(letter)
