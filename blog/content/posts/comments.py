"""Readers' comments: held until the owner approves them."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from blog.content import settings, text
from blog.content.posts.reading import Post
from blog.content.visibility import KEPT
from blog.errors import Invalid, NotFound
from blog.store.columns import among, now
from blog.store.direct import Direct
from blog.store.tables import comments, posts

State = Literal["held", "approved", "spam"]
MAX_BODY_LENGTH = 10_000
MAX_NAME_LENGTH = 100
MAX_ADDRESS_LENGTH = 254


@dataclass(frozen=True, slots=True)
class Message:
    """What a commenter types. The email address is for the owner's eyes alone."""

    name: str
    body: str
    email: str = ""
    website: str = ""
    parent_id: int | None = None


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    post_id: int
    parent_id: int | None
    status: State
    created_at: datetime
    by_owner: bool
    name: str
    email: str
    website: str
    body: str


@dataclass(frozen=True, slots=True)
class Thread:
    """A comment and all the replies under it, however deep, oldest first, each with its parent."""

    first: Comment
    replies: list[tuple[Comment, Comment]] = field(default_factory=list)


_ALL = select(*(comments.c[column.name] for column in fields(Comment)))
_APPROVED = Direct(
    _ALL.where(
        comments.c.post_id == bindparam("post_id"), func.likely(comments.c.status == "approved")
    ).order_by(comments.c.created_at, comments.c.id)
)
_ON_KEPT_POST = (comments.c.post_id == posts.c.id) & KEPT


def are_open(site: settings.Settings, post: Post) -> bool:
    return site.comments and post.comments_open


def submit(conn: Connection, post: Post, message: Message) -> Comment:
    """Store a reader's comment, held for approval."""
    if not are_open(settings.load(conn), post):
        raise Invalid("Comments are closed on this post.")
    if message.parent_id is not None:
        answered = conn.execute(_ALL.where(comments.c.id == message.parent_id)).first()
        if not answered or (answered.post_id, answered.status) != (post.id, "approved"):
            raise Invalid("The comment you are answering is no longer there.", "parent_id")
    return get(conn, add(conn, post.id, check(message), "held"))


def reply(conn: Connection, parent_id: int, body: str) -> Comment:
    """Post the owner's answer, and approve the comment that it answers."""
    parent, site = get(conn, parent_id), settings.load(conn)
    moderate(conn, [parent_id], "approved")
    signature = (site.author or site.title)[:MAX_NAME_LENGTH]
    message = check(Message(signature, body, parent_id=parent_id))
    return get(conn, add(conn, parent.post_id, message, "approved", by_owner=True))


def check(message: Message) -> Message:
    email = text.line(message.email, "email", MAX_ADDRESS_LENGTH)
    if email and not re.fullmatch(r"[^\s@]+@[^\s@]+", email):
        raise Invalid("That does not look like an email address.", "email")
    website = text.line(message.website, "website", MAX_ADDRESS_LENGTH)
    if website and not re.fullmatch(r"https?://[^\s/]\S*", website, re.I):
        raise Invalid("The website must start with http:// or https://.", "website")
    return replace(
        message,
        name=text.line(message.name, "name", MAX_NAME_LENGTH, required=True),
        body=text.paragraphs(message.body, "body", MAX_BODY_LENGTH, required=True),
        email=email,
        website=website,
    )


def add(
    conn: Connection, post_id: int, message: Message, status: State, *, by_owner: bool = False
) -> int:
    row = {"post_id": post_id, "status": status, "by_owner": by_owner, "created_at": now()}
    added = conn.execute(insert(comments).returning(comments.c.id), row | asdict(message))
    return int(added.scalar_one())


def get(conn: Connection, comment_id: int) -> Comment:
    if row := conn.execute(_ALL.where(comments.c.id == comment_id, _ON_KEPT_POST)).first():
        return Comment(*row)
    raise NotFound("There is no such comment.")


def approved(conn: Connection, post: Post) -> list[Comment]:
    """Oldest first."""
    return [Comment(*row) for row in _APPROVED.rows(conn, post_id=post.id)]


def threads(shown: Sequence[Comment]) -> list[Thread]:
    """The approved comments in threads. A reply to a hidden one starts its own."""
    found: list[Thread] = []
    seen: dict[int | None, tuple[Comment, Thread]] = {}
    for comment in shown:
        if comment.parent_id in seen:
            parent, thread = seen[comment.parent_id]
            thread.replies.append((comment, parent))
        else:
            found.append(thread := Thread(comment))
        seen[comment.id] = comment, thread
    return found


def newest(
    conn: Connection, status: State | None, limit: int, *, before_id: int | None = None
) -> list[Comment]:
    """The newest comments on all posts, for the owner."""
    query = _ALL.where(_ON_KEPT_POST).order_by(comments.c.id.desc()).limit(limit)
    if status:
        query = query.where(comments.c.status == status)
    if before_id is not None:
        query = query.where(comments.c.id < before_id)
    return [Comment(*row) for row in conn.execute(query)]


def count(conn: Connection, status: State) -> int:
    return conn.scalar(select(func.count()).where(comments.c.status == status, _ON_KEPT_POST)) or 0


def moderate(conn: Connection, comment_ids: Sequence[int], status: State) -> None:
    conn.execute(update(comments).where(among(comments.c.id, comment_ids)).values(status=status))


def remove(conn: Connection, comment_ids: Sequence[int]) -> None:
    """Delete comments, but keep the replies to them."""
    conn.execute(delete(comments).where(among(comments.c.id, comment_ids)))
