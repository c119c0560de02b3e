"""The comments with which WordPress's block editor marks out a post, and what they stand for."""

import html
import re
from collections.abc import Mapping
from typing import Any

from blog.exchange.readers.code import Code
from blog.exchange.readers.fields import Fields, json_in

COMMENT = re.compile(
    r"<!--\s+(?P<end>/)?wp:(?P<name>[\w/-]+)\s+(?P<settings>\{(?:(?!<!--).)*?\}\s+)?"
    r"(?P<empty>/)?-->\n?",
    re.DOTALL,
)
# A reusable pattern may hold another, or itself, so their nesting is limited.
PATTERN_DEPTH = 2

_HIDDEN = re.compile(r'"blockVisibility":\s*false|"hideBlock":\s*true')
# A row or a module that is switched off in WPBakery, Divi or Avada, whose blocks are shortcodes.
_SWITCHED_OFF = re.compile(
    r"""\[((?:vc|et_pb|fusion)_\w+)(?=[^\[\]]*?\s(?:disable_element="yes"|disabled="on"|status="draft"))"""
    r"[^\[\]]*+(?<!/)\].*?(?:\[/\1\]|\Z)",
    re.DOTALL,
)
# A block that a post can override, and its own HTML, which ends where any block inside it begins.
_OVERRIDABLE = re.compile(
    r"(<!--\s+wp:[\w/-]+\s+(\{(?:(?!-->).)*?pattern-overrides.*?\})\s+-->)(.*?)(?=<!--\s+/?wp:)",
    re.DOTALL,
)
# Where each value that can be overridden stands in its block's HTML.
_CONTENTS = {"content": "p|h[1-6]|li", "text": "a|button", "caption": "figcaption"}
_ATTRIBUTES = {"url": ("img", "src"), "alt": ("img", "alt"), "title": ("img", "title")}


def without_hidden(text: str) -> str:
    """Leaves out each block that its author hid, with the blocks inside it."""
    text = Code(text, "html").sub_outside(_SWITCHED_OFF, lambda found: "")
    parts, position, depth = [], 0, 0
    for found in COMMENT.finditer(text) if _HIDDEN.search(text) else ():
        if not depth:
            if not _HIDDEN.search(found["settings"] or ""):
                continue
            parts.append(text[position : found.start()])
        if not found["empty"]:
            depth += -1 if found["end"] else 1
        position = found.end()
    return "".join(parts) + ("" if depth else text[position:])


def with_patterns(text: str, patterns: Mapping[str, str], depth: int = 0) -> str:
    """Writes out each pattern that the text refers to, with the text's own words in its gaps."""

    def unfold(found: re.Match[str]) -> str:
        values = json_in(found["settings"], dict) if found["name"] == "block" else {}
        if (pattern := patterns.get(str(values.get("ref")))) is None:
            return found[0]
        own = json_in(values.get("content"), dict)
        filled = (
            _OVERRIDABLE.sub(lambda block: _overridden(block, own), pattern) if own else pattern
        )
        # The reference's own settings may hide or restrict all of it.
        opening = f"<!-- wp:group {found['settings']}-->"
        return f"{opening}{with_patterns(filled, patterns, depth + 1)}<!-- /wp:group -->"

    return COMMENT.sub(unfold, text) if depth < PATTERN_DEPTH and "wp:block " in text else text


def _overridden(block: re.Match[str], overrides: dict[str, Any]) -> str:
    opening, settings, markup = block.groups()
    name = Fields(json_in(settings, dict)).table("metadata").text("name")
    for key, value in json_in(overrides.get(name), dict).items():
        if key in _CONTENTS:
            markup = _with_content(markup, _CONTENTS[key], str(value))
        elif key in _ATTRIBUTES:
            is_link = key == "url" and "<img" not in markup
            markup = _with_attribute(
                markup, *(("a", "href") if is_link else _ATTRIBUTES[key]), value
            )
    return opening + markup


def _with_content(markup: str, tags: str, content: str) -> str:
    if tags == "figcaption" and "<figcaption" not in markup:
        markup = markup.replace("</figure>", "<figcaption></figcaption></figure>")
    element = re.compile(rf"(<({tags})\b[^<>]*>).*?(?=</\2>|\Z)", re.DOTALL)
    return element.sub(lambda found: found[1] + content, markup, count=1)


def _with_attribute(markup: str, tag: str, name: str, value: object) -> str:
    element = re.compile(rf'<{tag}\b(?:([^<>]*?)\s{name}="[^"]*")?')
    given = f' {name}="{html.escape(str(value))}"'
    return element.sub(lambda found: f"<{tag}{found[1] or ''}{given}", markup, count=1)
