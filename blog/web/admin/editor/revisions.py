"""A post's revisions: how each differs from the present text, and going back to one."""

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.posts import diff, reading, revisions, writing
from blog.web.admin.access import AdminVisit, action, page
from blog.web.visit import number


def compare(visit: AdminVisit, conn: Connection) -> Response:
    post = reading.by_id(conn, visit.params["id"])
    kept = revisions.of_post(conn, post.id)
    context = {"post": post, "revisions": kept}
    if kept:
        shown = number(visit.query.get("revision") or str(kept[0].id))
        text = revisions.text_of(conn, post.id, shown)
        context |= {
            "shown": shown,
            "title_changes": diff.between(post.title, text.title),
            "body_changes": diff.between(reading.body(conn, post).source, text.body),
        }
    return visit.render("admin/revisions.html", 200, **context)


def restore_revision(visit: AdminVisit) -> Response:
    post_id = visit.params["id"]
    writing.revert(visit.db, post_id, number(visit.field("revision")))
    return visit.done(
        f"/admin/posts/{post_id}", "Restored. The text it replaced is a revision now."
    )


ROUTES = [
    page("/posts/{id:int}/revisions", compare),
    action("/posts/{id:int}/revisions", restore_revision),
]
