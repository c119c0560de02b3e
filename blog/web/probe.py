"""Asking the readers' own routes what an address leads to, without HTTP and without rendering."""

from stat import S_ISREG
from typing import Any
from urllib.parse import unquote

from sqlalchemy import Connection
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match, Mount, Route

from blog.content.media import files
from blog.content.posts import previews
from blog.errors import Invalid, NotFound
from blog.web.caching.edition import Edition
from blog.web.caching.route import Cached, elsewhere, moved_by_query
from blog.web.files import Files, media
from blog.web.visit import Visit

MAX_REDIRECTS = 20  # as in browsers

_THERE = Response()


class _Dry(Visit):
    def fill(self, template: str, **context: Any) -> str:
        return ""


class Probe:
    """The `Site` of content/links, as it is on one snapshot."""

    def __init__(self, app: Starlette, edition: Edition, conn: Connection) -> None:
        self._app, self._edition, self._conn = app, edition, conn
        self._routes = [route for route in app.routes if isinstance(route, Route | Mount)]

    @classmethod
    def of(cls, visit: Visit, conn: Connection) -> "Probe":
        return cls(visit.request.app, visit.edition, conn)

    def leads_somewhere(self, request: str) -> bool:
        for _ in range(MAX_REDIRECTS):
            visit, route = self._routed(request)
            answer = moved_by_query(visit, self._conn) if _may_move(visit, route) else None
            answer = answer or self._answer(visit, route) or elsewhere(visit, self._conn)
            if answer is None:
                return False
            location = answer.headers.get("location", "")
            if not location.startswith("/"):
                return True
            request = location.removeprefix(self._edition.prefix).partition("#")[0]
        return False

    def is_in_use(self, request: str) -> bool:
        visit, route = self._routed(request)
        return not _may_move(visit, route) and self._answer(visit, route) is not None

    def _routed(self, request: str) -> tuple[Visit, Route | Mount | None]:
        path, _, query = request.partition("?")
        scope: dict[str, Any] = {
            "type": "http",
            "method": "GET",
            "path": unquote(path),
            "query_string": query.encode(),
            "headers": [],
            "server": ("localhost", 80),
            "app": self._app,
            "edition": self._edition,
        }
        for route in self._routes:
            if route.path_regex.match(scope["path"]):  # far quicker than the whole test
                match, found = route.matches(scope)
                if match is Match.FULL:
                    return _Dry(Request({**scope, **found})), route
        return _Dry(Request(scope)), None

    def _answer(self, visit: Visit, route: Route | Mount | None) -> Response | None:
        """None where the route would say 404."""
        if route is None:
            return None
        endpoint = visit.request.scope["endpoint"]
        try:
            if isinstance(endpoint, Cached):
                # A page such as /map is slow, and is there whatever the blog holds.
                if visit.params or any(name in endpoint.query for name in visit.query):
                    return endpoint.handler(visit, self._conn)
            elif endpoint is media:
                files.locate(visit.db, visit.params["path"])
            elif "token" in visit.params:
                previews.post_behind(self._conn, visit.params["token"])
            elif route.path == "/static":
                name = visit.path.removeprefix("/static/")
                _, found = Files(visit.theme.static_folders).lookup_path(name)
                return _THERE if found and S_ISREG(found.st_mode) else None
        except (NotFound, Invalid, OSError, ValueError):  # the last two: no file has such a name
            return None
        return _THERE  # the admin and the API answer for all that is beneath them


def _may_move(visit: Visit, route: Route | Mount | None) -> bool:
    """Whether a redirect comes before the page, as that of /?p=12 does before the home page."""
    return route is not None and isinstance(route.app, Cached) and route.app.is_unusual(visit)
