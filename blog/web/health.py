"""/healthz, for a monitor or a load balancer."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from blog.errors import Damaged
from blog.indexer.status import status
from blog.web.visit import Visit


def health(request: Request) -> Response:
    """200 whenever readers are being served, which depends on neither indexer nor backups."""
    services = Visit(request).services
    index, trouble = status(services.db), services.keeper.trouble
    is_well = index.running and not index.error and not trouble
    storage = "damaged" if isinstance(trouble, Damaged) else "backup failed" if trouble else "ok"
    indexer = {"running": index.running, "pending": index.pending, "lag_seconds": index.lag_seconds}
    return JSONResponse(
        {"status": "ok" if is_well else "degraded", "indexer": indexer, "storage": storage},
        headers={"cache-control": "no-store"},
    )
