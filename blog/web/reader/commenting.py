"""Leaving a comment, with no script and no cookie."""

from sqlalchemy import Connection
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from blog.content.posts import comments, reading
from blog.content.posts.comments import Message
from blog.content.posts.reading import Post
from blog.errors import BlogError, Invalid, NotFound
from blog.markup.plain import render_comment
from blog.web.failures import status_of
from blog.web.guards import MEGABYTE, check_same_origin, read_form
from blog.web.reader.frame import show
from blog.web.visit import Visit, number

RATE = "5 per 10 minutes"  # more than a person writes
# Far more than a comment may hold, so that one that is too long can be handed back.
MAX_FORM_BYTES = MEGABYTE
HONEYPOT = "topic"  # a field that people cannot see, and that browsers do not fill in


def form(visit: Visit, conn: Connection) -> Response:
    """The form on a page of its own, under the comment that it answers."""
    post = reading.by_slug(conn, visit.params["slug"])
    if not comments.are_open(visit.settings, post):
        raise NotFound("Comments are closed on this post.")
    reply = visit.query.get("reply")
    return _form_page(visit, conn, post, Message("", "", parent_id=_id(reply)))


async def receive(request: Request) -> Response:
    visit = Visit(request)
    check_same_origin(request, visit.origin)
    visit.form = await read_form(request, MAX_FORM_BYTES)
    return await run_in_threadpool(_submit, visit)


def _submit(visit: Visit) -> Response:
    with visit.db.read() as conn:
        post = reading.by_slug(conn, visit.params["slug"])
    name, body, email, parent_id = map(visit.field, ("name", "body", "email", "parent_id"))
    typed = Message(name, body.replace("\r\n", "\n"), email, parent_id=_id(parent_id))
    try:
        # A robot that fills in the trap is thanked like anyone else, so it learns nothing.
        if not visit.field(HONEYPOT):
            comments.check(typed)  # a slip of the hand does not count towards the rate
            visit.throttle.hit(visit.request, "comment", RATE)
            with visit.db.write(public=False) as conn:
                comments.submit(conn, post, typed)
    except BlogError as refusal:
        with visit.db.read() as conn:
            return _form_page(visit, conn, post, typed, refusal)
    return visit.redirect(f"{post.path}#comment-held")


def _form_page(
    visit: Visit, conn: Connection, post: Post, typed: Message, refusal: BlogError | None = None
) -> Response:
    answered = (each for each in comments.approved(conn, post) if each.id == typed.parent_id)
    response = show(
        visit,
        conn,
        "comment.html",
        status_of(refusal) if refusal else 200,
        post=post,
        typed=typed,
        parent=next(answered, None),
        refusal=refusal and str(refusal),
        faulty=refusal.field if isinstance(refusal, Invalid) else None,
        comment_html=render_comment,
    )
    if refusal:
        response.headers["cache-control"] = "no-store"
    return response


def _id(text: str | None) -> int | None:
    return number(text) if text else None
