"""Which categories need a name from the engine, and the stored text to take it from."""

import json
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, exists, func, literal_column, select

from blog.analysis.clustering.partition import NOWHERE
from blog.analysis.naming.names import Namer, still_fits, word_shares
from blog.analysis.naming.summary import Summary
from blog.analysis.sparse import Indices
from blog.analysis.text.counts import Document
from blog.analysis.text.words import search_text
from blog.content.visibility import LISTED
from blog.indexer.categories.filing import Filing
from blog.store import bulk
from blog.store.category_tables import name_suggestions
from blog.store.columns import among
from blog.store.tables import post_search, post_texts, posts

# Word rates are taken from about this many posts of each category.
POSTS_COUNTED = 100
# Spelling and grammar are taken from the openings of this many typical posts.
POSTS_READ = 12
CHARACTERS_READ = 10_000


class Naming(NamedTuple):
    """By label."""

    new: dict[int, str]  # for new clusters, and for the engine's categories that outgrew theirs
    suggested: dict[int, list[str]]


def choose(conn: Connection, filing: Filing, summary: Summary) -> Naming:
    return Naming(_new_names(conn, filing, summary), {})


def store(conn: Connection, naming: Naming, ids: Sequence[int | None]) -> None:
    """`ids` has each label's category."""
    rows = [(ids[label], json.dumps(names), "null") for label, names in naming.suggested.items()]
    bulk.save(conn, name_suggestions, rows)


def aptness(filing: Filing, name: str, rows: Indices) -> float:
    """How well a name describes these posts, from 0 up."""
    return sum(_shares(filing, name, rows))


def _shares(filing: Filing, name: str, rows: Indices) -> list[float]:
    return word_shares(name, filing.snapshot.counts[rows], filing.columns, filing.site.language)


def _new_names(conn: Connection, filing: Filing, summary: Summary) -> dict[int, str]:
    labels, known = summary.partition.labels, filing.categories
    members = {int(label): summary.members(label) for label in np.unique(labels[labels >= 0])}
    wanted = _unnamed(filing, members)
    if not wanted:
        return {}
    rows = np.concatenate([found[:: -(-len(found) // POSTS_COUNTED)] for found in members.values()])
    ids = filing.ids(rows)
    titles = dict(
        conn.execute(select(posts.c.id, posts.c.title).where(among(posts.c.id, ids))).all()
    )
    namer = Namer(
        filing.snapshot.counts[rows][:, filing.space.columns],
        [filing.snapshot.terms[column] for column in filing.space.columns.tolist()],
        summary.spellings,
        labels[rows],
        [titles.get(post_id, "") for post_id in ids],
        filing.site.language,
        filing.site.ignored_words,
        cache(partial(_is_written, conn)),
    )
    typical = {label: filing.ids(members[label][:POSTS_READ]) for label in wanted}
    texts = _openings(conn, [post_id for found in typical.values() for post_id in found])
    samples = {label: [texts[i] for i in found if i in texts] for label, found in typical.items()}
    staying = {*members, *range(filing.pins.own)} - set(wanted)
    taken = [known[label].name for label in staying]
    names = namer.name(samples, taken)

    def no_better(label: int) -> bool:
        """No name fits a loose category well, and it must not get another at each post."""
        old, rows = known[label].name, members[label]
        sound = all(_shares(filing, old, rows)) and old not in names.values()
        return sound and not still_fits(_shares(filing, names[label], rows))

    return {label: names[label] for label in names if label >= len(known) or not no_better(label)}


def _unnamed(filing: Filing, members: dict[int, Indices]) -> list[int]:
    def outgrown(label: int) -> bool:
        category, rows = filing.categories[label], members[label]
        if category.named_by != "engine":
            return False
        origins = filing.labels[rows]
        swamped = 2 * np.count_nonzero(origins == label) < np.count_nonzero(origins != NOWHERE)
        return bool(swamped) or not still_fits(_shares(filing, category.name, rows))

    return [label for label in members if label >= len(filing.categories) or outgrown(label)]


def _openings(conn: Connection, post_ids: list[int]) -> dict[int, Document]:
    opening = func.substr(post_texts.c.text, 1, CHARACTERS_READ)
    found = select(posts.c.id, posts.c.title, opening, posts.c.lang).join_from(posts, post_texts)
    rows = conn.execute(found.where(among(posts.c.id, post_ids), LISTED))
    return {post_id: Document(title, text, lang=lang) for post_id, title, text, lang in rows}


def _is_written(conn: Connection, word: str) -> bool:
    matching = literal_column(post_search.name).match(f'"{search_text(word)}"')
    listed = exists().where(posts.c.id == post_search.c.rowid, LISTED)
    return conn.scalar(select(post_search.c.rowid).where(matching, listed).limit(1)) is not None
