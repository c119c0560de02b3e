"""Earlier texts of a post. The current text is the post itself."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, delete, insert, select

from blog.content.posts.manuscript import Manuscript
from blog.errors import NotFound
from blog.markup.render import Format
from blog.store.tables import revisions

KEPT_FOR_EACH_POST = 100

# replaced: a later save took its place. conflict: it was typed, but refused or discarded.
Reason = Literal["replaced", "conflict"]


@dataclass(frozen=True, slots=True)
class Revision:
    id: int
    saved_at: datetime
    reason: Reason
    title: str
    format: Format


def keep(
    conn: Connection, post_id: int, text: Manuscript, saved_at: datetime, reason: Reason
) -> int:
    oldest = (
        select(revisions.c.id)
        .where(revisions.c.post_id == post_id)
        .order_by(revisions.c.id.desc())
        .offset(KEPT_FOR_EACH_POST - 1)
    )
    conn.execute(delete(revisions).where(revisions.c.id.in_(oldest)))
    new = insert(revisions).values(
        post_id=post_id,
        saved_at=saved_at,
        reason=reason,
        title=text.title,
        format=text.format,
        source=text.body,
    )
    return int(conn.execute(new.returning(revisions.c.id)).scalar_one())


def of_post(conn: Connection, post_id: int) -> list[Revision]:
    """Newest first."""
    listed = select(*revisions.c["id", "saved_at", "reason", "title", "format"])
    newest = listed.where(revisions.c.post_id == post_id).order_by(revisions.c.saved_at.desc())
    return [Revision(*row) for row in conn.execute(newest)]


def text_of(conn: Connection, post_id: int, revision_id: int) -> Manuscript:
    """A revision's title, body and format. The other fields are not kept."""
    row = conn.execute(select(revisions).filter_by(post_id=post_id, id=revision_id)).first()
    if row is None:
        raise NotFound("There is no such revision.")
    return Manuscript(title=row.title, body=row.source, format=row.format)
