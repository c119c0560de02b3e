"""Why a post is where it is or has no category, and the author's say in that."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.categories import explanations, steering, suggestions
from blog.content.categories import records as categories
from blog.content.posts import reading, related, selection
from blog.content.posts.selection import Selection
from blog.errors import Invalid, NotFound
from blog.web.admin.access import AdminVisit, action, page
from blog.web.admin.studio.frame import PAGE_SIZE, back, page_start, paged, render
from blog.web.visit import number

_PLACINGS: dict[str, Callable[[Connection, int, Sequence[int]], object]] = {
    "pin": steering.pin,
    "move": steering.move,
    "refuse": steering.refuse,
    "allow": steering.allow,
}


def why(visit: AdminVisit, conn: Connection) -> Response:
    post = reading.by_id(conn, visit.params["id"])
    if post.kind == "page":
        raise NotFound("That is a page, and pages have no category.")
    return render(
        visit,
        conn,
        "why",
        post=post,
        reason=explanations.why(conn, post),
        history=explanations.history(conn, post),
        nearest=suggestions.choices(conn, [post]).get(post.id, ()),
        usual=explanations.usual_fit(conn, post.category.id) if post.category else 0,
        kin=related.of_post(conn, post),
        choices=categories.everything(conn, owner=True),
    )


def unfiled_posts(visit: AdminVisit, conn: Connection) -> Response:
    unfiled = Selection(filed="nowhere")
    posts = selection.newest(conn, unfiled, PAGE_SIZE + 1, offset=page_start(visit))
    nearest, choices = suggestions.choices(conn, posts), categories.everything(conn, owner=True)
    return render(visit, conn, "unfiled", nearest=nearest, choices=choices, **paged(posts))


def place_posts(visit: AdminVisit) -> Response:
    """Act on the ticked posts, or the one that a row's button names."""
    verb, category = visit.params["verb"], visit.query.get("to") or visit.field("to")
    alone = [number(visit.query["post"])] if "post" in visit.query else []
    post_ids = alone or list(dict.fromkeys(visit.ids("post")))
    if not post_ids:
        return back(visit, "Tick the posts first.")
    with visit.db.write() as conn:
        if verb == "release":
            steering.release(conn, post_ids)
        elif verb in _PLACINGS and category:
            _PLACINGS[verb](conn, number(category), post_ids)
        else:
            raise Invalid("Choose the category to put them in.", "to")
    return back(visit)


ROUTES = [
    page("/categories/why/{id:int}", why),
    page("/categories/unfiled", unfiled_posts),
    action("/categories/place/{verb}", place_posts),
]
