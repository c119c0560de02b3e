"""Pointing broken links at their targets. The text that is replaced is kept as a revision."""

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from blog.content import settings
from blog.content.links import addresses
from blog.content.links.addresses import Site
from blog.content.links.broken import Broken
from blog.content.posts import reading, writing
from blog.errors import Conflict, Invalid, NotFound
from blog.markup.references import readdressed
from blog.store.database import Database

_NOT_FOUND = "“{}” has no link to {} that can be changed from here. Open it in the editor."


@dataclass(slots=True)
class Outcome:
    repaired: int = 0
    refusals: list[str] = field(default_factory=list)
    after: int | None = None  # the last link that was looked at, if time ran out


def checked(site: Site, url: str, typed: str) -> str:
    """The target that the author typed, if it is a web address or a path that leads somewhere."""
    if not (to := settings.link(typed, "to")):
        raise Invalid("Give the address that the link should have.", "to")
    request = addresses.request_for(to, url)
    if request and not site.leads_somewhere(request):
        raise Invalid(f"{typed.strip()} leads nowhere either.", "to")
    return to


def repair(db: Database, post_id: int, address: str, to: str) -> None:
    """Point every link of the post that has this address at `to`."""
    outcome = Outcome()
    _repair_post(db, post_id, {address: to}, outcome)
    for refusal in outcome.refusals:
        raise Conflict(refusal)


def repair_sure(db: Database, found: Iterable[Broken], seconds: float = math.inf) -> Outcome:
    """Take every sure guess, in one edit of each post, until so many seconds have passed."""
    outcome, deadline = Outcome(), time.monotonic() + seconds
    for post_id, group in groupby(found, lambda link: link.post_id):
        links = list(group)
        if targets := {link.address: link.guess.path for link in links if link.guess and link.sure}:
            try:
                _repair_post(db, post_id, targets, outcome)
            except (Invalid, Conflict, NotFound) as error:  # such as a post edited meanwhile
                outcome.refusals.append(str(error))
        if time.monotonic() > deadline:
            outcome.after = links[-1].id
            break
    return outcome


def _repair_post(db: Database, post_id: int, targets: Mapping[str, str], outcome: Outcome) -> None:
    with db.read() as conn:
        post, url = reading.by_id(conn, post_id), settings.load(conn).url
        body = reading.body(conn, post)
    moves = {old: _in_place_of(old, to, url) for old, to in targets.items()}
    source, moved = readdressed(body.source, body.format, moves)
    fields = {"body": source} if moved else {}
    if post.cover in moves:
        fields["cover"] = addresses.encoded(targets[post.cover])
        moved.add(post.cover)
    if fields:
        writing.edit(db, post_id, fields, post.version)
    outcome.repaired += len(moved)
    outcome.refusals += [_NOT_FOUND.format(post.heading, old) for old in moves if old not in moved]


def _in_place_of(old: str, to: str, url: str) -> str:
    """The link keeps its fragment. A web address stays one, since a bare path would be no link."""
    _, mark, fragment = old.partition("#")
    site = url if to.startswith("/") and old.lower().startswith(("http:", "https:")) else ""
    return addresses.encoded(site + to + ("" if "#" in to else mark + fragment))
