"""Every address that readers visit."""

from starlette.routing import BaseRoute

from blog.web.public import public

ROUTES: list[BaseRoute] = []
PAGE_ROUTE = public("/{slug}", lambda visit, conn: visit.redirect("/admin"))
