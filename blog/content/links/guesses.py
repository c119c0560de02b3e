"""The likeliest target of an address that leads nowhere. It is always one that readers may see."""

import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import PurePosixPath
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from blog.content import redirects
from blog.content.links import names
from blog.content.links.addresses import Site
from blog.content.links.clues import Clues
from blog.content.media import files
from blog.content.media.library import URL_PREFIX
from blog.content.posts import reading
from blog.content.posts.reading import Post
from blog.content.urls import byline_path, category_path, slugify, tag_path
from blog.store.direct import Direct
from blog.store.tables import media

CANDIDATES = 8
# Likenesses, as `names.likeness` gives them. docs/links.md has how often they are right.
LIKELY = 0.6
LIKELY_ELSEWHERE = 0.8  # in a folder that posts are not known to be in, such as /docs
LIKELY_BY_WORDS = 0.8
AGREEING = 0.5
# An address's date is in some time zone, and a post may have been dated again by a little.
DATE_SLACK = timedelta(days=2)

_LISTS = {
    r"tags?|tagged|labels?": (tag_path, category_path),
    r"categor(?:y|ies)|topics?": (category_path, tag_path),
    r"authors?": (byline_path,),
}
_FEED = re.compile(r"(?:feed|rss|atom)(?:\.xml)?|index\.xml")
_PERIOD = re.compile(r"(?:/posts|/blog|/archives?)*(/\d{4}(?:/\d\d)?)")
_RESIZED = re.compile(r"(?:-\d+x\d+|-scaled|\.\d+w)$")
_FILES_FROM = Direct(
    select(media.c.path).where(media.c.path > bindparam("stem"), media.c.path < bindparam("end"))
)


class Guess(NamedTuple):
    path: str
    sure: bool  # safe to take without looking
    post: Post | None = None


def quick(conn: Connection, site: Site, clues: Clues) -> Guess | None:
    """A target that has the very name. Every sure guess is one of these."""
    if clues.is_foreign and not clues.is_among_posts:
        return None
    if clues.is_file:
        return _file(conn, site, clues)
    for path in _lists(clues):
        if site.leads_somewhere(path):
            return Guess(path, sure=True)
    return _namesake(conn, clues)


def best(conn: Connection, site: Site, clues: Clues, but_for: int | None = None) -> Guess | None:
    """`but_for` is the post that holds the link, which is not offered for being merely alike."""
    found = quick(conn, site, clues)
    return found if found or clues.is_file or clues.is_foreign else _nearest(conn, clues, but_for)


def _file(conn: Connection, site: Site, clues: Clues) -> Guess | None:
    """The library's file of this name. Only the digest in a name makes sure that it is the one."""
    name = _RESIZED.sub("", PurePosixPath(clues.last).stem)
    stem = files.path_for(f"{name}.file", "", "").removesuffix("-.")
    for (path,) in _FILES_FROM.rows(conn, stem=stem[: files.MAX_STEM], end=stem + "/"):
        stored = path.rpartition(".")[0]
        is_named = name == stored or stem == stored.rpartition("-")[0]
        if is_named and site.leads_somewhere(URL_PREFIX + path):
            return Guess(URL_PREFIX + path, sure=name == stored)
    return None


def _lists(clues: Clues) -> Iterator[str]:
    """Where this engine has the list or the feed that another would have had there."""
    for kind, paths in _LISTS.items():
        if re.fullmatch(kind, clues.folder) and clues.name:
            slug = slugify(clues.last.removesuffix(".html"))
            yield from (path_for(slug) for path_for in paths)
    if not clues.path:
        yield "/"
    elif not clues.folders and _FEED.fullmatch(clues.last):
        yield "/feed.xml"
    elif period := _PERIOD.fullmatch(clues.path):
        yield f"/archive{period[1]}"


