"""The routes under /api, made from the table of operations."""

from collections import defaultdict

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from blog.web.api.core import openapi, reference
from blog.web.api.core.call import Call
from blog.web.api.core.endpoint import Resource
from blog.web.api.core.operation import ROOT, Operation
from blog.web.api.table import OPERATIONS


def _to_reference(call: Call) -> Response:
    return call.redirect(f"{ROOT}/docs")


async def _unknown(scope: Scope, receive: Receive, send: Send) -> None:
    raise HTTPException(404, f"There is no such address. {ROOT}/docs lists them all.")


# These describe the API, and are not themselves in its description.
_GUIDES = [
    Operation("GET", "/openapi.json", openapi.read_document, "anyone", slow=True),
    Operation("GET", "/docs", reference.read_page, "anyone", slow=True),
    Operation("GET", "", _to_reference, "anyone"),
    Operation("GET", "/", _to_reference, "anyone"),
]


def _routes() -> list[Route]:
    by_path = defaultdict(list)
    for operation in (*OPERATIONS, *_GUIDES):
        by_path[ROOT.removeprefix("/api") + operation.path].append(operation)
    return [Route(path, Resource(operations)) for path, operations in by_path.items()]


ROUTER = Router(_routes(), redirect_slashes=False, default=_unknown)
