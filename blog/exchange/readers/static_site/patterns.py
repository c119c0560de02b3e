"""The globs and regular expressions in a site's settings."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TypeVar

import regex

from blog.errors import Invalid, TooLarge

# A pattern comes from the imported folder, and may be one that backtracks for ever.
PATTERN_SECONDS = 1

Result = TypeVar("Result")

_GLOB = re.compile(r"\*\*/|\*\*?|\?|\[[!^]?[\w.-]+\]|\{[^{}]*\}|[@+]\([^()]*\)|.", re.DOTALL)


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
