"""Takes out what the old page did not show: remarks, and text under a false condition."""

import re
from collections.abc import Iterator

from blog.exchange.readers.code import Code
from blog.exchange.readers.static_site import visibility
from blog.exchange.readers.static_site.body import conditions
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.body.expressions import Lookup
from blog.exchange.record import Entry
from blog.exchange.report import Report

# What people call a shortcode that they wrote to keep text to themselves.
HIDING = {
    "comment", "comments", "draft", "hidden", "hide", "ignore", "private", "remark", "secret",
    "todo",
}  # fmt: skip

# Each costs a pass over the text. Past this many, remarks are cut from code too.
MAX_RESCANS = 50

_RAW = r"\{%-?\s*(?:raw|verbatim)\s*-?%\}.*?(?:\{%-?\s*end(?:raw|verbatim)\s*-?%\}|\Z)"
_LISTING = (
    r"\{(?:%-?|\{[<%])\s*(?:highlight|codeblock)\b.*?(?:(?:end|/\s*)(?:highlight|codeblock)|\Z)"
)
_KRAMDOWN = r"\{::comment\b[^{}]*/\}|\{::comment\b[^{}]*\}.*?(?:\{:/(?:comment)?\}|\Z)"
_UNSEEN = (
    r"\{:?[^{}\n]*?(?:display:\s*none|(?<![\w-])(?:\.hidden|hidden=|\.d-none)(?![\w-]))[^{}\n]*\}"
)
_STYLED = (
    rf"(?:\A|(?<=\n\n))(?:{_UNSEEN}(?:\n[^\n]+)++|(?:[^\n]+\n)+?{_UNSEEN}$)"
    rf"|(?:\*\*?[^*\n]+\*\*?|\[[^\[\]\n]*\]\([^()\n]*\)){_UNSEEN}"
)
# Markdown would end the paragraph, and so its hiding, at the first empty line.
_PARAGRAPH = r"<p\s[^<>]*display:\s*none(?:(?!</?p\b).)*+</p>"
_GO = r"\{\{-?\s*/\*(?:(?!\{\{-?\s*/\*).)*?\*/\s*-?\}\}"
# `{#top}` is no remark but a heading's id.
_NUNJUCKS = r"(?<![$\\{])\{#(?![\w:.-]*+\s*+(?:[.\w][^{}#\n]*)?\})(?:(?!\{#).)*?#\}"
# After a number, `%%` may be a printf's per cent sign.
_OBSIDIAN = r"(?:(?<!\d)%%|%%(?=\w)).*?%%|^%%\s.*"
_MDX = (
    r"\{\s*/\*(?:(?!\*/|\{/\*).)*+\*/\s*\}|\{\s*//[^\n]*\n\s*\}"
    r"|\{\s*false\s*&&(?:[^{}]|\{[^{}]*\})*+\}"
)
_MODULE = r"(?:\A|(?<=\n\n))(?:import|export)[ {][^\n]*(?:\n+[ \t})\]][^\n]*|\n[^\n]+)*"
_JSX_UNSEEN = re.compile(r"""style=\{\{[^{}]*\bdisplay:\s*["']none["'][^{}]*\}\}""")
_SHORTCODE = re.compile(r"\{\{[<%]\s*(\w[\w./-]*)|\{%-?\s*([\w-]+)(\()?")


def is_locked(body: str, format: str) -> bool:
    """Whether a plugin's tag encrypted the post, or a part of it."""
    code = Code(body, format)
    return any(
        visibility.LOCK.search(found[1] or found[2]) and not code.span_at(found.start())
        for found in _SHORTCODE.finditer(body)
    )


def without_hidden(entry: Entry, dialect: Dialect, variable: Lookup, report: Report) -> str:
    text, is_markdown = entry.body, entry.format == "markdown"
    if dialect.nunjucks and "{#" in text:
        text = _without(
            text, _NUNJUCKS, "" if dialect.runs_in_code else entry.format, f"{_RAW}|{_LISTING}"
        )
    if dialect.liquid and "{%" in text:
        code = Code("" if dialect.runs_in_code else text, entry.format)
        text, is_unsure = conditions.run(text, code, variable)
        if is_unsure:
            report.changed(conditions.UNSURE, entry.label)
    remarks = [
        (_GO, "/*" in text),
        (_KRAMDOWN, is_markdown and "{::" in text),
        (_STYLED, is_markdown and ("none" in text or "hidden" in text) and "{" in text),
        (_PARAGRAPH, is_markdown and "display:" in text),
        (_OBSIDIAN, is_markdown and dialect.obsidian and "%%" in text),
        (_MDX, is_markdown and "{" in text),
        (_MODULE, dialect.mdx),
        *((pattern, True) for pattern in _hiding_shortcodes(text, dialect)),
    ]
    for pattern in (pattern for pattern, applies in remarks if applies):
        text = _without(text, pattern, entry.format)
    text = Code(text, entry.format).sub_outside(_JSX_UNSEEN, lambda found: "hidden")
    if text != entry.body:
        report.skipped("Remarks and other text that the old page did not show", entry.label)
    return text.strip("\n")


def _hiding_shortcodes(text: str, dialect: Dialect) -> Iterator[str]:
    """A pattern for each such shortcode, as Hugo, Zola or a Liquid plugin writes it."""
    for hugo, liquid, is_call in sorted(set(_SHORTCODE.findall(text))):
        name = hugo or liquid
        hides = dialect.hides(name)
        if not (name.lower() in HIDING if hides is None else hides):
            continue
        tag = re.escape(name)
        if hugo:
            opening = rf"\{{\{{[<%]\s*{tag}(?![\w-])"
            end = rf"\{{\{{[<%]\s*/\s*{tag}\s*[>%]\}}\}}"
        else:
            opening = rf"\{{%-?\s*{tag}(?![\w-])"
            end = rf"\{{%-?\s*end{'' if is_call else tag}\s*-?%\}}"
        inner = rf"(?:(?!{opening}|{end}).)*+"
        pair = f"{opening}{inner}(?:{opening}{inner}{end}{inner})*{end}"
        yield rf"(?:{pair}|{opening}[^{{}}]*[>%]\}}\}}?)"


def _without(text: str, pattern: str, format: str, guard: str = _LISTING) -> str:
    """Cut the matches that begin outside code and `guard`. With no `format`, nothing is code."""
    search = re.compile(f"(?P<guard>{guard})|{pattern}", re.DOTALL | re.MULTILINE).search
    code, parts, kept, position = Code(text if format else "", format), [], 0, 0
    rescans = 0
    while found := search(text, position):
        position = found.end()
        if span := code.span_at(found.start()):
            position = span[1]
        elif not found["guard"]:
            parts.append(text[kept : found.start()])
            kept = position = conditions.past_line(text, found.start(), position)
            if code.span_at(found.end() - 1):  # a backtick in the remark opens no code
                text, kept, position, rescans = text[kept:], 0, 0, rescans + 1
                code = Code(text if format and rescans < MAX_RESCANS else "", format)
    return "".join(parts) + text[kept:]
