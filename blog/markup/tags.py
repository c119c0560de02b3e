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


def names(listed: str) -> frozenset[str]:
    """A set of tag or attribute names, from a list with spaces between them."""
    return frozenset(listed.split())


def attributes(tag: str) -> dict[str, str]:
    """The attributes of a start tag, unescaped."""
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(tag)}


def start_tag(name: str, values: Mapping[str, str]) -> str:
    """A start tag in the sanitiser's spelling."""
    return f"<{name}" + "".join(f' {k}="{escaped(v)}"' for k, v in values.items()) + ">"


def escaped(value: str) -> str:
    """An attribute's value in the sanitiser's spelling."""
    return escape(value, quote=False).replace('"', "&quot;")


def text_of(html: str) -> str:
    """The text of a fragment, without its tags."""
    text = _TAG.sub("", html).replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", "\xa0")
    return text.replace("&amp;", "&")  # the sanitiser writes no other entity in text


def line_of(html: str) -> str:
    """The text of a fragment on one line."""
    return " ".join(text_of(html.replace("<br>", " ")).split())
