"""Older posts that should link to a post, each with the sentence where the link would fit."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, select

from blog.analysis.text.languages import stem_of
from blog.analysis.text.words import split_words
from blog.content.posts import reading
from blog.content.posts.reading import Post
from blog.content.posts.selection import Selection
from blog.content.search import queries, ranking
from blog.content.search.snippets import Piece, Snippet
from blog.store.columns import among
from blog.store.index_tables import related
from blog.store.tables import post_texts

SHOWN = 5
CANDIDATES = 12
MAX_CHARACTERS_READ = 30_000  # of each candidate
SENTENCE_LENGTHS = range(25, 400)  # shorter ones are headings and captions
# A sentence earns this for each word of the title, and 1 for each other word that the posts share.
TITLE_WEIGHT = 2
ENOUGH = 4

_SENTENCE = re.compile(r"[^\n].*?(?:[.!?][”’\")]?(?= [^a-z])|[。！？]|$)", re.MULTILINE)


class Opening(NamedTuple):
    post: Post
    sentence: Snippet


def find(conn: Connection, post: Post, linking: Collection[int], language: str) -> list[Opening]:
    """Among the post's neighbours and the posts that use its title's words, the best first."""
    entries = conn.scalar(select(related.c.entries).filter_by(post_id=post.id)) or []
    shared = {other: words for other, _, words in entries}
    until = post.published_at if post.status == "published" else None
    query = (queries.parse if shared else queries.parse_loosely)(post.title, language)
    found = ranking.find(conn, query, Selection(until=until), CANDIDATES).posts
    candidates = {
        other.id: other
        for other in (*reading.by_ids(conn, list(shared)), *found)
        if other.id not in {post.id, *linking}
        and not (until and other.published_at and other.published_at >= until)
    }
    texts = select(*post_texts.c["post_id", "text"])
    chosen = list(candidates)[:CANDIDATES]
    text_of: dict[int, str] = dict(
        conn.execute(texts.where(among(post_texts.c.post_id, chosen))).all()
    )
    language = (post.lang or language).partition("-")[0]
    title = _stems(split_words(post.title), language)
    scored = []
    for other in chosen:
        weights = dict.fromkeys(_stems(shared.get(other, ()), language), 1)
        weights |= dict.fromkeys(title, TITLE_WEIGHT)
        score, sentence = _best_sentence(text_of[other], weights, language)
        if sentence and score >= min(ENOUGH, TITLE_WEIGHT * len(title)):
            scored.append((score + (other in shared), Opening(candidates[other], sentence)))
    return [opening for _, opening in sorted(scored, key=lambda each: -each[0])[:SHOWN]]


def _stems(phrases: Iterable[str], language: str) -> set[str]:
    words = (word for phrase in phrases for word in split_words(phrase))
    return {stem for word in words if (stem := stem_of(word, language))}


def _best_sentence(text: str, weights: dict[str, int], language: str) -> tuple[int, Snippet]:
    """The first of the sentences that earn most, with the words that earned it marked."""
    if not weights:
        return 0, []
    # A stem's last letter may be the stemmer's own, as in "librari". Stemming every word is slow.
    starts = (re.escape(stem[:-1] if len(stem) > 3 else stem) for stem in weights)
    hint = re.compile("|".join(starts))
    most: tuple[int, str, list[str]] = (0, "", [])
    for sentence in _SENTENCE.findall(text[:MAX_CHARACTERS_READ]):
        if len(sentence.encode()) in SENTENCE_LENGTHS and hint.search(sentence.lower()):
            words = [word for word in split_words(sentence) if hint.match(word.lower())]
            stems = {word: stem for word in words if (stem := stem_of(word, language)) in weights}
            earned = [weights[stem] for stem in set(stems.values()) if stem]
            if TITLE_WEIGHT in earned and sum(earned) > most[0]:
                most = (sum(earned), sentence.strip(), sorted(stems, key=len, reverse=True))
    score, sentence, words = most
    marked = rf"(?<![a-zA-Z])({'|'.join(map(re.escape, words))})(?![a-zA-Z])"
    parts = re.split(marked, sentence) if words else []
    return score, [Piece(part, bool(place % 2)) for place, part in enumerate(parts) if part]
