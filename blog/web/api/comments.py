"""Comments, and their moderation."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Annotated

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.content.posts import comments, reading
from blog.web.api import post_shapes
from blog.web.api.core import find, paging
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Input, about
from blog.web.api.core.paging import List, Paged
from blog.web.api.post_shapes import PostLink


class CommentQuery(Paged):
    status: Annotated[comments.State | None, about("Held ones await a decision.")] = None


class Verdict(Input):
    status: Annotated[comments.State, about("Readers see only approved comments.")]


class Reply(Input):
    body: Annotated[str, about("Plain text.", min_length=1, max_length=comments.MAX_BODY_LENGTH)]


class PublicComment(TypedDict):
    id: int
    parent_id: Annotated[int | None, about("The comment that it answers.")]
    created_at: datetime
    name: str
    website: str
    by_owner: bool
    body: Annotated[str, about("Plain text: escape it before you put it in a page.")]


class Comment(PublicComment):
    status: comments.State
    email: str
    post: PostLink


def list_post_comments(call: Call, conn: Connection, slug: str) -> List[PublicComment]:
    """List a post's approved comments.

    Oldest first, and without email addresses.
    """
    shown = comments.approved(conn, find.post(call, conn, slug))
    return paging.whole([_public(comment) for comment in shown])


def list_comments(call: Call, conn: Connection, query: CommentQuery) -> List[Comment]:
    """List the comments on all posts.

    Newest first.
    """
    rows = comments.newest(conn, query.status, query.probe, before_id=query.number())
    return paging.page(call, query, rows, lambda comment: comment.id, partial(_full, call, conn))


def read_comment(call: Call, conn: Connection, id: int) -> Comment:
    """Read a comment."""
    comment = comments.get(conn, id)
    call.stamp(_fingerprint(comment))
    return _full(call, conn, [comment])[0]


def moderate_comment(call: Call, conn: Connection, id: int, body: Verdict) -> Comment:
    """Approve a comment, hold it or mark it as spam."""
    call.require(_fingerprint(comments.get(conn, id)))
    comments.moderate(conn, [id], body.status)
    return read_comment(call, conn, id)


def delete_comment(call: Call, conn: Connection, id: int) -> None:
    """Delete a comment.

    Replies to it stay.
    """
    call.require(_fingerprint(comments.get(conn, id)))
    comments.remove(conn, [id])


def reply_to_comment(call: Call, conn: Connection, id: int, body: Reply) -> Comment:
    """Answer a comment as the owner.

    The answer shows at once, and so does the comment that it answers.
    """
    reply = comments.reply(conn, id, body.body)
    call.locate("comments", reply.id)
    return read_comment(call, conn, reply.id)


def _fingerprint(comment: comments.Comment) -> object:
    return comment.id, comment.status


def _public(comment: comments.Comment) -> PublicComment:
    return {
        "id": comment.id,
        "parent_id": comment.parent_id,
        "created_at": comment.created_at,
        "name": comment.name,
        "website": comment.website,
        "by_owner": comment.by_owner,
        "body": comment.body,
    }


def _full(call: Call, conn: Connection, found: Sequence[comments.Comment]) -> list[Comment]:
    posts = reading.by_ids(conn, [comment.post_id for comment in found], owner=True)
    links = {post.id: post_shapes.link(call, post) for post in posts}
    return [
        {**_public(c), "status": c.status, "email": c.email, "post": links[c.post_id]}
        for c in found
    ]
