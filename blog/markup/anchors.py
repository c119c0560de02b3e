"""Ids within a post: one for each heading, none twice, and none that the page itself uses."""

import re
import unicodedata
from dataclasses import dataclass
from html import escape, unescape
from urllib.parse import unquote

from blog.markup.tags import attributes, line_of, start_tag

# Every id in a post starts with this, so templates must not use it.
ID_PREFIX = "p-"

_HEADING = re.compile(r"<h([1-6])([^>]*)>((?:[^<]++|<(?!/?h[1-6]))*+)</h\1>")
_ID = re.compile(r' (?:id|name)="([^"]*)"(?=[^<>]*>)')
_CHOSEN_ID = re.compile(r"\{#([\w-]+)\}\s*$")
_FOOTNOTE_MARK = re.compile(r'<sup class="footnote-ref">.*?</sup>')
_LINK_TO_FRAGMENT = re.compile(r'(<a (?:[^>]* )?href=")(/(?!/|media/)[^"#]*)?#([^"]+)"')
_PUNCTUATION = re.compile(r"[^\w -]")


@dataclass(frozen=True)
class Heading:
    """A line in a table of contents."""

    level: int
    id: str
    text: str


def anchor(html: str) -> tuple[str, tuple[Heading, ...]]:
    """Prefix the ids in sanitised HTML, give every heading one, and point links at the new ids."""
    repeats: dict[str, int] = {}
    headings: list[Heading] = []

    def claim(name: str) -> str:
        wanted = unique = _prefixed("-".join(name.split()))
        while unique in repeats:
            repeats[wanted] += 1
            unique = f"{wanted}-{repeats[wanted]}"
        repeats[unique] = 0
        return unique

    def rename(found: re.Match[str]) -> str:
        tag = html[html.rfind("<", 0, found.start()) : html.find(">", found.end())]
        if found[0].startswith(" name") and ' id="' in tag:
            return ""
        return f' id="{escape(claim(unescape(found[1])))}"'

    def heading(found: re.Match[str]) -> str:
        level, given, content = found[1], attributes(found[2]), found[3]
        if chosen := _CHOSEN_ID.search(content):
            content = content[: chosen.start()].rstrip()
        if not (text := line_of(_FOOTNOTE_MARK.sub("", content))):
            return found[0]
        target = given.get("id") or claim(chosen[1] if chosen else _slug(text))
        headings.append(Heading(int(level), target, text))
        # Hidden from screen readers, which would read it as part of the heading.
        link = f'<a class="anchor" href="#{escape(target)}" aria-hidden="true" tabindex="-1"></a>'
        return f"{start_tag(f'h{level}', given | {'id': target})}{content}{link}</h{level}>"

    def retarget(found: re.Match[str]) -> str:
        start, page, fragment = found.groups("")
        if page:
            in_a_post = not fragment.startswith("comment")
        else:
            in_a_post = _prefixed(unquote(unescape(fragment))) in repeats or (
                _prefixed(unescape(fragment)) in repeats
            )
        return f'{start}{page}#{_prefixed(fragment)}"' if in_a_post else found[0]

    links_within = 'href="#' in html or 'href="/' in html
    if ' id="' in html or ' name="' in html:
        html = _ID.sub(rename, html)
    anchored = _HEADING.sub(heading, html)
    return _LINK_TO_FRAGMENT.sub(retarget, anchored) if links_within else anchored, tuple(headings)


def _prefixed(name: str) -> str:
    return name if name.startswith(ID_PREFIX) else ID_PREFIX + name


def _slug(text: str) -> str:
    """As GitHub makes them, so that a table of contents written there still works."""

    def vowel_signs_only(found: re.Match[str]) -> str:
        return found[0] if unicodedata.category(found[0]) in ("Mn", "Mc") else ""

    return _PUNCTUATION.sub(vowel_signs_only, text.lower()).replace(" ", "-") or "section"
