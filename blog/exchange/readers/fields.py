"""Loosely typed values, as found in JSON and front matter, read as what their author meant."""

import html
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

from blog.content.text import name_key
from blog.errors import Invalid
from blog.exchange.record import Format, Status

FORMATS: dict[str, Format] = {
    **dict.fromkeys(("markdown", "md"), "markdown"),
    **dict.fromkeys(("html", "htm"), "html"),
    **dict.fromkeys(("text", "txt", "plain"), "text"),
}
STATUSES: dict[str, Status] = {
    **dict.fromkeys(("published", "publish", "public", "live"), "published"),
    **dict.fromkeys(("scheduled", "future"), "scheduled"),
    **dict.fromkeys(("draft", "pending", "unpublished"), "draft"),
    **dict.fromkeys(("private", "hidden", "unlisted"), "private"),
}

T = TypeVar("T")

_YES = {"true", "yes", "y", "on", "1"}
_NO = {"false", "no", "n", "off", "0"}
_TAG = re.compile(
    r"</?(?:a|b|i|u|s|p|em|strong|span|code|sub|sup|small|br|div|del|ins|mark|abbr|cite|img|font)"
    r"(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)


class Fields:
    """A mapping whose keys ignore case, spaces, `-` and `_`, and where null means absent."""

    def __init__(self, values: Mapping[Any, Any]) -> None:
        self._values = {_key(str(key)): value for key, value in values.items()}
        self._asked: list[str] = []

    @classmethod
    def of(cls, value: object) -> "Fields":
        """The value's fields, or none if it is no table."""
        return cls(value if isinstance(value, dict) else {})

    def unread(self, *known: str) -> list[str]:
        """The keys with a value that nobody has asked for."""
        asked = set(map(_key, (*self._asked, *known)))
        return [key for key, value in self._values.items() if value and key not in asked]

    def __bool__(self) -> bool:
        return bool(self._values)

    def has(self, key: str) -> bool:
        return self._values.get(_key(key)) is not None

    def get(self, *keys: str) -> Any:
        """The value of the first of `keys` that has one."""
        self._asked += keys
        values = (self._values.get(_key(key)) for key in keys)
        return next((value for value in values if value not in (None, "", [], {})), None)

    def table(self, *keys: str) -> "Fields":
        return Fields.of(self.get(*keys))

    def tables(self, *keys: str) -> "list[Fields]":
        return [Fields.of(each) for each in listed(self.get(*keys))]

    def texts(self, *keys: str) -> list[str]:
        """One text or a list of them. Unlike `names`, a comma parts nothing."""
        return [str(each) for each in listed(self.get(*keys))]

    def text(self, *keys: str) -> str:
        value = self.get(*keys)
        return "" if value is None or isinstance(value, list | dict) else str(value).strip()

    def flag(self, *keys: str) -> bool | None:
        word = keyword(self.text(*keys))
        return True if word in _YES else False if word in _NO else None

    def names(self, *keys: str, spaces_separate: bool = False) -> list[str]:
        """A list, or a string of names with commas or semicolons between them."""
        value = self.get(*keys)
        if value is None:
            return []
        if isinstance(value, dict):
            value = [value]
        if not isinstance(value, list):
            text = str(value)
            separator = next((mark for mark in ";,，" if mark in text), None)
            value = text.split(separator) if separator or spaces_separate else [text]
        return [name for item in value for name in _names(item) if name]

    def choice(self, key: str, choices: Mapping[str, T], default: T) -> T:
        if self.get(key) is None:
            return default
        if (word := keyword(self.text(key))) in choices:
            return choices[word]
        allowed = ", ".join(dict.fromkeys(map(str, choices.values())))
        raise Invalid(f"The {key} “{self.get(key)}” is not known. Use one of: {allowed}.")


def listed(value: object) -> list[Any]:
    """A setting that may be one thing or a list of them."""
    return list(value) if isinstance(value, list | tuple) else [value] if value else []


def plain(markup: str) -> str:
    """Turn a title stored as HTML into text. A `<vector>` in it is text, not a tag."""
    return " ".join(html.unescape(_TAG.sub("", markup)).split())


def json_in(text: object, kind: type[T]) -> T:
    """JSON that is stored inside a string, or an empty `kind` if that is not what is there."""
    try:
        value = json.loads(text) if isinstance(text, str) else text
    except (ValueError, RecursionError):
        return kind()
    return value if isinstance(value, kind) else kind()


def _names(item: object) -> list[str]:
    if isinstance(item, list):
        return [name for inner in item for name in _names(inner)]
    if isinstance(item, dict):
        return [Fields(item).text("name", "display_name", "title")]
    return [] if item is None else [str(item).strip()]


def keyword(word: str) -> str:
    """A word from a fixed list, without the letter case or full stop that it was typed with."""
    return name_key(word).strip(" .")


@lru_cache(maxsize=1024)
def _key(key: str) -> str:
    return key.strip().lower().replace("_", "").replace("-", "").replace(" ", "")
