"""Serving an operation: check the token, validate the input, run the handler and answer."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import Any

import orjson
from sqlalchemy import Connection
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from blog.content.accounts import tokens
from blog.web import guards, policy
from blog.web.api.core import inputs
from blog.web.api.core.call import Call, Moved
from blog.web.api.core.operation import Operation
from blog.web.caching.middleware import has_token
from blog.web.caching.route import Cached
from blog.web.caching.store import Page
from blog.web.visit import Visit, number

# Another site's script may read, with or without a token, but may not write.
_PREFLIGHT = policy.CORS | {
    "access-control-allow-methods": "GET, HEAD",
    "access-control-allow-headers": "Authorization, Content-Type, If-None-Match",
    "access-control-max-age": "86400",
}


class Resource:
    """The operations that share a path."""

    def __init__(self, operations: Sequence[Operation]) -> None:
        self._endpoints: dict[str, Endpoint] = {op.method: Endpoint(op) for op in operations}
        if "GET" in self._endpoints:
            self._endpoints["HEAD"] = self._endpoints["GET"]
        self._allow = {"allow": ", ".join([*self._endpoints, "OPTIONS"])}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if endpoint := self._endpoints.get(scope["method"]):
            await endpoint(scope, receive, send)
        elif scope["method"] == "OPTIONS":
            await Response(None, 204, _PREFLIGHT | self._allow)(scope, receive, send)
        else:
            raise HTTPException(405, f"This address takes {self._allow['allow']}.", self._allow)


class Endpoint:
    def __init__(self, operation: Operation) -> None:
        self._operation = operation
        self._query = tuple(operation.query.model_fields) if operation.query else ()
        self._cached = Cached(self._answer_reader, self._query, slow=operation.slow)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        operation = self._operation
        if operation.access == "anyone" and not has_token(scope):
            return await self._cached(scope, receive, send)

        request = Request(scope, receive)
        given = request.query_params
        known = QueryParams([(name, given[name]) for name in self._query if name in given])
        call = Call(request, known, owner=True)
        _authorise(call, operation)
        scope[guards.IS_TRUSTED] = True
        response = await self._answer_owner(call)
        response.headers["cache-control"] = "no-store"
        if operation.method == "GET" and response.status_code == 200:
            return await Page(response, []).send(scope, send)  # for gzip and If-None-Match
        return await response(scope, receive, send)

    def _answer_reader(self, visit: Visit, conn: Connection) -> Response:
        return self._run(Call(visit.request, visit.query, owner=False), conn=conn)

    async def _answer_owner(self, call: Call) -> Response:
        operation, model = self._operation, self._operation.body
        if operation.waits:
            return self._response(call, await operation.handler(**self._arguments(call)))
        async with AsyncExitStack() as closing:
            body: inputs.Input | None = None
            if model and issubclass(model, inputs.Multipart):
                form = await guards.read_form(call.request, operation.max_bytes, max_files=1)
                closing.push_async_callback(form.close)
                body = inputs.from_fields(model, dict(form))
            elif model:
                sent = await guards.limited(call.request, operation.max_bytes).body()
                body = inputs.from_json(model, sent)
            return await run_in_threadpool(self._transact, call, body)

    def _transact(self, call: Call, body: inputs.Input | None) -> Response:
        if "conn" not in self._operation.takes:
            return self._run(call, body=body)
        with call.db.read() if self._operation.method == "GET" else call.db.write() as conn:
            return self._run(call, body=body, conn=conn)

    def _run(self, call: Call, **offered: object) -> Response:
        try:
            result = self._operation.handler(**self._arguments(call, **offered))
        except Moved as moved:
            return RedirectResponse(call.link(moved.path, **call.query), 301, policy.CORS)
        return self._response(call, result)

    def _arguments(self, call: Call, **offered: object) -> dict[str, Any]:
        operation = self._operation
        offered["call"] = call
        if operation.query:
            offered["query"] = inputs.from_fields(operation.query, dict(call.query))
        for name in operation.path_parameters:
            text = call.params[name]
            offered[name] = number(text) if operation.takes[name] is int else text
        return {name: offered[name] for name in operation.takes}

    def _response(self, call: Call, result: object) -> Response:
        if isinstance(result, Response):
            return result
        if result is None:
            return Response(None, 204, policy.CORS)
        body, headers = orjson.dumps(result, option=orjson.OPT_UTC_Z), dict(policy.CORS)
        if etag := call.etag(body):
            headers["etag"] = etag
        if call.location:
            headers["location"] = call.location
        return Response(body, self._operation.status, headers, "application/json")


def _authorise(call: Call, operation: Operation) -> None:
    """Check the token before the body is read, so a stranger cannot send a large one."""
    scheme, _, secret = call.request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise _challenge(401, "Send a token as “Authorization: Bearer TOKEN”.")
    with call.db.read() as conn:
        token = tokens.find(conn, secret.strip())
    if token is None:
        raise _challenge(401, "That token is unknown. It may have been revoked.", "invalid_token")
    if operation.access == "write" and not token.can_write:
        raise _challenge(403, "That token is read-only.", "insufficient_scope")


def _challenge(status: int, detail: str, error: str | None = None) -> HTTPException:
    """A refusal with the WWW-Authenticate header of RFC 6750."""
    challenge = f'Bearer error="{error}"' if error else "Bearer"
    return HTTPException(status, detail, {"www-authenticate": challenge})
