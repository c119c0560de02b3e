"""What callers send, and how a fault in it is put into words."""

import codecs
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from blog.errors import BlogError, Invalid

FAULTS_NAMED = 5
NAME_SHOWN = 100  # characters of an unknown field's name


class Input(BaseModel):
    """A query string or a JSON body."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    def given(self) -> dict[str, Any]:
        """The fields that the caller sent, without the defaults."""
        return self.model_dump(exclude_unset=True)


def _without_defaults(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        field.pop("default", None)


class Changes(Input):
    """The body of a PATCH, where a field that is left out stays as it is."""

    model_config = ConfigDict(json_schema_extra=_without_defaults)


class Multipart(Input):
    """A body that is sent as multipart/form-data."""

    model_config = ConfigDict(arbitrary_types_allowed=True)


Model = TypeVar("Model", bound=Input)


def about(description: str, **constraints: Any) -> Any:
    """The metadata of an `Annotated` field."""
    return Field(description=description, **constraints)


def _iso_time(value: object) -> object:
    """Accept only ISO 8601, as pydantic would read "2024" as seconds since 1970."""
    try:
        return datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError("Write it like 2027-01-31 or 2027-01-31T09:30:00Z") from None


Time = Annotated[datetime, BeforeValidator(_iso_time)]


def from_fields(model: type[Model], fields: Mapping[str, Any]) -> Model:
    """Validate a query string or a form, where numbers and switches arrive as text."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise _refusal(error) from error


def from_json(model: type[Model], body: bytes) -> Model:
    """Validate a JSON body. An empty one counts as an empty object."""
    try:
        return model.model_validate_json(body.removeprefix(codecs.BOM_UTF8) or b"{}", strict=True)
    except ValidationError as error:
        raise _refusal(error) from error


def _refusal(error: ValidationError) -> BlogError:
    faults = error.errors(include_url=False, include_input=False)[:FAULTS_NAMED]
    first = faults[0]
    if first["type"] == "json_invalid":
        return BlogError(f"The body is not JSON in UTF-8: {first['ctx']['error']}.")
    if not first["loc"]:
        return Invalid("The body must be a JSON object.")
    return Invalid(" ".join(map(_sentence, faults)), str(first["loc"][0])[:NAME_SHOWN])


def _sentence(fault: ErrorDetails) -> str:
    place = ".".join(map(str, fault["loc"]))[:NAME_SHOWN]
    if fault["type"] == "extra_forbidden":
        return f"{place}: There is no such field."
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}."
