"""/healthz, for a monitor or a load balancer."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from blog.indexer.status import status
from blog.web.visit import Visit


def health(request: Request) -> Response:
    """200 whenever readers are being served, which does not depend on the indexer."""
    index = status(Visit(request).db)
    indexer = {"running": index.running, "pending": index.pending, "lag_seconds": index.lag_seconds}
    state = "ok" if index.running and not index.error else "degraded"
    return JSONResponse(
        {"status": state, "indexer": indexer}, headers={"cache-control": "no-store"}
    )
