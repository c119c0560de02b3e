"""Telling the dollar signs of prices and shell variables from those around a formula."""

import re

_IN_PARAGRAPH = r"(?:[^\n{0}]|\n(?![ \t>]*\n))"
# What the parser will meet next that matters here. A pair is only looked ahead at, so that its
# second sign can open the next pair if this one is prose.
_PIECE = re.compile(
    r"\\.|(`++)(?:" + _IN_PARAGRAPH.format("") + r"*?(?<!`)\1(?!`))?"  # an escape, or code
    r"|(?P<fence>\$\$?+)(?=(?P<inside>(?:\\.|" + _IN_PARAGRAPH.format(r"$\\") + r")++)(?P=fence))"
)
_LATEX = re.compile(r"\\[a-zA-Z]|[\^_]\{|\^\w|^_")
_OPERATOR = re.compile(r"[=+<>*]| - |\b\w_\w\b")
# Two letters or more that stand alone, but for the names that formulas use.
_WORD = (
    r"(?<!\S)(?!(?:a?sin|a?cos|a?tan|log|ln|lg|exp|mod|m[ia][nx]|gcd|lim|det|d[a-z])\b)"
    r"[^\W\d_]{2,}+[.,;:!?]*+(?!\S)"
)
_A_WORD = re.compile(_WORD)
_A_SENTENCE = re.compile(rf"(?:^[\d.,]++|{_WORD})\s++{_WORD}|[\u3001-\u30ff\u3400-\u9fff\uff0c]")
# In "$HOME/$USER", the pair holds a variable or ends in a joiner, and runs on into the next.
_VARIABLE = re.compile(r"[{(]?[A-Z][A-Z_]{2,}|\{\w+\}|[a-zA-Z_]\w+[/:.\"']")
_UNFINISHED = re.compile(r"""[-–/:=(,;."'_\[{]$|\s[A-Z]{1,3}$""")
_RUNS_ON = re.compile(r"[a-zA-Z0-9({]")


def disguise_prose(source: str, disguise: str) -> str:
    """Replace each dollar sign that would open a formula, where what follows is no formula."""
    parts, copied, position = [], 0, 0
    while found := _PIECE.search(source, position):
        position = found.end()
        if fence := found["fence"]:
            end = found.end("inside") + len(fence)
            before = source[found.start() - 1 : found.start()]
            if _is_formula(before, fence, found["inside"], source[end : end + 1]):
                position = end
            else:
                parts += [source[copied : found.start()], disguise * len(fence)]
                copied = position
    return "".join(parts) + source[copied:]


def _is_formula(before: str, fence: str, inside: str, after: str) -> bool:
    if fence == "$" and (inside != inside.strip() or after.isdigit()):
        return False
    has_own_lines = fence == "$$" and before in "\n" and after in "\n"
    if has_own_lines or _LATEX.search(inside) or inside.startswith("`"):
        return True
    is_price = before.isascii() and before.isalnum()  # 100$, US$
    is_rating = "$" in (fence[1:], after) and not inside.strip(" ,-–/")  # $$-$$$
    has_words = _A_SENTENCE.search(inside) or (
        " " in inside and _A_WORD.search(inside) and not _OPERATOR.search(inside)
    )
    is_shell = _RUNS_ON.match(after) and (_UNFINISHED.search(inside) or _VARIABLE.match(inside))
    return not (is_price or is_rating or has_words or is_shell)
