"""Where a post's source holds code, which an import must leave exactly as it is."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property

# It gives up at the next opening tag, so that many unclosed ones cost no more than one.
_HTML_CODE = (
    r"<(?P<tag>pre|code|script|style|textarea)\b(?:[^<]++|<(?!/?(?P=tag)\b))*+</(?P=tag)\s*>"
)
_IN_HTML = re.compile(_HTML_CODE, re.DOTALL | re.IGNORECASE)
_IN_MARKDOWN = re.compile(
    r"^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)"
    r".*?(?:\n[ \t>]*(?P=fence)[`~]*[ \t\r]*$|\Z)"
    r"|(?<![`\\])(?P<ticks>`++)(?:(?!\n[ \t]*\n).)+?(?<!`)(?P=ticks)(?!`)"
    r"|(?P<indented>(?:\A|(?<=\n\n))(?:(?: {4}|\t)[^\n]*\n*)++)"
    rf"|{_HTML_CODE}",
    re.DOTALL | re.MULTILINE,
)
# After a list item, a footnote or a line of HTML, indented text goes on with it and is no code.
_CONTINUED = re.compile(r"[ \t]|[-*+][ \t]|\d+[.)][ \t]|\[\^|<")


class Code:
    """The spans of code in `text`. They are found only if something asks."""

    def __init__(self, text: str, format: str) -> None:
        self.text = text
        self._pattern = _IN_MARKDOWN if format == "markdown" else _IN_HTML

    def span_at(self, position: int) -> tuple[int, int] | None:
        index = bisect_right(self._spans, position, key=lambda span: span[0]) - 1
        return self._spans[index] if index >= 0 and position < self._spans[index][1] else None

    def sub_outside(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> str:
        return pattern.sub(
            lambda found: found[0] if self.span_at(found.start()) else replace(found), self.text
        )

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        spans, position = [], 0
        while found := self._pattern.search(self.text, position):
            if found.lastgroup == "indented" and self._continues(found.start()):
                position = found.start() + 1
            else:
                spans.append(found.span())
                position = found.end()
        return spans

    def _continues(self, start: int) -> bool:
        end = start
        while end and self.text[end - 1] == "\n":
            end -= 1
        return bool(end and _CONTINUED.match(self.text, self.text.rfind("\n", 0, end) + 1))
