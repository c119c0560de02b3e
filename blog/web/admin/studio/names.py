"""Reviewing the names of all the categories on one screen."""

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.categories import records as categories
from blog.content.categories import steering, suggestions
from blog.content.posts import reading
from blog.web.admin.access import AdminVisit, action, page
from blog.web.admin.studio.frame import HOME, back, render

TITLES_SHOWN = 4


def review_names(visit: AdminVisit, conn: Connection) -> Response:
    # Not by name, or a row would jump when it is renamed.
    entries = sorted(categories.entries(conn), key=lambda entry: (-entry.size, entry.category.id))
    titles: dict[int, list[str]] = {entry.category.id: [] for entry in entries}
    typical = dict.fromkeys(i for entry in entries for i in entry.category.typical[:TITLES_SHOWN])
    for post in reading.by_ids(conn, list(typical)):
        if post.category:
            titles[post.category.id].append(post.heading)
    return render(
        visit, conn, "names", entries=entries, titles=titles, suggested=suggestions.names(conn)
    )


def choose_name(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        steering.edit(conn, visit.params["id"], visit.field("name"))
    return back(visit)


def keep_names(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        steering.keep_names(conn, visit.ids("category"))
    return visit.done(HOME)


ROUTES = [
    page("/categories/names", review_names),
    action("/categories/names", keep_names),
    action("/categories/{id:int}/name", choose_name),
]
