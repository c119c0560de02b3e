"""Tidying typed text, and holding it to a length."""

import re
import unicodedata

from blog.errors import Invalid, TooLarge
from blog.markup.characters import printable

_SURROGATE = re.compile("[\ud800-\udfff]")
_BLANKS = re.compile("[ \t\r\n\x0b\x0c\x85\u2028\u2029]+")
_SPOKEN = {
    "tags": "tag",
    "category_count": "number of categories",
    "posts_per_page": "number of posts on a page",
    "daily_backups": "number of daily backups",
    "ignored_words": "list of words to ignore",
    "custom_css": "custom CSS",
}


def line(value: str, field: str, limit: int, *, required: bool = False) -> str:
    """One line of printable text, such as a title or a name."""
    return paragraphs(_BLANKS.sub(" ", value), field, limit, required=required)


def paragraphs(value: str, field: str, limit: int, *, required: bool = False) -> str:
    """Printable text that keeps its line breaks."""
    tidy = printable(verbatim(value, field, limit)).strip()
    if required and not tidy:
        raise Invalid(f"The {spoken(field)} cannot be empty.", field)
    return tidy


def verbatim(value: str, field: str, limit: int) -> str:
    """The text as given, but for lone surrogates, which UTF-8 cannot hold."""
    if len(value) > limit:
        raise TooLarge(
            f"The {spoken(field)} has {len(value):,} characters; the limit is {limit:,}.", field
        )
    return value if value.isascii() else _SURROGATE.sub("\ufffd", value)


def name_key(name: str) -> str:
    """A key for comparing names that ignores letter case and Unicode form."""
    return unicodedata.normalize("NFKC", name).casefold()


def spoken(field: str) -> str:
    """What a message calls a field."""
    return _SPOKEN.get(field, field.replace("_", " "))


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: 1 post, 1,200 posts."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
