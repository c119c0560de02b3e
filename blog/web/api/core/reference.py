"""The reference page: the OpenAPI document, laid out for people."""

from typing import Any

from starlette.responses import Response

from blog.web.api.core import openapi
from blog.web.api.core.call import Call
from blog.web.api.table import SECTIONS


def read_page(call: Call) -> Response:
    document = openapi.document()
    schemas: dict[str, Any] = document["components"]["schemas"]
    bodies = {op.body.__name__ for section in SECTIONS.values() for op in section if op.body}
    return call.render(
        "api/reference.html",
        sections=SECTIONS,
        paths=document["paths"],
        schemas=schemas,
        # A request's fields are shown with its operation, and a list as a list of its items.
        objects=[name for name in schemas if name not in bodies and not name.endswith("List")],
        problems=openapi.PROBLEMS,
    )
