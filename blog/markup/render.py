"""A post's source in, safe HTML and plain text out."""

import threading
from dataclasses import dataclass, replace
from typing import Literal

from blog.errors import TooLarge
from blog.markup import embeds, limits, prose
from blog.markup.anchors import Heading, anchor
from blog.markup.characters import printable
from blog.markup.elements import Picture, PictureLookup, finish_blocks, finish_images
from blog.markup.highlight import highlight
from blog.markup.markdown import markdown_to_html
from blog.markup.maths import typeset
from blog.markup.plain import text_to_html
from blog.markup.sanitise import sanitise
from blog.worker import Died, Worker

__all__ = ["RENDERER_VERSION", "Format", "Heading", "Picture", "Rendered", "render"]

# Raise this when the same source would render differently: stored posts are then rendered again.
RENDERER_VERSION = 2

Format = Literal["markdown", "html", "text"]

# A server's threads render in a worker: the libraries hold the interpreter while they work, which
# would stop every reader. It waits out a pause in the author's typing.
_WORKER = Worker(limits.MAX_SECONDS, idle_seconds=120)


@dataclass(frozen=True)
class Rendered:
    """Everything that is derived from a post's source."""

    html: str  # safe, and without the site's prefix: see `links.rebase`
    text: str  # the prose, a line for each block
    code: str  # the text of the code blocks
    linked: str  # the text of the links, a line for each
    excerpt: str
    words: int  # of prose, for the reading time
    headings: tuple[Heading, ...]
    hidden: tuple[str, ...]  # what was removed, such as "script" or "iframe from example.com"


def render(source: str, format: Format, images: PictureLookup | None = None) -> Rendered:
    """Render a post, or raise TooLarge. `images` describes the image at a "/media/..." address."""
    is_alone = threading.current_thread() is threading.main_thread()
    try:
        done = _render(source, format) if is_alone else _WORKER.call(_render, source, format)
    except Died as error:
        raise TooLarge(
            f"This text takes over {limits.MAX_SECONDS} seconds, or too much memory, to lay out. "
            "Split it, or simplify it.",
            "body",
        ) from error
    return replace(done, html=finish_images(done.html, images))


def _render(source: str, format: Format) -> Rendered:
    limits.check_length(source)
    hidden: list[str] = []
    code: list[str] = []

    unsafe = _to_html(printable(source), format)
    limits.check_structure(unsafe)
    unsafe = prose.mark_more(embeds.mark_frames(unsafe, hidden))
    safe = sanitise(unsafe, hidden, typed_by_hand=format == "markdown")

    safe, headings = anchor(safe)
    text = prose.prose(safe)
    html = highlight(embeds.write_frames(prose.without_more(safe)), code)
    return Rendered(
        html=finish_blocks(html),
        text=text,
        code="\n".join(code),
        linked=prose.linked_words(safe),
        excerpt=prose.excerpt(safe, text),
        words=prose.count_words(text),
        headings=headings,
        hidden=tuple(dict.fromkeys(hidden)),
    )


def _to_html(source: str, format: Format) -> str:
    if format == "markdown":
        return embeds.mark_bare_videos(typeset(markdown_to_html(source)))
    return text_to_html(source) if format == "text" else source
