"""The editor's panel of the posts that link to this one, and of older ones that should."""

from sqlalchemy import Connection
from starlette.responses import HTMLResponse, Response

from blog.content.links import inbound, openings
from blog.content.posts import reading
from blog.web.admin.access import AdminVisit, page

SHOWN = 30


def links_here(visit: AdminVisit, conn: Connection) -> Response:
    post = reading.by_id(conn, visit.params["id"])
    linking = inbound.linking_to(conn, post)
    return HTMLResponse(
        visit.fill(
            "admin/editor/linking.html",
            post=post,
            linking=reading.by_ids(conn, linking[:SHOWN], owner=True),
            total=len(linking),
            openings=openings.find(conn, post, linking, visit.settings.language),
        )
    )


ROUTES = [page("/posts/{id:int}/links", links_here)]
