"""Every address under /admin."""

from starlette.requests import Request
from starlette.responses import Response

from blog.web.admin import (
    account,
    comments,
    companion,
    editor,
    entrance,
    exchange,
    media,
    post_list,
    previews,
    progress,
    revisions,
    settings,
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
    *revisions.ROUTES,
    *previews.ROUTES,
    *media.ROUTES,
    *comments.ROUTES,
    *settings.ROUTES,
    *account.ROUTES,
]


def home(request: Request) -> Response:
    return Visit(request).redirect("/admin/posts")
