"""What kramdown and Python-Markdown add to Markdown: tables of contents, and Markdown in HTML."""

import re
import textwrap

from blog.exchange.readers.code import Code
from blog.exchange.report import Report

BLOCKS = "div|section|article|aside|details|blockquote|figure|center|main|header|footer|dd|li|td"
# Far more elements inside each other than anyone writes.
MAX_DEPTH = 50

# kramdown puts the table in the place of the list that stands before the mark.
_CONTENTS = re.compile(
    r"^ {0,3}(?:[-*+]|\d+\.)[ \t].*\n(?:[ \t]+\S.*\n)??[ \t]*\{:[^{}\n]*\btoc\b[^{}\n]*\}[ \t]*\n*"
    r"|^(?:\[TOC\]|\[\[_?(?i:toc)_?\]\])[ \t]*(?:\n+|\Z)",
    re.MULTILINE,
)
_OPTIONS = re.compile(r"\{::options\b[^{}]*\}\n?|\{::nomarkdown\b[^{}]*\}\n?|\{:/(?:nomarkdown)?\}")
_BLOCK_END = re.compile(r"</(?:summary|h[1-6]|p)>\n(?=[^\s<])")
_MARKED = re.compile(
    r"""<(\w+)([^<>]*?)\s+markdown(?:=["']?(1|block|span|true)["']?)?(?=[\s>])([^<>]*)>"""
)


def convert(text: str, report: Report, label: str) -> str:
    if "{:" in text or "toc" in text.lower():
        shorter = Code(text, "markdown").sub_outside(_CONTENTS, lambda found: "")
        if shorter != text:
            report.changed("The mark for a table of contents was removed", label)
        if re.search(r"parse_block_html=[\"']true", text):
            opening = re.compile(rf"^<(?:{BLOCKS})\b(?![^<>]*markdown)", re.MULTILINE)
            shorter = Code(shorter, "markdown").sub_outside(
                opening, lambda tag: f"{tag[0]} markdown"
            )
        text = Code(shorter, "markdown").sub_outside(_OPTIONS, lambda found: "")
    return _opened(text) if "markdown" in text else text


def _opened(text: str) -> str:
    """Set empty lines inside each `markdown="1"` element, which is how CommonMark says it."""
    parts: list[str] = []
    code, position = Code(text, "markdown"), 0
    for tag in _MARKED.finditer(text):
        if tag.start() < position or code.span_at(tag.start()):
            continue
        if (end := _end_of(tag, text)) is None:
            break
        inner = _opened(textwrap.dedent(text[tag.end() : end]).strip("\n").rstrip())
        indent = text[text.rfind("\n", 0, tag.start()) + 1 : tag.start()]
        is_inline = tag[1].lower() in ("span", "a", "em", "strong", "small")
        if not is_inline:
            inner = Code(inner, "markdown").sub_outside(_BLOCK_END, lambda end: f"{end[0]}\n")
            margin = "" if indent.strip() or len(indent) > 3 else indent
            inner = f"\n\n{textwrap.indent(inner, margin)}\n\n{margin}"
        parts += text[position : tag.start()], f"<{tag[1]}{tag[2]}{tag[4]}>", inner
        position = end
    return "".join(parts) + text[position:]


def _end_of(tag: re.Match[str], text: str) -> int | None:
    depth = 1
    for found in re.compile(rf"<(/?){tag[1]}\b").finditer(text, tag.end()):
        depth += -1 if found[1] else 1
        if depth > MAX_DEPTH:
            return None
        if not depth:
            return found.start()
    return None
