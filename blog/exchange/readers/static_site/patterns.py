"""The patterns in a site's settings: globs and regular expressions for files, and permalinks."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TypeVar
from zoneinfo import ZoneInfo

import regex
from anyascii import anyascii

from blog.errors import Invalid, TooLarge

# A pattern comes from the imported folder, and may be one that backtracks for ever.
PATTERN_SECONDS = 1
# Where the transliteration that Pelican and Zola use differs from ours.
SPELLINGS = str.maketrans(
    {
        "й": "i", "ю": "iu", "я": "ia", "ё": "io", "ї": "yi", "β": "b", "η": "e", "ή": "e",
        "υ": "u", "ύ": "u", "φ": "ph", "χ": "kh", "じ": "zi", "ふ": "hu", "っ": "tsu", "を": "wo",
        "ジ": "zi", "フ": "hu", "ッ": "tsu", "ー": "-", "£": "ps", "×": "x", "→": "-", "·": "*",
    }
)  # fmt: skip

Result = TypeVar("Result")

_GLOB = re.compile(r"\*\*/|\*\*?|\?|\[[!^]?[\w.-]+\]|\{[^{}]*\}|[@+]\([^()]*\)|.", re.DOTALL)
_IDEOGRAPH = re.compile(r"[\u3400-\u9fff]")


def search(pattern: str, text: str) -> regex.Match[str] | None:
    return _applied(pattern, lambda: regex.search(pattern, text, timeout=PATTERN_SECONDS))


def substitute(pattern: str, new: str, text: str) -> str:
    return _applied(
        pattern, lambda: regex.sub(f"(?i){pattern}", new, text, timeout=PATTERN_SECONDS)
    )


def matches(globs: Iterable[str], file: PurePosixPath, *, folders: bool = True) -> bool:
    """Whether a glob names the file or, with `folders`, one that holds it. `*` stops at a slash."""
    ending = "(?:/|$)" if folders else "$"
    either = "|".join(map(_expression, globs))
    return bool(either and search(f"^(?:{either}){ending}", str(file)))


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


def _applied(pattern: str, apply: Callable[[], Result]) -> Result:
    try:
        return apply()
    except TimeoutError:
        raise TooLarge(f"The site's pattern “{pattern}” takes too long. Simplify it.") from None
    except (regex.error, IndexError) as error:
        raise Invalid(f"The site's pattern “{pattern}” cannot be applied: {error}.") from None


@lru_cache(maxsize=1024)
def _expression(glob: str) -> str:
    return _translated(glob.removeprefix("./").strip("/"))


def _translated(glob: str) -> str:
    def translate(found: re.Match[str]) -> str:
        piece = found[0]
        if wildcard := {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}.get(piece):
            return wildcard
        if len(piece) == 1:
            return re.escape(piece)
        if piece[0] == "[":
            return piece.replace("[!", "[^")
        choices = re.split("[,|]", piece.lstrip("@+")[1:-1])
        return f"(?:{'|'.join(_translated(choice.strip().lstrip('/')) for choice in choices)})"

    return _GLOB.sub(translate, glob)
