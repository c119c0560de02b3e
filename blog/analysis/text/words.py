"""Splitting text into words, in any script. Imports no numpy, as the web process uses it."""

import unicodedata

import regex

# Anything longer is a hash, a key or encoded data.
LONGEST_WORD = 64
# A few thousand words make up nearly all of any text; this many take about 3 MiB.
REMEMBERED_CHUNKS = 20_000

_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    r"&&[\p{L}\p{M}\p{Nl}]]"
)
_WORD = regex.compile(
    rf"""
    (?i: (?: [a-z]{{2,12}}:// | www\. | mailto: | data:[a-z]+/ ) [!-~]+ )
    | ( (?i: [cg]\+\+ | [cf]\# | \.net ) (?![A-Za-z])
        | [[\p{{L}}\p{{N}}]--{_UNSPACED}] [[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]* )
    | ( {_UNSPACED}+ )
    """,
    regex.VERBOSE | regex.VERSION1,
)
# Soft hyphens and joiners sit inside words, and NFKC would glue a trade mark to one as "TM".
_IGNORABLE = regex.compile(r"[[\p{Cf}\p{Variation_Selector}™]--\u200b]", regex.VERSION1)
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+")
_LETTER = regex.compile(r"\P{M}\p{M}*")


def split_words(text: str) -> list[str]:
    """The words of `text` in order, with their capitals, and without any address.

    Scripts written without spaces give overlapping pairs of characters.
    """
    if text.isascii():
        if text.isalnum() and len(text) <= LONGEST_WORD:
            return [text]
    else:
        text = unicodedata.normalize("NFKC", _IGNORABLE.sub("", text))
    words = []
    for word, run in _WORD.findall(text):
        if run:
            words += _pairs(run)
        elif 0 < len(word) <= LONGEST_WORD:
            words.append(word)
    return words


def fold(word: str) -> str:
    """The form in which two spellings of a word compare equal, whatever their capitals."""
    return word.replace("İ", "i").casefold()


def search_text(text: str) -> str:
    """Every word of `text`, folded and unaccented but not stemmed, joined by spaces."""
    return " ".join(filter(None, map(_searchable.__getitem__, text.split())))


def _pairs(run: str) -> list[str]:
    letters = run if run.isalpha() else _LETTER.findall(run)
    return list(map(str.__add__, letters, letters[1:])) or [run]


class _Searchable(dict[str, str]):
    """Searchable forms by chunk of text between spaces. A look-up beats the pattern tenfold."""

    def __missing__(self, chunk: str) -> str:
        words = fold(" ".join(split_words(chunk)))
        if not words.isascii():
            bare = _ACCENTS.sub("", unicodedata.normalize("NFD", words))
            words = unicodedata.normalize("NFC", bare)
        if len(chunk) <= LONGEST_WORD:
            if len(self) >= REMEMBERED_CHUNKS:
                self.clear()
            self[chunk] = words
        return words


_searchable = _Searchable()
