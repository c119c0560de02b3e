"""Ids within a post: one for each heading, none twice, and none that the page itself uses."""

import re
import unicodedata
from dataclasses import dataclass
from html import unescape

from blog.markup.prose import without_footnote_marks
from blog.markup.tags import attributes, escaped, line_of, start_tag

# The ids that a theme may use around a post. Any other stays as the author's old blog had it.
_PAGES_OWN = re.compile(r"comments|comment-(?:held|\d+)|site-(?:main|related|series)")

_HEADING = re.compile(r"<h([1-6])([^>]*)>((?:[^<]++|<(?!/?h[1-6]))*+)</h\1>")
_NAMED_TAG = re.compile(r'<(\w+)(?: [a-z-]+="[^"]*")*? (?:id|name)="[^>]*>')
_CHOSEN_ID = re.compile(r"\{:? ?#([\w.:-]+) ?\}\s*$")
_LINK_TO_FRAGMENT = re.compile(r'(<a (?:[^>]* )?href="#)([^"]+)"')
_PUNCTUATION = re.compile(r"[^\w -]")


@dataclass(frozen=True)
class Heading:
    """A line in a table of contents."""

    level: int
    id: str
    text: str


def anchor(html: str) -> tuple[str, tuple[Heading, ...]]:
    """Give each heading of sanitised HTML an id. Links follow an id that had to be renamed."""
    ids = _Ids()
    if ' id="' in html or ' name="' in html:
        html = _NAMED_TAG.sub(ids.keep, html)
    html = _HEADING.sub(ids.anchor_heading, html)
    if ids.renamed:
        html = _LINK_TO_FRAGMENT.sub(ids.retarget, html)
    return html, tuple(ids.headings)


class _Ids:
    """The ids given out so far in one post."""

    def __init__(self) -> None:
        self.headings: list[Heading] = []
        self.renamed: dict[str, str] = {}
        self._repeats: dict[str, int] = {}

    def keep(self, found: re.Match[str]) -> str:
        given = attributes(found[0])
        old_style = given.pop("name", "")
        name = given.pop("id", "") or old_style
        return start_tag(found[1], given | ({"id": self._claim(name)} if name else {}))

    def anchor_heading(self, found: re.Match[str]) -> str:
        level, given, content = found[1], attributes(found[2]), found[3]
        if chosen := _CHOSEN_ID.search(content):
            content = content[: chosen.start()].rstrip()
        if not (text := line_of(without_footnote_marks(content))):
            return found[0]
        target = given.get("id") or self._claim(chosen[1] if chosen else _slug(text))
        self.headings.append(Heading(int(level), target, text))
        # Hidden from screen readers, which would read it as part of the heading.
        link = f'<a class="anchor" href="#{escaped(target)}" aria-hidden="true" tabindex="-1"></a>'
        return f"{start_tag(f'h{level}', given | {'id': target})}{content}{link}</h{level}>"

    def retarget(self, found: re.Match[str]) -> str:
        target = self.renamed.get(unescape(found[2]))
        return f'{found[1]}{escaped(target)}"' if target else found[0]

    def _claim(self, name: str) -> str:
        wanted = unique = f"post-{name}" if _PAGES_OWN.fullmatch(name) else name
        while unique in self._repeats:
            self._repeats[wanted] += 1
            unique = f"{wanted}-{self._repeats[wanted]}"
        self._repeats[unique] = 0
        if wanted != name:
            self.renamed.setdefault(name, unique)
        return unique


def _slug(text: str) -> str:
    """A heading's id as GitHub makes it, so that a table of contents written there works."""

    def vowel_signs_only(found: re.Match[str]) -> str:
        return found[0] if unicodedata.category(found[0]) in ("Mn", "Mc") else ""

    return _PUNCTUATION.sub(vowel_signs_only, text.lower()).replace(" ", "-") or "section"
