"""Ranked full-text search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Select,
    Text,
    bindparam,
    exists,
    func,
    literal_column,
    select,
)

from blog.content.posts import reading
from blog.content.posts.reading import Post
from blog.content.posts.selection import Selection, conditions
from blog.content.search.queries import Query
from blog.store.direct import Direct
from blog.store.tables import post_search, posts

TITLE_WEIGHT = 10.0
# Scoring takes microseconds for each post, and a common word is in all of them. Past this many
# matches, only the latest are scored, and those that match in their title.
MAX_RANKED = 2000
# Enough to tell a blog's own subject from a word that it has used a few times.
MAX_COUNTED = 200

_INDEX = literal_column(post_search.name, Text)


@dataclass(frozen=True, slots=True)
class Found:
    posts: Sequence[Post]  # best first
    total: int  # how many there are to page through
    complete: bool  # false if more posts match than were ranked


def find(
    conn: Connection, query: Query, selection: Selection, limit: int, *, offset: int = 0
) -> Found:
    """The posts of the selection that match a query from `queries.parse`."""
    if not query.terms:
        return Found((), 0, complete=True)
    ranked = _ranked(conn, selection, query.expression)
    complete = len(ranked) < MAX_RANKED
    if not (complete or query.only_common):
        by_title = _ranked(conn, selection, f"title : ({query.expression})")
        ranked = list(dict.fromkeys([*by_title, *ranked]))[:MAX_RANKED]
    shown = reading.by_ids(
        conn, ranked[offset : offset + limit], owner=selection.owner, trashed=selection.trashed
    )
    return Found(shown, len(ranked), complete)


def count(conn: Connection, expressions: Sequence[str], selection: Selection) -> list[int]:
    """How many posts of the selection match each of the expressions, up to MAX_COUNTED."""
    return [size for (size,) in _counting(selection).rows(conn, expressions=expressions)]


def _ranked(conn: Connection, selection: Selection, expression: str) -> Sequence[int]:
    return [post_id for (post_id,) in _statement(selection).rows(conn, expression=expression)]


@lru_cache(maxsize=256)  # building a statement costs more than running it
def _statement(selection: Selection) -> Direct:
    latest = (
        _matching(bindparam("expression"), selection)
        .add_columns(func.bm25(_INDEX, TITLE_WEIGHT, 1.0).label("score"))
        .order_by(post_search.c.rowid.desc())
        .limit(MAX_RANKED)
        .subquery()
    )
    return Direct(select(latest.c.rowid).order_by(latest.c.score, latest.c.rowid.desc()))


@lru_cache(maxsize=256)
def _counting(selection: Selection) -> Direct:
    each = func.json_each(bindparam("expressions", type_=JSON)).table_valued("value")
    some = _matching(each.c.value, selection).correlate(each).limit(MAX_COUNTED).subquery()
    return Direct(
        select(select(func.count()).select_from(some).scalar_subquery()).select_from(each)
    )


def _matching(expression: ColumnElement[str], selection: Selection) -> Select[int]:
    # With EXISTS in place of a join, SQLite cannot choose to run the search once for each post.
    selected = exists().where(posts.c.id == post_search.c.rowid, *conditions(selection))
    return select(post_search.c.rowid).where(_INDEX.op("MATCH")(expression), selected)
