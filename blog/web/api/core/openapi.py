"""The OpenAPI 3.1 document, made from the table of operations and the models that validate."""

import inspect
import re
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Annotated, Any, NotRequired

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import TypedDict

from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Multipart, about
from blog.web.api.core.operation import Operation
from blog.web.api.table import OPERATIONS, SECTIONS

Json = dict[str, Any]

SCHEMAS = "#/components/schemas/"
ACCESS = {
    "anyone": [{}, {"token": ["read"]}],
    "read": [{"token": ["read"]}],
    "write": [{"token": ["write"]}],
}
PROBLEMS = {
    400: "The body cannot be parsed.",
    401: "The token is missing or unknown.",
    403: "The token is read-only.",
    404: "There is no such thing, or none that the caller may see.",
    409: "It clashes with what is stored, as a slug that is taken does.",
    412: "It has changed since the caller read it. Nothing was overwritten.",
    413: "It is past a limit, which the detail names.",
    422: "A field is missing, unknown or wrong.",
    503: "The disk is full, or the indexer is needed and down. Try again.",
}
_TEXT = {"type": "string"}
_IF_MATCH = {
    "name": "If-Match",
    "in": "header",
    "description": "The ETag that you read. If it has changed since, the answer is 412.",
    "schema": _TEXT,
}


class Problem(TypedDict):
    """An error, as in RFC 9457."""

    type: str
    title: str
    status: int
    detail: Annotated[str, about("What went wrong, and what to do about it.")]
    field: NotRequired[Annotated[str, about("The field or parameter at fault.")]]


class _Schemas(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def normalize_name(self, name: str) -> str:
        """List[Job] becomes JobList."""
        return super().normalize_name(re.sub(r"^(\w+)\[(\w+)]", r"\2\1", name))


def read_document(call: Call) -> Json:
    return document() | {"servers": [{"url": call.link("")}]}


@cache
def document() -> Json:
    types = {Problem, *(t for op in OPERATIONS for t in (op.body, op.returns) if t)}
    keyed, shared = TypeAdapter.json_schemas(
        [(t, "validation", TypeAdapter(t)) for t in types],
        ref_template=SCHEMAS + "{model}",
        schema_generator=_Schemas,
    )
    schemas = {t: schema for (t, _), schema in keyed.items()}
    paths: dict[str, Json] = {}
    for section, operations in SECTIONS.items():
        for op in operations:
            paths.setdefault(op.path, {})[op.method.lower()] = _operation(op, section, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Kindred API", "version": version("kindred-blog")},
        "tags": [{"name": section} for section in SECTIONS],
        "paths": paths,
        "components": {
            "schemas": shared["$defs"],
            "responses": {
                _name(status): _content(text, "application/problem+json", schemas[Problem])
                for status, text in PROBLEMS.items()
            },
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(op: Operation, section: str, schemas: dict[Any, Json]) -> Json:
    summary, _, description = (inspect.getdoc(op.handler) or "").partition("\n\n")
    described: Json = {
        "operationId": op.handler.__name__,
        "tags": [section],
        "summary": summary.removesuffix("."),
        "description": " ".join(description.split()),
        "security": ACCESS[op.access],
        "parameters": _parameters(op),
        "responses": _successes(op, schemas)
        | {str(code): {"$ref": f"#/components/responses/{_name(code)}"} for code in _failures(op)},
    }
    if op.body:
        kind = "multipart/form-data" if issubclass(op.body, Multipart) else "application/json"
        required = any(field.is_required() for field in op.body.model_fields.values())
        described["requestBody"] = {
            "required": required,
            "content": {kind: {"schema": schemas[op.body]}},
        }
    return described


def _parameters(op: Operation) -> list[Json]:
    found: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": _in_path(op.takes[name])}
        for name in op.path_parameters
    ]
    query = op.query.model_json_schema(schema_generator=_Schemas) if op.query else {}
    for name, field in query.get("properties", {}).items():
        parameter = {"name": name, "in": "query", "required": name in query.get("required", ())}
        description = field.pop("description", "")
        # A query string has no null: the parameter is left out instead.
        schema = field["anyOf"][0] if "anyOf" in field else field
        found.append(parameter | {"description": description, "schema": schema})
    return [*found, _IF_MATCH] if op.conditional else found


def _in_path(annotation: type) -> Json:
    return {"type": "integer", "minimum": 1} if annotation is int else _TEXT | {"minLength": 1}


def _successes(op: Operation, schemas: dict[Any, Json]) -> Json:
    if op.returns is None:
        return {"204": {"description": "Done."}}
    answer = _content(HTTPStatus(op.status).phrase, "application/json", schemas[op.returns])
    location = {"headers": {"Location": {"required": True, "schema": _TEXT}}}
    found = {str(op.status): answer if op.status == 200 else answer | location}
    if op.method == "GET":
        found["304"] = {"description": "It still has the ETag given in If-None-Match."}
        if "slug" in op.path_parameters:
            found["301"] = {"description": "The slug has changed."} | location
    return found


def _failures(op: Operation) -> list[int]:
    takes_text, writes = bool(op.body or op.query), op.method != "GET"
    possible = {
        400: bool(op.body),
        401: True,
        403: op.access == "write",
        404: bool(op.path_parameters),
        409: op.access == "write",
        412: op.access == "write",
        413: takes_text or writes,
        422: takes_text or writes,
        503: True,
    }
    return [status for status in PROBLEMS if possible[status]]


def _content(description: str, media_type: str, schema: Json) -> Json:
    return {"description": description, "content": {media_type: {"schema": schema}}}


def _name(status: int) -> str:
    return f"Problem{status}"
