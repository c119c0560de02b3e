"""One thing that a program can ask for. Routing, access, validation and the schema read this."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from blog.web.api.core.inputs import Input
from blog.web.guards import MEGABYTE

ROOT = "/api/v1"

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
# anyone: no token is needed, though one may show more. read: any token. write: a read-write token.
Access = Literal["anyone", "read", "write"]


@dataclass(frozen=True)
class Operation:
    """The handler's signature and docstring say the rest.

    It is passed whichever of these it names: `call`; `conn`, a snapshot for a GET and otherwise a
    write transaction; `query` and `body`, validated by their annotations; the path's parameters.
    Its return annotation is the schema of the answer, and None means 204.
    """

    method: Method
    path: str
    handler: Callable[..., Any]
    access: Access = "write"
    status: Literal[200, 201, 202] = 200  # the last two come with a Location
    conditional: bool = False  # honours If-Match
    slow: bool = False  # an anonymous call may take more than a few milliseconds
    max_bytes: int = MEGABYTE

    def __post_init__(self) -> None:
        if self.access == "anyone" and self.method != "GET":
            raise ValueError(f"{self.method} {self.path} must take a token.")

    @cached_property
    def takes(self) -> dict[str, Any]:
        """The handler's parameters, with their annotations."""
        parameters = inspect.signature(self.handler).parameters
        return {name: parameter.annotation for name, parameter in parameters.items()}

    @cached_property
    def path_parameters(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @property
    def query(self) -> type[Input] | None:
        return self.takes.get("query")

    @property
    def body(self) -> type[Input] | None:
        return self.takes.get("body")

    @property
    def returns(self) -> Any:
        return inspect.signature(self.handler).return_annotation

    @property
    def waits(self) -> bool:
        """Whether the handler is a coroutine, which can wait without holding a thread."""
        return inspect.iscoroutinefunction(self.handler)
