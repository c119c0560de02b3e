"""Dates as people and blog engines write them."""

import re
import warnings
from datetime import MAXYEAR, MINYEAR, UTC, datetime, tzinfo

from blog.errors import Invalid
from blog.exchange.readers import months

HOUR = 3600
# The names that RFC 822 allows in feeds, and others that blogs commonly use, in hours.
ZONES = {
    "UT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "BST": 1, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9,
    "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
# As seconds this is the year 5138, so a larger number counts milliseconds.
MILLISECONDS_FROM = 10**11

_TIMESTAMP = re.compile(r"\d{9,13}(\.\d+)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_CJK_DATE = re.compile(r"(\d{4})\s*[年년]\s*(\d+)\s*[月월]\s*(\d+)\s*[日일]")
# dateutil reads "GMT+2" the POSIX way, as two hours west; people and JavaScript mean east.
_NAME_BEFORE_OFFSET = re.compile(r"\b(?:GMT|UTC)(?=[+-]\d)")
_NAME_AFTER_OFFSET = re.compile(r"(?<=[+-]\d{4}) (?:[A-Z]{3,5}|\(.*\))$")


class AmbiguousDate(Invalid):
    """Either of two numbers could be the month."""


def parse_date(value: object, zone: tzinfo | None = None, language: str = "") -> datetime | None:
    """Parse a date; None if it is empty or zero. `zone` is for a text that names none.

    `language` is needed only for a month's name that means different months in two languages.
    """
    text = "" if value is None else str(value).strip()
    if not text or text.startswith("0000-00-00") or " -0001 " in text:
        return None
    try:
        date = _parse(text, language)
        date.utcoffset()  # an offset of a day or more fails only when it is used
    except (ValueError, OverflowError, Warning):
        raise Invalid(f"The date “{text}” cannot be read. Write it like 2021-03-25.") from None
    # Year 1 is how Go and .NET write "no date"; neither end of the calendar survives a zone.
    return in_zone(date, zone) if MINYEAR < date.year < MAXYEAR else None


def date_or_none(value: object, zone: tzinfo | None = None) -> datetime | None:
    """Parse an optional date, giving None if it cannot be read."""
    try:
        return parse_date(value, zone)
    except Invalid:
        return None


def in_zone(date: datetime | None, zone: tzinfo | None) -> datetime | None:
    return date if date is None or date.tzinfo else date.replace(tzinfo=zone)


def _parse(text: str, language: str) -> datetime:
    if _TIMESTAMP.fullmatch(text):
        number = float(text)
        return datetime.fromtimestamp(number / 1000 if number > MILLISECONDS_FROM else number, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    try:
        return _parse_loosely(text)
    except (ValueError, Warning):
        return _parse_loosely(months.in_numbers(text, language))


def _parse_loosely(text: str) -> datetime:
    from dateutil import parser

    numbers = _DAY_AND_MONTH.search(text)
    dotted = bool(numbers and numbers[2] == ".")  # nobody who writes dots puts the month first
    first, second = (int(numbers[1]), int(numbers[3])) if numbers and not dotted else (0, 0)
    if first != second and max(first, second) <= 12:
        raise AmbiguousDate(
            f"The date “{text}” is ambiguous: either number could be the month. "
            "Write it as year-month-day, like 2021-03-25."
        )
    text = _CJK_DATE.sub(r"\1-\2-\3 ", text)
    text = _NAME_AFTER_OFFSET.sub("", _NAME_BEFORE_OFFSET.sub("", text))
    offsets = {name: hours * HOUR for name, hours in ZONES.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("error", parser.UnknownTimezoneWarning)
        date = parser.parse(text, default=datetime.min, dayfirst=dotted, tzinfos=offsets)  # noqa: DTZ901
    if date.year == MINYEAR and "0001" not in text:
        raise ValueError("no year")
    return date
