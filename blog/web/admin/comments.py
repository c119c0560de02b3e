"""Comments: approving, answering and deleting them, and a private feed of those that wait."""

from typing import Any, get_args

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from blog.content.accounts import accounts
from blog.content.posts import comments, reading
from blog.content.posts.comments import Comment, State, Unpublished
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
_CLEARED: dict[str, Unpublished] = {"clear-held": "held", "clear-spam": "spam"}
_DONE = {"approved": "Approved {}.", "held": "Hid {} again.", "spam": "Marked {} as spam."}


def comment_list(visit: AdminVisit, conn: Connection) -> Response:
    return _show(visit, conn, _typed_replies(visit))


def moderate(visit: AdminVisit) -> Response:
    """Apply the button's action to the comment named after its colon, or to the ticked ones."""
    verb, _, own = visit.field("do").partition(":")
    chosen = [number(own)] if own else visit.ids("comment")
    unsent = _typed_replies(visit)
    with visit.db.write() as conn:
        notice = _apply(conn, verb, chosen, unsent)
    if not unsent:
        return visit.done(visit.here, notice)
    with visit.db.read() as conn:  # a redirect would drop them
        return _show(visit, conn, unsent, notice=f"{notice} What you typed is below, not yet sent.")


def _apply(conn: Connection, verb: str, chosen: list[int], unsent: dict[int, str]) -> str:
    """Do what the button says, and say what was done. A reply that is sent leaves `unsent`."""
    if not chosen:
        return "Tick the comments first, then choose what to do."
    if verb == "reply":
        if not comments.by_ids(conn, chosen):
            raise Invalid("Your reply was not sent: the comment, or its post, has been deleted.")
        comments.reply(conn, chosen[0], unsent.pop(chosen[0], ""))
        return "Your reply is on the blog, under the comment."
    if verb in _STATES:
        comments.moderate(conn, chosen, _STATES[verb])
        return _DONE[verb].format(counted(len(chosen), "comment"))
    if verb == "delete":
        deleted = comments.remove(conn, chosen)
    elif verb in _CLEARED:
        deleted = comments.remove_all(conn, _CLEARED[verb], up_to_id=chosen[0])
    else:
        raise Invalid("Choose what to do with the comments.")
    return f"Deleted {counted(deleted, 'comment')}."


def _typed_replies(visit: AdminVisit) -> dict[int, str]:
    """The replies in the form that was sent, by the id of the comment that each answers."""
    names = (name for name in visit.form if name.startswith("reply-") and visit.field(name).strip())
    return {number(name.removeprefix("reply-")): visit.field(name) for name in names}


def _show(visit: AdminVisit, conn: Connection, unsent: dict[int, str], **more: Any) -> Response:
    """A comment with an unsent reply stays on the page, whichever view it has moved to."""
    view = _STATES.get(visit.query.get("view", ""), "held")
    before = number(visit.query["before"]) if "before" in visit.query else None
    found = comments.newest(conn, view, PAGE_SIZE + 1, before_id=before)
    listed = {each.id: each for each in found[:PAGE_SIZE]} | comments.by_ids(conn, list(unsent))
    ids = sorted(listed, reverse=True)
    return visit.render(
        "admin/comments.html",
        view=view,
        comments=[listed[comment_id] for comment_id in ids],
        unsent=unsent,
        orphaned=[comment_id for comment_id in unsent if comment_id not in listed],
        answered=comments.answered(conn, ids),
        under_hidden=comments.under_hidden(conn, ids),
        newest=comments.newest(conn, view, 1),
        newer=before is not None,
        older=found[PAGE_SIZE - 1].id if len(found) > PAGE_SIZE else None,
        posts=_posts_of(conn, list(listed.values())),
        counts={state: comments.count(conn, state) for state in _STATES.values()},
        feed=visit.absolute(FEED_PATH, key=accounts.link_key(visit.db, "comments")),
        **more,
    )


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
