"""Markdown to HTML that is not yet safe. The only module that calls comrak."""

import re
from urllib.parse import quote

import comrak

from blog.markup import bare_addresses, dollars
from blog.markup.characters import printable
from blog.markup.limits import check_markdown

# Finding bare addresses is quadratic in their number, so past this many they stay text.
MAX_EMAIL_ADDRESSES = 5_000

_OUTPUT = comrak.RenderOptions()
_OUTPUT.tasklist_classes = True
_OUTPUT.unsafe_ = True  # raw HTML is kept for the sanitiser to judge

# Signs that comrak would misread pass through it disguised as noncharacters, which no printable
# source contains. Text between single tildes would be struck out, as in "3~5 minutes at 180~200".
_LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
_TILDE, _DOLLAR = "\ufdd0", "\ufdd1"
# comrak finds an address only between spaces. This one is taken out again.
_SPACE = " \ufdd2 "


def markdown_to_html(source: str) -> str:
    """CommonMark with GitHub's extensions. Formulas are marked for `maths.typeset`."""
    check_markdown(source)
    extensions = _extensions(autolink=source.count("@") <= MAX_EMAIL_ADDRESSES)
    disguised = _LONE_TILDE.sub(_TILDE, source)
    if "$" in source:
        disguised = dollars.disguise_prose(disguised, _DOLLAR)
    if "://" in source and not source.isascii():
        disguised = _with_addresses_set_off(disguised)
    html = comrak.render_markdown(disguised, extensions, None, _OUTPUT)
    if disguised != source:
        for disguise, sign in ((_TILDE, "~"), (_DOLLAR, "$"), (_SPACE, "")):
            html = html.replace(disguise, sign).replace(quote(disguise), sign)
    return printable(html) if "&#" in source else html  # "&#1;" is a control character by now


def _with_addresses_set_off(source: str) -> str:
    parts, position = [], 0
    for start, end in bare_addresses.spans(source):
        if not source.endswith((*"(<[\"'=/", "]: "), 0, start):  # else it is already a link's
            before, after = (
                _SPACE if bare_addresses.UNSPACED.match(neighbour) else ""
                for neighbour in (source[start - 1 : start], source[end : end + 4].lstrip(".,)"))
            )
            parts += [source[position:start], before, source[start:end], after]
            position = end
    return "".join(parts) + source[position:]


def _extensions(*, autolink: bool) -> comrak.ExtensionOptions:
    extensions = comrak.ExtensionOptions()
    extensions.alerts = True
    extensions.autolink = autolink
    extensions.cjk_friendly_emphasis = True
    extensions.footnotes = True
    extensions.math_code = True
    extensions.math_dollars = True
    extensions.strikethrough = True
    extensions.table = True
    extensions.tasklist = True
    return extensions
