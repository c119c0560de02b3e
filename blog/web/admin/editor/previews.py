"""A post's page before readers have it: for the owner, and for whoever has its secret link."""

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from blog.content.posts import previews, reading
from blog.web.admin.access import AdminVisit, page
from blog.web.reader import article
from blog.web.visit import Visit

_UNLISTED = {"cache-control": "no-store", "x-robots-tag": "noindex"}


def own_preview(visit: AdminVisit, conn: Connection) -> Response:
    post = reading.by_id(conn, visit.params["id"])
    return article.render(Visit(visit.request), conn, post, preview=True)


def shared_preview(request: Request) -> Response:
    visit = Visit(request)
    with visit.db.read() as conn:
        post = previews.post_behind(conn, visit.params["token"])
        if post.status == "published":
            response: Response = visit.redirect(post.path)
        else:
            response = article.render(visit, conn, post, preview=True)
    response.headers.update(_UNLISTED)
    return response


ROUTES = [page("/posts/{id:int}/page", own_preview)]
SHARED_ROUTE = Route("/preview/{token}", shared_preview)
