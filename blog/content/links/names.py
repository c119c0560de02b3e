"""Finding posts by their slugs and titles, whole or in part, from an index made for that."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from sqlalchemy import JSON, Connection, bindparam, select

from blog.content.urls import slugify
from blog.store.columns import among
from blog.store.direct import Direct
from blog.store.link_tables import post_names

# So much of a word is indexed, which forgives a plural and a late slip.
STEM_LENGTH = 5
MAX_STEMS = 12
# A stem of more posts than this says too little to choose among them.
MAX_POSTS_A_STEM = 400
NEIGHBOURS = 3

_WHOLE = "="  # before a whole slug or title. No stem has it, so these stand together in the index.
_PART = re.compile(r"[a-z]+|[0-9]+|[^\x00-\x7f]+")
_NAME = post_names.c.name
_HOLDERS = Direct(
    select(post_names.c.post_id)
    .where(among(_NAME, bindparam("names", type_=JSON)))
    .limit(MAX_POSTS_A_STEM + 1)
)
_LONGER = Direct(
    select(post_names.c.post_id)
    .where(bindparam("start") < _NAME, bindparam("end") > _NAME)
    .limit(NEIGHBOURS)
)
_AROUND = [
    Direct(select(post_names.c.post_id).where(side).order_by(order).limit(NEIGHBOURS))
    for side, order in (
        (bindparam("name") > _NAME, _NAME.desc()),
        (bindparam("name") < _NAME, _NAME),
    )
]


@lru_cache(maxsize=1024)
def key(text: str) -> str:
    """The form in which a slug, a title and a file's name compare: "go1.22" is "go-1-22"."""
    return "-".join(_PART.findall(slugify(text, fallback="")))


def stems(name: str) -> list[str]:
    """Those of a key. A script without spaces gives its pairs of characters."""
    found = []
    for part in name.split("-"):
        if part.isascii():
            found.append(part[:STEM_LENGTH])
        else:
            found += map(str.__add__, part, part[1:])
    return list(dict.fromkeys(filter(None, found)))


def of_post(slug: str, title: str) -> set[str]:
    """What the index holds for a post."""
    keys = set(filter(None, (key(slug), key(title))))
    return {name for each in keys for name in (_WHOLE + each, *stems(each)[:MAX_STEMS])}


def named(conn: Connection, keys: Iterable[str]) -> list[int]:
    """The posts, visible or not, whose slug or title has one of these keys."""
    rows = _HOLDERS.rows(conn, names=[_WHOLE + each for each in keys])
    return list(dict.fromkeys(post_id for (post_id,) in rows))


def continuing(conn: Connection, name: str) -> list[int]:
    """A few of the posts, visible or not, whose slug or title is this key and more words."""
    rows = _LONGER.rows(conn, start=f"{_WHOLE}{name}-", end=f"{_WHOLE}{name}.")
    return [post_id for (post_id,) in rows]


def resembling(conn: Connection, name: str, limit: int) -> list[int]:
    """The posts, visible or not, that share its rarest stems or are next to it in the alphabet."""
    votes: Counter[int] = Counter()
    for stem in stems(name)[:MAX_STEMS]:
        holders = _HOLDERS.rows(conn, names=[stem])
        if len(holders) <= MAX_POSTS_A_STEM:
            weight = round(1000 / len(holders) ** 0.25) if holders else 0
            votes.update({post_id: weight for (post_id,) in holders})
    beside = (post_id for side in _AROUND for (post_id,) in side.rows(conn, name=_WHOLE + name))
    return [*(post_id for post_id, _ in votes.most_common(limit)), *beside]


def likeness(one: str, other: str) -> float:
    """From 0 to 1: the share of their runs of letters that two keys have in common."""
    ours, theirs = _runs(one), _runs(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if one and other else 0


@lru_cache(maxsize=1024)
def _runs(name: str) -> frozenset[str]:
    padded = f"-{name}-"
    sizes = (2, 3) if name.isascii() else (1, 2)
    return frozenset(padded[i : i + n] for n in sizes for i in range(len(padded) - n + 1))
