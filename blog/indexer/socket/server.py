"""Answering `client.analyze`: one line of JSON in, one out."""

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer
from typing import Any

from blog.analysis.related.draft import read
from blog.analysis.text.counts import Document
from blog.indexer import state
from blog.indexer.categories import quick
from blog.indexer.related import sources, tagging
from blog.indexer.related.index import Index
from blog.indexer.socket import client
from blog.store.columns import now

log = logging.getLogger(__name__)


def answer(index: Index, question: dict[str, Any]) -> dict[str, Any]:
    if not index.ready:
        return {"error": "The indexer is still starting. Try again in a moment."}
    model = index.model
    document = Document(**question["document"], tags=tuple(question["tags"]))
    reading = read(model, document, sources.day_of(now()), question["post_id"])
    return {
        "category": quick.likely(index.db, model.snapshot, reading.counts),
        "related": reading.related,
        "key_words": reading.key_words,
        "tags": tagging.for_text(index.db, model.corpus, reading, question["post_id"]),
    }


@contextmanager
def answering(index: Index) -> Iterator[None]:
    """Answer questions in other threads while in this context."""

    class Handler(StreamRequestHandler):
        timeout = client.ANSWER_SECONDS

        def handle(self) -> None:
            with suppress(OSError):  # the asker gave up
                if line := self.rfile.readline():
                    self.wfile.write(_reply(index, line).encode() + b"\n")

    path = index.db.folder / client.SOCKET_FILE
    with _Server("", Handler, bind_and_activate=False) as server:
        try:
            path.unlink(missing_ok=True)  # left by a process that was killed
            with client.address(index.db) as address:
                server.socket.bind(address)
            path.chmod(0o600)
            server.server_activate()
        except OSError as error:  # some shared folders cannot hold a socket
            log.error("Drafts will get no suggestions, as %s cannot be made: %s", path, error)
            yield
            return
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
            path.unlink(missing_ok=True)


class _Server(ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 128  # a full queue would read as an indexer that is down


def _reply(index: Index, line: bytes) -> str:
    try:
        return json.dumps(answer(index, json.loads(line)))
    except Exception as error:
        log.exception("A text could not be analysed")
        return json.dumps({"error": f"The text could not be analysed. {state.describe(error)}"})
