"""Comments: approving, answering and deleting them, and a private feed of those that wait."""

from typing import get_args

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from blog.content.accounts import accounts
from blog.content.posts import comments, reading
from blog.content.posts.comments import Comment, State
from blog.content.posts.reading import Post
from blog.content.text import counted
from blog.errors import Invalid, NotFound
from blog.markup.plain import render_comment
from blog.web.admin.access import AdminVisit, action, page
from blog.web.reader import atom
from blog.web.visit import Visit, number

PAGE_SIZE = 50
FEED_PATH = "/admin/comments/feed.xml"
_STATES: dict[str, State] = {state: state for state in get_args(State)}
_DONE = {
    "approved": "Approved {}.",
    "held": "Hid {} again.",
    "spam": "Marked {} as spam.",
    "delete": "Deleted {}.",
    "reply": "Your reply is on the blog, under the comment.",
}


def comment_list(visit: AdminVisit, conn: Connection) -> Response:
    view = _STATES.get(visit.query.get("view", ""), "held")
    before = number(visit.query["before"]) if "before" in visit.query else None
    found = comments.newest(conn, view, PAGE_SIZE + 1, before_id=before)
    return visit.render(
        "admin/comments.html",
        view=view,
        comments=found[:PAGE_SIZE],
        has_more=len(found) > PAGE_SIZE,
        posts=_posts_of(conn, found),
        counts={state: comments.count(conn, state) for state in _STATES.values()},
        feed=visit.absolute(FEED_PATH, key=accounts.link_key(visit.db, "comments")),
    )


def moderate(visit: AdminVisit) -> Response:
    """Apply the button's action to the comment named after its colon, or to the ticked ones."""
    verb, _, own = visit.field("do").partition(":")
    chosen = [number(own)] if own else visit.ids("comment")
    if not chosen:
        return visit.done(visit.here, "Tick the comments first, then choose what to do.")
    with visit.db.write() as conn:
        if verb == "reply":
            comments.reply(conn, chosen[0], visit.field(f"reply-{chosen[0]}"))
        elif verb == "delete":
            comments.remove(conn, chosen)
        elif verb in _STATES:
            comments.moderate(conn, chosen, _STATES[verb])
        else:
            raise Invalid("Choose what to do with the comments.")
    return visit.done(visit.here, _DONE[verb].format(counted(len(chosen), "comment")))


def waiting_feed(request: Request) -> Response:
    """The feed of held comments. A feed reader cannot log in, so its address has a key."""
    visit = Visit(request)
    key = visit.query.get("key", "")
    with visit.db.read() as conn:
        if not accounts.key_matches(conn, "comments", key):
            raise NotFound("This feed has a new address, which is on the Comments page.")
        waiting = comments.newest(conn, "held", PAGE_SIZE)
        posts = _posts_of(conn, waiting)
    return atom.respond(
        visit,
        title=f"Comments waiting on {visit.settings.title}",
        path=f"{FEED_PATH}?key={key}",
        page="/admin/comments",
        entries=[_entry(comment, posts[comment.post_id]) for comment in waiting],
    )


def _posts_of(conn: Connection, found: list[Comment]) -> dict[int, Post]:
    post_ids = list({comment.post_id for comment in found})
    return {post.id: post for post in reading.by_ids(conn, post_ids, owner=True)}


def _entry(comment: Comment, post: Post) -> atom.Entry:
    return atom.Entry(
        id=f"{post.feed_id.partition('#')[0]}#comment-{comment.id}",
        title=f"{comment.name} on “{post.heading}”",
        path=f"/admin/comments#comment-{comment.id}",
        updated=comment.created_at,
        html=render_comment(comment.body),
        author=comment.name,
    )


ROUTES = [
    page("/comments", comment_list),
    action("/comments", moderate, form=comment_list),
    Route(FEED_PATH.removeprefix("/admin"), waiting_feed),
]
