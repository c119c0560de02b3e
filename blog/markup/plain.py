"""Plain text as HTML: paragraphs, line breaks and links, and nothing else."""

import re
from html import escape

from blog.markup import bare_addresses
from blog.markup.characters import printable

_PARAGRAPH_BREAK = re.compile(r"\n(?:[^\S\n]*\n)+")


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
    for start, end in bare_addresses.spans(text):
        url = escape(text[start:end])
        parts += [escape(text[position:start]), f'<a href="{url}"{link_attributes}>{url}</a>']
        position = end
    return "".join(parts) + escape(text[position:])
