"""How much a post may ask of the renderer. Past these it would take minutes or gigabytes."""

import re
from collections import Counter

from blog.errors import TooLarge
from blog.markup.tags import names

MAX_CHARACTERS = 2_000_000  # three long novels
MAX_CHARACTERS_WITH_IMAGES = 10_000_000  # room for a couple of photos pasted in as data: URIs
MAX_TAGS = 400_000  # opening and closing; a table of ten columns and 15,000 rows fits
MAX_AMPERSANDS = 100_000  # the sanitiser is quadratic in how many one paragraph holds
MAX_TABLE_CELLS = MAX_TAGS // 2
MAX_DEPTH = 400  # parsing is quadratic in depth, and browsers flatten anything past 512
MAX_REOPENED = 300_000  # a parser copies each unclosed <b> or <font> into every later paragraph
MAX_SECONDS = 20  # of the processor, for whatever these miss. The longest real post takes one.

_EMBEDDED_IMAGE = re.compile(r";base64,[A-Za-z0-9+/]+")
_TABLE = re.compile(r"\n(?=[^|\n]*\|)([-:| \t>]++)((?:\n[^\n]+)++)")  # from its row of dashes on
_SURELY_TOO_DEEP = 5 * MAX_DEPTH  # a line of code may open with more ">" than a quote may
_QUOTE_OR_NOTE = r"[-+*\d.) \t]*+(?:>|\[\^[^]\s]*+]:)"
_DEEP_LINE = re.compile(rf"^(?:{_QUOTE_OR_NOTE}){{{_SURELY_TOO_DEEP}}}", re.MULTILINE)
_AMPERSAND = re.compile(r"&(?!quot;|[lg]t;)")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*)")
_FORMATTING = names("b big code em font i nobr s small strike strong tt u")
_NEED_NO_END_TAG = names(
    "a area br col dd dt embed hr img input li link meta option p param source td th tr track wbr"
)


def check_length(source: str) -> None:
    """Refuse a body that is too long to render quickly."""
    if len(source) <= MAX_CHARACTERS:
        return
    if len(source) > MAX_CHARACTERS_WITH_IMAGES or (
        len(_EMBEDDED_IMAGE.sub("", source)) > MAX_CHARACTERS
    ):
        raise TooLarge(
            f"A post can hold {MAX_CHARACTERS:,} characters ({MAX_CHARACTERS_WITH_IMAGES:,} with "
            "embedded images). Split it, or move its images to the media library.",
            "body",
        )


def check_markdown(markdown: str) -> None:
    """Refuse what would stall the parser: endless quotes, and tables with too many cells."""
    if markdown.count(">") + markdown.count("[^") >= _SURELY_TOO_DEEP and _DEEP_LINE.search(
        markdown
    ):
        raise _too_deep()
    if markdown.count("|") * markdown.count("\n") <= MAX_TABLE_CELLS:
        return
    cells = sum(dashes.count("|") * rows.count("\n") for dashes, rows in _TABLE.findall(markdown))
    if cells > MAX_TABLE_CELLS:
        raise TooLarge(f"A post's tables can hold {MAX_TABLE_CELLS:,} cells in all.", "body")


def check_structure(html: str) -> None:
    """Refuse HTML with too many elements, or too many open at once, without parsing it."""
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise TooLarge(f"A post can hold {MAX_TAGS:,} HTML tags. Split it into parts.", "body")
    if html.count("&") > MAX_AMPERSANDS and len(_AMPERSAND.findall(html)) > MAX_AMPERSANDS:
        raise TooLarge(f"A post can hold {MAX_AMPERSANDS:,} ampersands. Split it.", "body")
    if tags > MAX_DEPTH:
        _check_depth(html)


def _check_depth(html: str) -> None:
    unclosed: Counter[str] = Counter()
    depth = formatting = reopened = 0
    for slash, name in _TAG.findall(html.lower()):
        reopened += formatting
        if name not in _NEED_NO_END_TAG and (unclosed[name] or not slash):
            step = -1 if slash else 1
            unclosed[name] += step
            depth += step
            formatting += step if name in _FORMATTING else 0
        if depth > MAX_DEPTH or reopened > MAX_REOPENED:
            raise _too_deep()


def _too_deep() -> TooLarge:
    return TooLarge(
        f"A post can nest quotes, lists and HTML elements {MAX_DEPTH} deep at most. "
        "Look for tags that are opened and never closed.",
        "body",
    )
