"""The way into the API, which is loaded by its first call."""

from importlib import import_module

from starlette.concurrency import run_in_threadpool
from starlette.routing import BaseRoute, Mount
from starlette.types import ASGIApp, Receive, Scope, Send


class _OnFirstCall:
    """Imports the API on its first call, since loading pydantic would delay the start."""

    _router: ASGIApp | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._router is None:
            self._router = (
                await run_in_threadpool(import_module, "blog.web.api.core.router")
            ).ROUTER
        await self._router(scope, receive, send)


_API = _OnFirstCall()
ROUTES: list[BaseRoute] = [Mount("/api", _API)]
