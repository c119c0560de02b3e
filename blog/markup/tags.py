"""Reading and writing single tags of sanitised HTML.

The sanitiser writes one spelling only: names in lower case, every value in double quotes, and
`<` and `>` escaped wherever they are not part of a tag. That makes a pattern an exact reader of
its output, at a fraction of the cost of parsing it again. Nothing here is for unsanitised HTML.
"""

import re
from collections.abc import Mapping
from html import escape, unescape

_ATTRIBUTE = re.compile(r' ([a-z-]+)="([^"]*)"')
_TAG = re.compile(r"<[^>]*>")


def attributes(tag: str) -> dict[str, str]:
    """The attributes of a start tag, unescaped."""
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(tag)}


def start_tag(name: str, values: Mapping[str, str]) -> str:
    """A start tag in the sanitiser's spelling."""
    return f"<{name}" + "".join(f' {key}="{escape(value)}"' for key, value in values.items()) + ">"


def text_of(html: str) -> str:
    """The text of a fragment, without its tags."""
    return unescape(_TAG.sub("", html))


def line_of(html: str) -> str:
    """The text of a fragment on one line."""
    return " ".join(text_of(html.replace("<br>", " ")).split())
