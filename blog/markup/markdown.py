"""Markdown to HTML that is not yet safe. The only module that calls comrak."""

import re
from urllib.parse import quote

import comrak

_EXTENSIONS = comrak.ExtensionOptions()
_EXTENSIONS.alerts = True
_EXTENSIONS.autolink = True
_EXTENSIONS.cjk_friendly_emphasis = True
_EXTENSIONS.footnotes = True
_EXTENSIONS.math_code = True
_EXTENSIONS.math_dollars = True
_EXTENSIONS.strikethrough = True
_EXTENSIONS.table = True
_EXTENSIONS.tasklist = True

_OUTPUT = comrak.RenderOptions()
_OUTPUT.tasklist_classes = True
_OUTPUT.unsafe_ = True  # raw HTML is kept for the sanitiser to judge

# comrak strikes out text between single tildes, which ruins "3~5 minutes at 180~200 degrees".
# They pass through it disguised as a noncharacter, which no printable source contains.
_LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
_DISGUISE = "\ufdd0"


def markdown_to_html(source: str) -> str:
    """CommonMark with GitHub's extensions. Formulas are marked for `maths.typeset`."""
    html = comrak.render_markdown(_LONE_TILDE.sub(_DISGUISE, source), _EXTENSIONS, None, _OUTPUT)
    return html.replace(_DISGUISE, "~").replace(quote(_DISGUISE), "~")
