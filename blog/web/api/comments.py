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
from blog.web.api.core.paging import MAX_PAGE_SIZE, List, Paged
from blog.web.api.post_shapes import PostLink


class CommentQuery(Paged):
    status: Annotated[comments.State | None, about("Held ones await a decision.")] = None


class DiscussionQuery(Paged):
    limit: Annotated[int, about("How many to a page.", ge=1, le=MAX_PAGE_SIZE)] = MAX_PAGE_SIZE


class Clearance(Input):
    status: Annotated[comments.Unpublished, about("Those that await a decision, or spam.")]
    up_to_id: Annotated[
        int | None, about("Spare comments with a higher id, which came in later.", ge=1, lt=2**63)
    ] = None


class Cleared(TypedDict):
    deleted: Annotated[int, about("How many comments went, with the replies under them.")]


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


def list_post_comments(
    call: Call, conn: Connection, slug: str, query: DiscussionQuery
) -> List[PublicComment]:
    """List a post's approved comments.

    Oldest first, and without email addresses. Replies to a hidden comment are left out.
    """
    start = query.number() or 0
    rows = comments.approved(conn, find.post(call, conn, slug), start, start + query.probe)
    following = start + query.limit
    return paging.page(call, query, rows, lambda _: following, lambda page: [*map(_public, page)])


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

    The replies under it go too.
    """
    call.require(_fingerprint(comments.get(conn, id)))
    comments.remove(conn, [id])


def delete_comments(conn: Connection, query: Clearance) -> Cleared:
    """Delete all spam, or all that are held.

    The replies under them go too.
    """
    return {"deleted": comments.remove_all(conn, query.status, query.up_to_id)}


def reply_to_comment(call: Call, conn: Connection, id: int, body: Reply) -> Comment:
    """Answer a comment as the owner.

    The answer shows at once, and so does the comment that it answers. Sending the same answer
    again within an hour gives the first.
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
