"""The page for an address that leads nowhere."""

from starlette.responses import Response

from blog.web.visit import Visit


def not_found(visit: Visit) -> Response:
    return Response("Not found", 404)
