"""Going through the tags suggested for posts that have none."""

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content import jobs
from blog.content.jobs import JobKind
from blog.content.posts import archive, tag_review
from blog.content.text import counted
from blog.errors import NotFound
from blog.web.admin.access import AdminVisit, action, page

PATH = "/admin/upkeep/tags"
PAGE_SIZE = 40
REVIEWS_SHOWN = 5


def suggested_tags(visit: AdminVisit, conn: Connection) -> Response:
    offset = (visit.page_number() - 1) * PAGE_SIZE
    found, total = tag_review.waiting(conn, PAGE_SIZE, offset)
    return visit.render(
        "admin/upkeep/tags.html",
        found=found,
        total=total,
        has_more=offset + PAGE_SIZE < total,
        reviews=tag_review.latest(conn, REVIEWS_SHOWN),
        has_tags=bool(total or archive.tag_sizes(conn, 1)),
        working=any(job.kind == JobKind.TAG for job in jobs.unfinished(conn)),
    )


def review_tags(visit: AdminVisit) -> Response:
    accepting = visit.field("do") == "accept"
    chosen = {
        post_id: [*map(str, visit.form.getlist(f"tags-{post_id}"))] if accepting else []
        for post_id in visit.ids("post")
    }
    if accepting:
        chosen = {post_id: names for post_id, names in chosen.items() if names}
    if not chosen:
        return visit.done(visit.here, "Tick the posts and their tags first.")
    with visit.db.write() as conn:
        review = tag_review.answer(conn, chosen)
    done = review.tagged + review.left
    notice = (
        f"Tagged {counted(done, 'post')}."
        if accepting
        else f"Left {counted(done, 'post')} without tags."
    )
    if others := len(visit.ids("post")) - done:
        notice += f" Skipped {others} with no tag ticked, or changed meanwhile."
    return visit.done(visit.here, notice)


def undo_tag_review(visit: AdminVisit) -> Response:
    try:
        with visit.db.write() as conn:
            tag_review.undo(conn, visit.params["id"])
    except NotFound:
        return visit.done(PATH, "That has been undone already.")
    return visit.done(PATH, "Undone. The posts are as they were, and back in the list.")


ROUTES = [
    page("/upkeep/tags", suggested_tags),
    action("/upkeep/tags", review_tags, form=suggested_tags),
    action("/upkeep/tags/{id:int}/undo", undo_tag_review),
]
