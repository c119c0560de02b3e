"""Markdown to HTML that is not yet safe. The only module that calls comrak."""

import re
from urllib.parse import quote

import comrak

from blog.markup.characters import printable
from blog.markup.limits import check_tables

# Finding bare addresses is quadratic in their number, so past this many they stay text.
MAX_EMAIL_ADDRESSES = 5_000

_OUTPUT = comrak.RenderOptions()
_OUTPUT.tasklist_classes = True
_OUTPUT.unsafe_ = True  # raw HTML is kept for the sanitiser to judge

# comrak strikes out text between single tildes, which ruins "3~5 minutes at 180~200 degrees".
# They pass through it disguised as a noncharacter, which no printable source contains.
_LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
_DISGUISE = "\ufdd0"


def markdown_to_html(source: str) -> str:
    """CommonMark with GitHub's extensions. Formulas are marked for `maths.typeset`."""
    check_tables(source)
    extensions = _extensions(autolink=source.count("@") <= MAX_EMAIL_ADDRESSES)
    html = comrak.render_markdown(_LONE_TILDE.sub(_DISGUISE, source), extensions, None, _OUTPUT)
    if "~" in source:
        html = html.replace(_DISGUISE, "~").replace(quote(_DISGUISE), "~")
    return printable(html) if "&#" in source else html  # "&#1;" is a control character by now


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
