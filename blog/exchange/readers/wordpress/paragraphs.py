"""WordPress's classic editor stores paragraphs as blank lines. This writes them as HTML."""

import re

_BLOCKS = (
    "address|article|aside|blockquote|caption|center|col|colgroup|dd|details|div|dl|dt|fieldset|"
    "figcaption|figure|footer|form|h[1-6]|header|hr|legend|li|nav|ol|p|section|summary|table|"
    "tbody|td|tfoot|th|thead|tr|ul"
)
_BOUNDARY = re.compile(
    rf"<(pre|script|style|textarea|svg|select)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)"
    rf"|<(/?)({_BLOCKS})(?=[\s/>])[^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE_BREAK = re.compile(r"(<br\s*/?>)\s*|(<(video|audio|math)\b.*?(?:</\3>|\Z)|<[^<>]*>)|\n", re.S)
_ONLY_TAGS = re.compile(r"(?:\s|</?(?:a|span|font|b|i|em|strong)\b[^<>]*>)*", re.IGNORECASE)

# A paragraph may not stand inside the first, and is not needed for one line inside the second.
_PHRASING = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary", "legend", "caption"}
_TIGHT = {"li", "td", "th", "dd", "div", "figure", "figcaption", "address"}
_EMPTY = {"hr", "col"}


def add_paragraphs(html: str) -> str:
    parts: list[str] = []
    inside: list[str] = []
    start = 0
    for boundary in _BOUNDARY.finditer(html):
        parts += _wrap(html[start : boundary.start()], inside[-1] if inside else ""), boundary[0]
        start = boundary.end()
        name = (boundary[3] or "").lower()
        if name and inside[-1:] == ["p"] and not boundary[2]:
            inside.pop()  # a block ends a paragraph that was left open
        if boundary[2] and name in inside:
            while inside.pop() != name:
                pass
        elif name and not boundary[2] and name not in _EMPTY:
            inside.append(name)
    parts.append(_wrap(html[start:], inside[-1] if inside else ""))
    return "".join(parts).strip()


def _wrap(run: str, parent: str) -> str:
    """Wrap the text between two block tags in paragraphs."""
    if _ONLY_TAGS.fullmatch(run):
        return run
    paragraphs = [_with_breaks(each.strip()) for each in _BLANK_LINE.split(run.strip())]
    if parent in _PHRASING or (parent in _TIGHT and len(paragraphs) == 1):
        return ("</p>\n<p>" if parent == "p" else "<br>\n").join(paragraphs)
    return "".join(f"\n<p>{paragraph}</p>\n" for paragraph in paragraphs)


def _with_breaks(paragraph: str) -> str:
    if "\n" not in paragraph:
        return paragraph
    return _LINE_BREAK.sub(lambda found: found[1] or found[2] or "<br>\n", paragraph)
