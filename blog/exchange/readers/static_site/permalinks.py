"""What the generators' addresses share: tokens to fill in, dates, and names in plain letters."""

import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import regex
from anyascii import anyascii

# Where the transliteration that Pelican and Zola use differs from ours.
SPELLINGS = str.maketrans(
    {
        "й": "i", "ю": "iu", "я": "ia", "ё": "io", "ї": "yi", "β": "b", "η": "e", "ή": "e",
        "υ": "u", "ύ": "u", "φ": "ph", "χ": "kh", "じ": "zi", "ふ": "hu", "っ": "tsu", "を": "wo",
        "ジ": "zi", "フ": "hu", "ッ": "tsu", "ー": "-", "£": "ps", "×": "x", "→": "-", "·": "*",
    }
)  # fmt: skip

_IDEOGRAPH = re.compile(r"[\u3400-\u9fff]")


def fill(pattern: str, part: Callable[[str], str | None], token: str = r":([a-z_]+)") -> str:
    """A permalink with its tokens filled in, or nothing if `part` does not know one."""
    pieces = re.split(token, pattern)
    filled = [part(piece) if number % 2 else piece for number, piece in enumerate(pieces)]
    return "" if None in filled else "".join(filter(None, filled))


def clocks(date: datetime | None, zone: str = "") -> list[datetime | None]:
    """The date as it may stand in an address: in the site's zone, or else the builder's."""
    if date is None or date.tzinfo is None:
        return [date]
    known = zone_named(zone)
    return [date.astimezone(known)] if known else [date, date.astimezone(UTC)]


def zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def unaccented(text: str) -> str:
    letters = (
        char for char in unicodedata.normalize("NFD", text) if not "\u0300" <= char < "\u0370"
    )
    return unicodedata.normalize("NFC", "".join(letters))


def in_ascii(text: str) -> str:
    """Lower-case Latin letters for any script. Each Chinese character is a word."""
    text = _IDEOGRAPH.sub(r"\g<0> ", unicodedata.normalize("NFKC", text).lower())
    return anyascii(regex.sub(r"\p{Emoji_Presentation}", "", text.translate(SPELLINGS))).lower()
