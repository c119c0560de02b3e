"""The passage of a post that shows why a search found it."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, repeat
from typing import NamedTuple

from sqlalchemy import JSON, Connection, bindparam, select

from blog.analysis.text.words import search_letter
from blog.content.posts.reading import Post
from blog.content.search.queries import Query, Term
from blog.store.columns import among
from blog.store.direct import Direct
from blog.store.tables import post_texts

LENGTH = 220  # characters: two or three lines of a list
LEAD_IN = 60  # of which this many come before the first match
OPENING = 500  # characters in which a single term is nearly always met, so the rest is not read
SEARCHED = 100_000  # of a longer post, no more is looked through, as other readers would wait
MATCHES_COMPARED = 30  # in looking for the passage with the most of the terms

_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_SPACED_LETTER = "[0-9a-z\u00df-\u0dff]"  # in the scripts that put spaces between words
_IS_SPACED = re.compile(_SPACED_LETTER).match
_TEXTS = Direct(
    select(*post_texts.c["post_id", "text", "code"]).where(
        among(post_texts.c.post_id, bindparam("ids", type_=JSON))
    )
)


class Piece(NamedTuple):
    text: str  # plain text, not HTML
    marked: bool


Snippet = list[Piece]


class _Match(NamedTuple):
    start: int
    end: int
    term: int | None


def of_posts(conn: Connection, query: Query, found: Sequence[Post]) -> dict[int, Snippet]:
    """A passage from each post, by its id. Where only the title matched, it is the summary."""
    pattern = _pattern(query)
    rows = _TEXTS.rows(conn, ids=[post.id for post in found])
    texts = {post_id: (text, code) for post_id, text, code in rows}
    snippets = {}
    for post in found:
        text, code = (part[:SEARCHED] for part in texts[post.id])
        opening = text[: text.find("\n", OPENING) + 1] if len(query.terms) == 1 else ""
        passages = (_passage(pattern, part) for part in (opening, text, code) if part)
        snippets[post.id] = _pieces(pattern, next(filter(None, passages), post.summary))
    return snippets


def mark(query: Query, text: str) -> Snippet:
    """The whole of a short text, such as a title, with its matches marked."""
    return _pieces(_pattern(query), text)


def spelling(conn: Connection, word: str, post: Post) -> str:
    """An indexed word as the post writes it, with its accents."""
    query = Query((Term((word,)),))
    pieces = *mark(query, post.title), *of_posts(conn, query, [post])[post.id]
    written = next((piece.text for piece in pieces if piece.marked), word)
    return word if written.isascii() else written


@lru_cache(maxsize=16)
def _pattern(query: Query) -> re.Pattern[str]:
    """One group for each term. It matches text that has been through `_plain`."""
    return re.compile("|".join(f"({_term_pattern(term)})" for term in query.terms) or "(?!)")


def _term_pattern(term: Term) -> str:
    patterns = []
    for form in term.forms:
        pattern = previous = ""
        for word in form.split():
            # Pairs of Chinese characters overlap by one.
            overlaps = not _IS_SPACED(word) and previous.endswith(word[0])
            gap = r"\W{0,3}" if pattern else ""
            pattern += re.escape(word[1:]) if overlaps else gap + re.escape(word)
            previous = word
        if _IS_SPACED(form[-1]):
            pattern += f"{_SPACED_LETTER}*" if term.open_ended else f"(?!{_SPACED_LETTER})"
        patterns.append(pattern)
    return "|".join(patterns)


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[_Match]:
    """Find the matches that start a word. Checking that outside the pattern is far quicker."""
    plain, ends = _plain(text)
    for match in pattern.finditer(plain):
        start, end = match.span()
        if not (start and _IS_SPACED(plain, start - 1) and _IS_SPACED(plain, start)):
            if ends:
                start, end = bisect_right(ends, start), bisect_right(ends, end)
            yield _Match(start, end, match.lastindex)


def _passage(pattern: re.Pattern[str], text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    wanted = 1 if pattern.groups == 1 else MATCHES_COMPARED
    matches = [(match.start, match.term) for match in islice(_matches(pattern, text), wanted)]
    if not matches:
        return ""

    def terms_from(first: int) -> int:
        return len({term for start, term in matches if 0 <= start - first < LENGTH - LEAD_IN})

    first = max((start for start, _ in matches), key=terms_from)
    start = max(text.rfind("\n", 0, first) + 1, first - LEAD_IN)
    mid_line = start > 0 and text[start - 1] != "\n"
    if mid_line:
        start = text.find(" ", start, first) + 1 or start
    passage = text[start : start + LENGTH]
    if start + LENGTH < len(text):
        space = passage.rfind(" ", LENGTH - LEAD_IN)
        passage = (passage[:space] if space > 0 else passage) + "…"
    return "…" * mid_line + " ".join(passage.split())


def _pieces(pattern: re.Pattern[str], text: str) -> Snippet:
    text = unicodedata.normalize("NFC", text)
    pieces: Snippet = []
    position = 0
    for start, end, _ in _matches(pattern, text):
        pieces += Piece(text[position:start], False), Piece(text[start:end], True)
        position = end
    return [piece for piece in (*pieces, Piece(text[position:], False)) if piece.text]


def _plain(text: str) -> tuple[str, list[int]]:
    """The text in the index's letters, and where each character ends there, if any has moved."""
    if text.isascii():
        return text.lower(), []
    letters = {letter: search_letter(letter) for letter in set("".join(_NOT_ASCII.findall(text)))}
    changed = {ord(old): new for old, new in letters.items() if new != old}
    plain = _NOT_ASCII.sub(lambda run: run[0].translate(changed), text) if changed else text
    sizes = {old: len(new) for old, new in letters.items() if len(new) != 1}
    return plain.lower(), list(accumulate(map(sizes.get, text, repeat(1)))) if sizes else []
