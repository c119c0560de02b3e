"""Every address under /admin."""

from starlette.requests import Request
from starlette.responses import Response

from blog.web.admin import entrance, exchange, post_list, progress
from blog.web.visit import Visit

ROUTES = [
    *entrance.ROUTES,
    *exchange.ROUTES,
    *progress.ROUTES,
    *post_list.ROUTES,
]


def home(request: Request) -> Response:
    return Visit(request).redirect("/admin/posts")
