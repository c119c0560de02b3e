"""LaTeX formulas to MathML, which browsers draw without a script or a font download."""

import re
from html import unescape

from math_core import LatexError, LatexToMathML

# A screenful of LaTeX. The converter recurses on braces, so longer ones are shown as typed.
MAX_FORMULA = 4_000
# Macros multiply their text, so they are bounded too, as is what one post's formulas may become.
MAX_EXPANSIONS = 100
MAX_MATHML = 4_000_000

_CONVERTER = LatexToMathML(fancy_error=False, max_expansions=MAX_EXPANSIONS)
_FORMULA = re.compile(
    r'<(?:span|code|pre><code class="language-math") data-math-style="(inline|display)">'
    r"([^<]*)</(?:span|code></pre|code)>"
)

# The content security policy forbids inline styles; static/markup.css has these as classes.
_STYLE = re.compile(r' style="([^"]*)"')
STYLE_CLASSES = {
    "text-align:left": "math-left",
    "text-align:right": "math-right",
    "padding-left:0": "math-flush-left",
    "padding-right:0": "math-flush-right",
    "padding-left:1em": "math-indent",
    "width:50%": "math-half",
    "width:100%": "math-full",
    "border-top:0.05emsolidcurrentcolor": "math-rule-top",
    "border-bottom:0.05emsolidcurrentcolor": "math-rule-bottom",
    "border-left:0.05emsolidcurrentcolor": "math-rule-left",
    "border-right:0.05emsolidcurrentcolor": "math-rule-right",
}


def typeset(html: str) -> str:
    """Replace the formulas that the Markdown parser marked. What is not LaTeX stays as typed."""
    allowance = MAX_MATHML

    def formula(found: re.Match[str]) -> str:
        nonlocal allowance
        display = found[1] == "display"
        if allowance > 0 and (mathml := _mathml(unescape(found[2]), display)):
            allowance -= len(mathml)
            return mathml
        if found[0].startswith("<pre>"):
            return f"<pre><code>{found[2]}</code></pre>"
        fence = "$$" if display else "$"
        return fence + found[2] + fence

    return _FORMULA.sub(formula, html) if "data-math-style" in html else html


def _mathml(latex: str, display: bool) -> str | None:
    if len(latex) > MAX_FORMULA:
        return None
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError:
        return None
    return _STYLE.sub(_without_style, mathml)


def _without_style(found: re.Match[str]) -> str:
    rules = found[1].replace(" ", "").split(";")
    if rules[0].startswith("color:"):
        return f' mathcolor="{rules[0].removeprefix("color:")}"'
    classes = " ".join(STYLE_CLASSES[rule] for rule in rules if rule in STYLE_CLASSES)
    return f' class="{classes}"' if classes else ""
