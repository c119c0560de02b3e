"""The links and images that lead nowhere for a reader."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from sqlalchemy import ColumnElement, Connection, func, select

from blog.content import settings
from blog.content.links import clues, guesses, hidden
from blog.content.links.addresses import Site
from blog.content.links.guesses import Guess
from blog.content.links.inbound import AT_A_POST
from blog.content.posts.reading import Post
from blog.content.visibility import KEPT
from blog.store.columns import among
from blog.store.link_tables import links
from blog.store.tables import posts

# Most links have a visible post's very address, and the site need not be asked about those.
_DOUBTFUL = (
    select(*links.c["id", "post_id", "address", "request", "words", "embedded"])
    .where((func.instr(links.c.request, "?") > 0) | ~AT_A_POST)
    .where(select(posts.c.id).where(posts.c.id == links.c.post_id, KEPT).exists())
    .order_by(links.c.id)
)


@dataclass(frozen=True, slots=True)
class Broken:
    id: int  # changes when its post is saved
    post_id: int
    address: str
    request: str
    words: str
    embedded: bool
    guess: Guess | None = None
    hidden: Post | None = None  # the post that has the address, but that readers cannot see

    @property
    def sure(self) -> bool:
        return self.guess is not None and self.guess.sure


def find(
    conn: Connection,
    site: Site,
    *,
    after: int = 0,
    post_ids: Sequence[int] | None = None,
    thorough: bool = True,
) -> Iterator[Broken]:
    """Those of every post outside the trash, post by post, found as they are taken.

    Unless it is `thorough`, which takes ten times as long, only `guesses.quick` is asked.
    """
    chosen = [] if post_ids is None else [among(links.c.post_id, post_ids)]
    return _found(conn, site, [links.c.id > after, *chosen], thorough)


def again(conn: Connection, site: Site, earlier: Sequence[Broken]) -> list[Broken]:
    """Those of them that are still broken, with their best guesses."""
    wanted = {(link.post_id, link.address): place for place, link in enumerate(earlier)}
    chosen = [
        among(links.c.post_id, {link.post_id for link in earlier}),
        among(links.c.address, {link.address for link in earlier}),
    ]
    found = [
        link for link in _found(conn, site, chosen, True) if (link.post_id, link.address) in wanted
    ]
    return sorted(found, key=lambda link: wanted[link.post_id, link.address])


def _found(
    conn: Connection, site: Site, chosen: list[ColumnElement[bool]], thorough: bool
) -> Iterator[Broken]:
    url, leads_somewhere = settings.load(conn).url, cache(site.leads_somewhere)
    with conn.execute(_DOUBTFUL.where(*chosen)) as rows:
        for link in (Broken(*row) for row in rows if not leads_somewhere(row.request)):
            known = clues.read(link.request, url, link.words, embedded=link.embedded)
            meant = None if known.is_file else hidden.post_at(conn, link.request)
            if meant and not meant.trashed_at:
                found = None  # the link is right, and works once that post is published
            elif thorough:
                found = guesses.best(conn, site, known, link.post_id)
            else:
                found = guesses.quick(conn, site, known)
            if meant and found:  # that post may come back from the trash
                found = found._replace(sure=False)
            yield replace(link, guess=found, hidden=meant)
