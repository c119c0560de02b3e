"""What an import leaves with each post, for a later import and for publishing in bulk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

from sqlalchemy import Connection, insert, select

from blog.content.posts.manuscript import Manuscript
from blog.content.visibility import KEPT
from blog.store.import_tables import import_traces
from blog.store.tables import posts


@dataclass(slots=True)
class Trace:
    """See the table. The defaults are what holds of a post that has no row there."""

    source: str | None = None
    text: str | None = None
    version: int = 1
    withheld: str = ""
    comments: dict[str, int] = field(default_factory=dict)


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def text_digest(given: Manuscript) -> str:
    """Of the fields that a revision keeps."""
    return digest(given.title, given.body, given.format)


def load(conn: Connection) -> dict[int, Trace]:
    return {post_id: Trace(*rest) for post_id, *rest in conn.execute(select(import_traces))}


def store(conn: Connection, traces: Mapping[int, Trace]) -> None:
    rows = [
        {"post_id": post_id} | {name: getattr(trace, name) for name in Trace.__slots__}
        for post_id, trace in traces.items()
    ]
    if rows:
        conn.execute(insert(import_traces).prefix_with("OR REPLACE"), rows)


def withheld(conn: Connection) -> dict[str, list[int]]:
    """The posts that came in as drafts or private and still are, by the reason."""
    query = select(import_traces.c.withheld, posts.c.id).join(posts)
    waiting = query.where(KEPT, posts.c.status != "published", import_traces.c.withheld != "")
    found: dict[str, list[int]] = {}
    for reason, post_id in conn.execute(waiting.order_by(import_traces.c.withheld, posts.c.id)):
        found.setdefault(reason, []).append(post_id)
    return found
