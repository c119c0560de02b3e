"""The addresses that a post links to or shows, and changing them in its source."""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from html.entities import codepoint2name
from itertools import count
from string import punctuation
from typing import NamedTuple
from urllib.parse import unquote

from blog.markup.render import Format, render
from blog.markup.tags import attributes, line_of

_TAG = re.compile(r"<(a|img|source|track|audio|video) [^>]*>")
_UNTIL_END_OF_LINK = re.compile(r"(?:[^<]++|<(?!/?a\b)[^>]*>)*+")
_CANDIDATE = re.compile(r"(?:^|,)\s*([^\s,]\S*[^\s,])")
# What comes before an address that is not a bare one: "](", "]:", an attribute, a comma in srcset.
_OPENING = r"""(?:\][(:][\s>]*+<?|=\s*+["']?\s*+|[\dwx],\s*+)"""
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


class Reference(NamedTuple):
    address: str
    words: str  # of the link, or the image's alt text
    embedded: bool


def references(html: str, wanted: re.Pattern[str] | None = None) -> Iterator[Reference]:
    """Those in rendered HTML, in order. Only tags in which `wanted` is found are read."""
    for tag in _TAG.finditer(html):
        if wanted and not wanted.search(tag[0]):
            continue
        given = attributes(tag[0])
        if "href" in given and (inside := _UNTIL_END_OF_LINK.match(html, tag.end())):
            yield Reference(given["href"], line_of(inside[0]), embedded=False)
        shown = [given.get("src", ""), given.get("poster", "")]
        if not shown[0].startswith("/media/"):  # else the other sizes are the renderer's own
            shown += _CANDIDATE.findall(given.get("srcset", ""))
        for address in filter(None, shown):
            yield Reference(address, given.get("alt", ""), embedded=True)


def readdressed(source: str, format: Format, moves: Mapping[str, str]) -> tuple[str, set[str]]:
    """The source with the addresses of these references changed, and those that were found.

    Only the renderer knows which mention of an address is a link, and which is prose or code. So
    each mention gets a numbered mark, and those whose marks come out in a reference are changed.
    """
    mark = next(word for number in count() if (word := f"mention{number}x") not in source)
    mentions = sorted(
        (found.span(1), old) for old in moves for found in _spellings(old).finditer(source)
    )
    marks = [((end, end), f"{mark}{n}x") for n, ((_, end), _) in enumerate(mentions)]
    numbered, edits, moved = re.compile(rf"{mark}(\d+)x"), {}, set()
    for reference in references(render(_edited(source, marks), format).html):
        address = unquote(numbered.sub("", reference.address))
        for number in numbered.findall(reference.address):
            span, old = mentions[int(number)]
            if address == unquote(old):
                edits[span] = moves[old]
                moved.add(old)
    return _edited(source, sorted(edits.items())), moved


def _spellings(address: str) -> re.Pattern[str]:
    """Matches the address in a source, however its characters are escaped there."""
    opening = "" if _WEB_ADDRESS.match(address) else _OPENING
    spelt = "".join(map(_character, unquote(address, errors="surrogateescape")))
    return re.compile(rf"{opening}({spelt})(?![A-Za-z0-9/#%-])")


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    encoded = "".join(f"%{byte:02x}" for byte in character.encode(errors="surrogateescape"))
    point = ord(character)
    entities = [f"&#0*{point};", f"&#x0*{point:x};", f"&{codepoint2name.get(point, 'apos')};"]
    if unescape(entities[-1]) != character:
        entities.pop()
    backslash = r"\\?" if character in punctuation else ""
    return f"(?:(?i:{'|'.join([encoded, *entities])})|{backslash}{re.escape(character)})"


def _edited(source: str, edits: list[tuple[tuple[int, int], str]]) -> str:
    parts, position = [], 0
    for (start, end), text in edits:
        if start >= position:
            parts += [source[position:start], text]
            position = end
    return "".join(parts) + source[position:]
