"""Dates that name their month in another language, read with the CLDR data that comes with ICU."""

import unicodedata
from datetime import UTC, datetime
from functools import cache

import regex

# Thai is missing because its dates count the years from the Buddha.
LANGUAGES = [
    "af",
    "ar",
    "az",
    "be",
    "bg",
    "bn",
    "bs",
    "ca",
    "cs",
    "cy",
    "da",
    "de",
    "de-AT",
    "el",
    "en",
    "eo",
    "es",
    "et",
    "eu",
    "fi",
    "fr",
    "ga",
    "gl",
    "he",
    "hi",
    "hr",
    "hu",
    "hy",
    "id",
    "is",
    "it",
    "ka",
    "kk",
    "lt",
    "lv",
    "mk",
    "ms",
    "nb",
    "nl",
    "pl",
    "pt",
    "ro",
    "ru",
    "sk",
    "sl",
    "sq",
    "sr",
    "sr-Latn",
    "sv",
    "sw",
    "ta",
    "tr",
    "uk",
]
SHORTEST = 3

_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:er|º|°)?"
_MONTH = r"(?P<month>\p{L}[\p{L}\p{M}]+)"
_YEAR = r"(?<![\d+-])(?P<year>\d{4})"
_GAP = r"[\s.,/-]+(?:del? |d['’])?"
_ORDERS = [
    regex.compile(_GAP.join(parts) + r"(?![\d:])(?:\D*(?P<time>\d\d?[:h]\d\d.*))?")
    for parts in ((_DAY, _MONTH, r"(?P<year>\d{4})"), (_MONTH, _DAY, _YEAR), (_YEAR, _MONTH, _DAY))
]


def in_numbers(text: str, language: str) -> str:
    """The date as year-month-day, then its time. Raises ValueError unless the month is certain."""
    for found in filter(None, (order.search(text) for order in _ORDERS)):
        word, own = _folded(found["month"]), language.lower().replace("_", "-").partition("-")[0]
        for languages in ([own] if own in LANGUAGES else [], LANGUAGES):
            if len(months := _months(word, languages)) == 1:
                time = regex.sub(r"(?<=\d)h(?=\d)", ":", found["time"] or "").replace(" Uhr", "")
                return f"{found['year']}-{months.pop():02}-{int(found['day']):02} {time}"
    raise ValueError("no month")


def _months(word: str, languages: list[str]) -> set[int]:
    """The months that have this name, or else a name that begins so."""
    names = [pair for language in languages for pair in _names(language)]
    return {month for name, month in names if name == word} or {
        month for name, month in names if len(word) >= SHORTEST and name.startswith(word)
    }


@cache
def _names(language: str) -> list[tuple[str, int]]:
    from icu4py.messageformat import MessageFormat

    message = MessageFormat("{day, date, MMM MMMM LLLL}", f"{language}@calendar=gregorian")
    written = {n: message.format({"day": datetime(2001, n, 15, tzinfo=UTC)}) for n in range(1, 13)}
    names = [
        (_folded(word), n) for n, text in written.items() for word in regex.findall(_MONTH, text)
    ]
    return [*names, ("mrz", 3)]  # as Windows shortens März


def _folded(word: str) -> str:
    return regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
