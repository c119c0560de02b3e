"""Running the application under uvicorn."""

import gc
import logging
import signal
import socket
from collections.abc import Sequence

import uvicorn
from starlette.types import ASGIApp

from blog.errors import BlogError
from blog.web.visit import http_origin

SHUTDOWN_SECONDS = 10  # how long requests under way may take to finish


def start_log() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("uvicorn.access").setLevel(logging.INFO)


def listen(host: str, port: int) -> socket.socket:
    """Bind the socket. Call it first, so that a taken port is reported before anything starts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise BlogError(f"Cannot listen on {host}:{port}: {reason}. Try another --port.") from error


def address(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    return http_origin("localhost" if host in ("0.0.0.0", "::") else host, port)


def run(app: ASGIApp, listening: socket.socket, proxies: Sequence[str], access_log: bool) -> None:
    """Serve until SIGINT or SIGTERM, then finish what is under way and return."""
    config = uvicorn.Config(
        app,
        loop="uvloop",
        http="httptools",
        ws="none",
        interface="asgi3",
        log_config=None,
        access_log=access_log,
        server_header=False,
        proxy_headers=bool(proxies),
        forwarded_allow_ips=list(proxies),
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has stopped, which would skip the caller's clean-up.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    gc.freeze()  # what is loaded by now lives for good, so the collector need not walk it
    server.run([listening])
