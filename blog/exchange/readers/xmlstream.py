"""Streams the elements of an XML export.

Faults that lose nothing are mended on the way in: control characters, HTML's entity names, a
bare `&`, a well-known prefix left undeclared. Any other is refused with its line, because
lxml's recovering mode would drop text without a word. No entity that a file defines is expanded.
"""

import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from typing import cast

from lxml import etree

from blog.errors import Invalid
from blog.exchange.decoding import mend, open_text
from blog.exchange.report import Report

Element = etree._Element

BLOCK = 1 << 20
PREFIXES = {
    "app": "http://purl.org/atom/app#",
    "atom": "http://www.w3.org/2005/Atom",
    "content": "http://purl.org/rss/1.0/modules/content/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "excerpt": "http://wordpress.org/export/1.2/excerpt/",
    "itunes": "http://www.itunes.com/dtds/podcast-1.0.dtd",
    "media": "http://search.yahoo.com/mrss/",
    "thr": "http://purl.org/syndication/thread/1.0",
    "wp": "http://wordpress.org/export/1.2/",
}

_ROOT = re.compile(r"<!--.*?-->|(<(?:rss|feed|rdf:RDF))(\s[^>]*)?>", re.DOTALL)
_CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REFERENCE = re.compile(
    r"&(?!(?:amp|lt|gt|quot|apos);)(?:#(\d{1,7});|#[xX]([0-9a-fA-F]{1,6});|(\w+;))?"
)


def elements(path: Path, report: Report, *names: str) -> Iterator[Element]:
    """Each element with one of these local names, complete, and emptied once the caller is done."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,  # a post with embedded images passes libxml2's 10 MB limit on one text
    )
    try:
        for chunk in _mended(path, report):
            parser.feed(chunk.encode())
            for element in (cast(Element, event[1]) for event in parser.read_events()):
                yield element
                element.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        problem = re.sub(r",? line \d+, column \d+.*", "", error.msg, flags=re.DOTALL).strip()
        raise Invalid(
            f"{path.name}, line {error.lineno}: The XML is broken or cut short ({problem}). "
            "Export it again."
        ) from None


def name_of(element: Element) -> str:
    """The name without its namespace, whose address differs from one export to the next."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element) -> str:
    """The text, with any markup that was written into it unescaped."""
    inner = (etree.tostring(child, encoding="unicode") for child in element)
    return (element.text or "") + "".join(inner)


def texts(element: Element) -> dict[str, str]:
    """The text of each child by name; the first wins."""
    return {name_of(child): (child.text or "").strip() for child in reversed(element)}


def _mended(path: Path, report: Report) -> Iterator[str]:
    with open_text(path, report, markup=True) as file:
        line, in_cdata = 1, False
        while chunk := file.read(BLOCK) + file.readline():
            if line == 1:
                chunk = _opening(chunk, path)
            nul_line = line + chunk.count("\n", 0, max(chunk.find("\0"), 0))
            where = f"{path.name}, line {nul_line}"
            chunk, removed = _CONTROL.subn("", mend(chunk, report, where))
            if removed:
                report.changed("Control characters, which XML forbids, were removed", path.name)
            line += chunk.count("\n")
            chunk, in_cdata = _mend_references(chunk, in_cdata)
            yield chunk


def _opening(text: str, path: Path) -> str:
    root = next((found for found in _ROOT.finditer(text) if found[1]), None)
    if root is None:
        raise Invalid(f"{path.name}: This XML is not a WordPress or Blogger export, nor a feed.")
    prolog = text[: root.start()]
    if "<!ENTITY" in prolog:
        raise Invalid(
            f"{path.name}: The file defines XML entities, which are never expanded. "
            "Remove its <!DOCTYPE> and write the text out."
        )
    declared = re.findall(r"xmlns:(\w+)", root[2] or "")
    missing = "".join(
        f' xmlns:{key}="{uri}"' for key, uri in PREFIXES.items() if key not in declared
    )
    # Only the prolog's lines are kept: servers print warnings and blank lines ahead of an export.
    return "\n" * prolog.count("\n") + root[1] + missing + text[root.end(1) :]


def _mend_references(text: str, in_cdata: bool) -> tuple[str, bool]:
    parts, start = [], 0
    while True:
        mark = "]]>" if in_cdata else "<![CDATA["
        found = text.find(mark, start)
        end = len(text) if found < 0 else found + len(mark)
        part = text[start:end]
        parts.append(part if in_cdata or "&" not in part else _REFERENCE.sub(_reference, part))
        if found < 0:
            return "".join(parts), in_cdata
        start, in_cdata = end, not in_cdata


def _reference(found: re.Match[str]) -> str:
    if found[3] in html5:
        return "".join(f"&#{ord(char)};" for char in html5[found[3]])
    if found[1] or found[2]:
        code = int(found[1]) if found[1] else int(found[2], 16)
        if code in (9, 10, 13) or 0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE:
            return found[0]
        return f"&#{code};" if 0x10000 <= code <= 0x10FFFF else "\ufffd"
    return "&amp;" + found[0][1:]
