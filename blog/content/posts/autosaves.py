"""Work in progress that an open editor has sent. No reader sees it, and it changes no post."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, func, insert, select

from blog.store.columns import now
from blog.store.tables import autosaves, posts


@dataclass(frozen=True, slots=True)
class Autosave:
    editor: str  # each open editor has an id of its own, so two tabs never overwrite each other
    post_id: int | None
    saved_at: datetime
    title: str

    @property
    def stamp(self) -> str:
        """An identifier of this autosave that changes whenever it is saved again."""
        return f"{self.editor} {self.saved_at.isoformat()}"


_LISTED = select(
    autosaves.c.editor,
    autosaves.c.post_id,
    autosaves.c.saved_at,
    func.coalesce(autosaves.c.form["title"].as_string(), ""),
).order_by(autosaves.c.saved_at.desc())


def keep(conn: Connection, editor: str, post_id: int | None, form: Mapping[str, str]) -> None:
    """Store an editor's work. If its post has been deleted, it is kept as a new post's."""
    existing = select(posts.c.id).where(posts.c.id == post_id).scalar_subquery()
    row = {"editor": editor, "post_id": existing, "saved_at": now(), "form": dict(form)}
    conn.execute(insert(autosaves).prefix_with("OR REPLACE").values(row))


def everything(conn: Connection) -> list[Autosave]:
    """Newest first."""
    return [Autosave(*row) for row in conn.execute(_LISTED)]


def of_post(conn: Connection, post_id: int | None) -> list[Autosave]:
    """Newest first. None asks for the posts that were never saved."""
    return [Autosave(*row) for row in conn.execute(_LISTED.where(autosaves.c.post_id == post_id))]


def form_of(conn: Connection, work: Autosave) -> dict[str, str]:
    return conn.execute(select(autosaves.c.form).filter_by(editor=work.editor)).scalar_one()


def discard(conn: Connection, editor: str) -> None:
    conn.execute(delete(autosaves).filter_by(editor=editor))


def discard_unchanged(conn: Connection, stamp: str) -> None:
    """Discard the work with this stamp, unless its own editor has added to it since."""
    editor = stamp.partition(" ")[0]
    row = conn.execute(_LISTED.where(autosaves.c.editor == editor)).first()
    if row and Autosave(*row).stamp == stamp:
        discard(conn, editor)
