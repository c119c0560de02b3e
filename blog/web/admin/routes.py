"""Every address under /admin."""

from starlette.requests import Request
from starlette.responses import Response

from blog.web.admin import (
    account,
    companion,
    editor,
    entrance,
    exchange,
    library,
    moderation,
    post_list,
    previews,
    progress,
    site,
    versions,
)
from blog.web.admin.studio import routes as studio
from blog.web.visit import Visit

ROUTES = [
    *entrance.ROUTES,
    *exchange.ROUTES,
    *progress.ROUTES,
    *studio.ROUTES,
    *post_list.ROUTES,
    *editor.ROUTES,
    *companion.ROUTES,
    *versions.ROUTES,
    *previews.ROUTES,
    *library.ROUTES,
    *moderation.ROUTES,
    *site.ROUTES,
    *account.ROUTES,
]


def home(request: Request) -> Response:
    return Visit(request).redirect("/admin/posts")