def _namesake(conn: Connection, clues: Clues) -> Guess | None:
    """The post whose slug, title or old address has the name, or whose title the words are."""
    if not clues.name:
        return None
    old = redirects.ending_in(conn, [clues.last, clues.last.rpartition(".")[0]])
    ids = [*names.named(conn, [clues.name, clues.words]), *old.values()]
    ranked = []
    for post in reading.by_ids(conn, list(dict.fromkeys(ids))):
        slug, title = names.key(post.slug), names.key(post.title)
        by_name = clues.name in (slug, title) or post.id in old.values()
        by_words = clues.words == title and (by_name or "-" in title)
        if by_name or by_words:
            is_near = names.likeness(clues.name, slug) >= AGREEING
            alike = by_name or (is_near and _numbers(clues.name) == _numbers(slug))
            evidence = (by_name, _is_dated_so(post, clues), by_words and alike, clues.name == slug)
            ranked.append((evidence, post))
    if not ranked:
        return None
    ranked.sort(key=lambda each: each[0], reverse=True)
    (by_name, _, by_words, _), post = ranked[0]
    alone = len(ranked) == 1 or ranked[0][0][:3] > ranked[1][0][:3]
    if clues.may_be_cut and not by_words:
        longer = reading.by_ids(conn, names.continuing(conn, clues.name))
        alone &= all(other.id == post.id for other in longer)
    named = by_words or (by_name and not clues.name.isdigit())
    return Guess(post.path, alone and named and _fits(post, clues), post)


def _fits(post: Post, clues: Clues) -> bool:
    """Whether an address that has the post's name is where the post could have been."""
    if clues.year:
        return _is_dated_so(post, clues)
    if any(re.fullmatch(kind, clues.folder) for kind in _LISTS):
        return False
    if not clues.folders and "-" not in clues.name:  # /tour may be another part of the site
        return set(names.stems(clues.name)) <= set(names.stems(names.key(post.title)))
    return clues.is_among_posts or clues.is_telling


def _is_dated_so(post: Post, clues: Clues) -> bool:
    if not (clues.year and post.published_at):
        return False
    days = (post.published_at - DATE_SLACK, post.published_at + DATE_SLACK)
    return any((day.year, day.month) == (clues.year, clues.month or day.month) for day in days)


def _nearest(conn: Connection, clues: Clues, but_for: int | None) -> Guess | None:
    """The post whose slug, title or old address is most like the name, or the link's words."""
    old = redirects.ending_like(conn, clues.last)
    ids = [*old.values()]
    for key in filter(None, (clues.name, clues.words)):
        ids += names.resembling(conn, key, CANDIDATES)
    enough = LIKELY if clues.is_among_posts or clues.year or clues.is_telling else LIKELY_ELSEWHERE
    scored = []
    for post in reading.by_ids(conn, [i for i in dict.fromkeys(ids) if i != but_for]):
        own = [names.key(post.slug), names.key(post.title)]
        former = [names.key(PurePosixPath(p).stem) for p, i in old.items() if i == post.id]
        by_name = max(_closeness(clues.name, name) for name in (*own, *former))
        by_words = max(_likeness(clues.words, name) for name in own)
        by_name += (1 - by_name) * (by_words / 3 + _is_dated_so(post, clues) / 4)
        if by_name >= enough or by_words >= LIKELY_BY_WORDS:
            scored.append((by_name + by_words / 2, post))
    if not scored:
        return None
    post = max(scored, key=lambda each: each[0])[1]
    return Guess(post.path, False, post)


def _closeness(name: str, other: str) -> float:
    """Their likeness, which is at least fair if the address was cut short or ran on."""
    short, long = sorted((name, other), key=len)
    likeness = _likeness(name, other)
    return (1 + likeness) / 2 if len(short) >= 2 * names.STEM_LENGTH and short in long else likeness


def _likeness(name: str, other: str) -> float:
    """Part 2 is not a misspelling of part 3."""
    ours, theirs = _numbers(name), _numbers(other)
    return names.likeness(name, other) / (1 if ours <= theirs or theirs <= ours else 2)


def _numbers(name: str) -> set[str]:
    return set(filter(str.isdigit, name.split("-")))
