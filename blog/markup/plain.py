"""Plain text as HTML: paragraphs, line breaks and links, and nothing else."""

import re
from html import escape

from blog.markup.characters import printable

_PARAGRAPH_BREAK = re.compile(r"\n(?:[^\S\n]*\n)+")
_URL = re.compile(r"\bhttps?://\w[^\s<>\"\u3000-\u303f\uff00-\uffef]*", re.ASCII | re.IGNORECASE)
_SENTENCE_PUNCTUATION = ".,;:!?'*’”»…"


def render_comment(text: str) -> str:
    """A reader's comment as safe HTML. Its links earn their targets no search ranking."""
    return text_to_html(printable(text), ' rel="nofollow ugc"')


def text_to_html(text: str, link_attributes: str = "") -> str:
    """Blank lines separate paragraphs, other line breaks are kept, and addresses become links."""
    return "\n".join(
        "<p>" + _linked(paragraph.strip(), link_attributes).replace("\n", "<br>\n") + "</p>"
        for paragraph in _PARAGRAPH_BREAK.split(text)
        if paragraph.strip()
    )


def _linked(text: str, link_attributes: str) -> str:
    parts, position = [], 0
    for found in _URL.finditer(text):
        url = _without_trailing_punctuation(found[0])
        parts.append(escape(text[position : found.start()]))
        parts.append(f'<a href="{escape(url)}"{link_attributes}>{escape(url)}</a>')
        position = found.start() + len(url)
    return "".join(parts) + escape(text[position:])


def _without_trailing_punctuation(url: str) -> str:
    """Leave out the sentence's full stop or bracket, but keep the one in /wiki/Mercury_(planet)."""
    bare = url.rstrip(_SENTENCE_PUNCTUATION + ")]")
    if bare.count("(") > bare.count(")") and url.startswith(")", len(bare)):
        return bare + ")"
    return bare
