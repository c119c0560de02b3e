"""Runs as much of Liquid and Nunjucks as decides what a page shows: comments and conditions."""

import re
from dataclasses import dataclass, field

from blog.errors import Invalid
from blog.exchange.readers.code import Code
from blog.exchange.readers.static_site.body.expressions import Lookup, Scope, both, either, negated
from blog.markup.limits import MAX_CHARACTERS

UNSURE = "Text that only the old site's templates could decide to show is kept as an HTML comment"
# Liquid itself refuses more.
MAX_DEPTH = 100

_TAG = re.compile(
    r"\{%-?\s*(?P<name>#|\w+)(?P<rest>(?:(?!\{%).)*?)-?%\}"
    r"|\{\{-?\s*(?P<output>\w+)\s*(?:\|[^{}]*)?-?\}\}",
    re.DOTALL,
)
_RANGE = re.compile(r"\(\d+\.\.\d+\)")


@dataclass(slots=True)
class _Block:
    """An open tag. `shows` is about its present branch; None means that nothing tells."""

    name: str
    subject: str = ""
    shows: bool | None = True
    taken: bool | None = False
    parts: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    """What is kept of its earlier branches."""


def run(text: str, code: Code, lookup: Lookup) -> tuple[str, bool]:
    """The text that was shown, and whether any had to be put in a comment for want of knowing."""
    template, kept, position = _Template(lookup), 0, 0
    verbatim = {"raw", "verbatim", "codeblock"}  # one that has no end is not looked for again
    while tag := _TAG.search(text, position):
        position = tag.end()
        if template.is_showing and code.span_at(tag.start()):
            continue
        if tag["name"] in verbatim and template.is_showing:
            end = re.compile(rf"\{{%-?\s*end{tag['name']}\s*-?%\}}").search(text, position)
            position = end.end() if end else position
            verbatim -= set() if end else {tag["name"]}
            continue
        template.write(text[kept : tag.start()])
        kept = tag.start()
        if tag["output"] in template.captured:
            template.write(template.use(tag["output"]))
            kept = position
        elif (value := template.assigned(tag["output"])) and "|" not in tag[0]:
            template.write(value)
            kept = position
        elif tag["name"] and template.obey(tag["name"], tag["rest"].strip()):
            kept = past_line(text, tag.start(), position)
    template.write(text[kept:])
    return template.finish(), template.is_unsure


def past_line(text: str, start: int, end: int) -> int:
    """Where the text goes on after a cut, which takes along a line that it had to itself."""
    return end + (text[start - 1 : start] in "\n" and text[end : end + 1] == "\n")


class _Template:
    def __init__(self, lookup: Lookup) -> None:
        self._scope = Scope(lookup)
        self._blocks = [_Block("")]
        self._unused: dict[str, str] = {}
        self.captured: dict[str, str] = {}
        self._repeated = 0
        self.is_unsure = False

    @property
    def is_showing(self) -> bool:
        return self._blocks[-1].shows is not False

    def write(self, text: str) -> None:
        self._blocks[-1].parts.append(text)

    def use(self, name: str) -> str:
        self._unused.pop(name, None)
        return self._counted(self.captured[name])

    def assigned(self, name: str) -> str:
        value = self._scope.assigned.get(name)
        return self._counted(value) if isinstance(value, str) else ""

    def obey(self, name: str, rest: str) -> bool:
        """Follow a tag. False if it is one that stays in the text."""
        block = self._blocks[-1]
        if block.name == "comment" and name not in ("comment", "endcomment"):
            return True
        if name in ("assign", "set") and "=" in rest:
            variable, _, value = rest.partition("=")
            certain = all(each.shows for each in self._blocks)
            self._scope.assigned[variable.strip()] = self._scope.value(value) if certain else None
        elif name in ("if", "unless", "case", "comment", "capture", "set", "for"):
            self._open(name, rest)
        elif name in ("elsif", "elif", "elseif", "else", "when"):
            if not block.name:
                return False
            self._branch(self._holds(name, rest))
        elif block.name and name == f"end{block.name}":
            self._close()
        else:
            return name in ("#", "liquid")
        # A loop that cannot be followed says, in its comment, what it went through.
        return name != "for" or bool(self._blocks[-1].shows)

    def finish(self) -> str:
        while len(self._blocks) > 1:
            self._close()
        asides = [f"\n\n{self._aside(text)}" for text in self._unused.values()]
        return "".join(self._blocks[0].parts + asides)

    def _counted(self, text: str) -> str:
        self._repeated += len(text)
        if self._repeated > MAX_CHARACTERS:
            raise Invalid("Its templates repeat more text than a post can hold.")
        return text

    def _open(self, name: str, rest: str) -> None:
        if len(self._blocks) > MAX_DEPTH:
            raise Invalid(f"More than {MAX_DEPTH} template tags are open at once. Close them.")
        is_test = name in ("if", "unless", "for")
        shows = self._holds(name, rest) if is_test else name not in ("case", "comment")
        self._blocks.append(_Block(name, rest, shows, shows))

    def _branch(self, holds: bool | None) -> None:
        block = self._blocks[-1]
        text, block.parts = "".join(block.parts), []
        if block.shows is not False:
            block.shown.append(text if block.shows else self._aside(text))
        block.shows = both(negated(block.taken), holds)
        block.taken = either(block.taken, holds)

    def _close(self) -> None:
        self._branch(False)
        block = self._blocks.pop()
        text = "".join(block.shown)
        if block.name not in ("capture", "set"):
            self.write(text)
        elif all(each.shows for each in self._blocks):
            self.captured[block.subject] = self._unused[block.subject] = text

    def _aside(self, text: str) -> str:
        """One line, because in Markdown an empty line would end the comment."""
        words = " ".join(text.split()).replace("--", "- -")
        self.is_unsure |= bool(words)
        return words and f"<!-- {words} -->" + "\n" * text.endswith("\n")

    def _holds(self, name: str, test: str) -> bool | None:
        if name == "for":
            items = test.partition(" in ")[2].strip().partition(" ")[0]
            return bool(_RANGE.fullmatch(items) or self._scope.value(items)) or None
        if name == "when":
            subject = self._blocks[-1].subject
            test = " or ".join(f"{subject} == {each}" for each in re.split(r",| or ", test))
        result = name == "else" or self._scope.truth(test)
        return negated(result) if name == "unless" else result
