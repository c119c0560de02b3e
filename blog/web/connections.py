"""Limits on what one connection may cost before its request is whole. uvicorn has none."""

import asyncio
from typing import Any, ClassVar

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from blog.web.guards import IS_TRUSTED, MEGABYTE

MAX_HEAD_BYTES = 32 << 10
MAX_PIPELINED = 100
MAX_CONNECTIONS = 900  # a process may usually open 1,024 files
# All that strangers are sending at once: the largest form that a lapsed login hands back, and more.
MAX_HELD_BYTES = 40 * MEGABYTE
# For a whole head, and between the pieces of a body.
SENDING_SECONDS = 30
# A slow reader's progress is seen late, behind the system's buffers, and a video may be paused.
READING_SECONDS = 300


class Connection(HttpToolsProtocol):
    """A request pays for no timer: the server calls `tick` on every connection once a second."""

    _held: ClassVar[dict["Connection", int]] = {}  # the bytes of each stranger's body
    _head_bytes = 0  # since the last whole head, or piece of a body
    _steps = 0
    _seen: object = None
    _waited = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS:
            others: set[Any] = self.connections - {self}
            stalest = max(others, key=lambda other: (other._waited, other._is_awaited()))
            self.connections.discard(stalest)
            stalest.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._held.pop(self, None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        while data and not self.transport.is_closing():
            room, cycle = MAX_HEAD_BYTES - self._head_bytes, self.cycle
            piece, data = data[:room], data[room:]
            self._head_bytes += len(piece)
            super().data_received(piece)
            if self.cycle is not cycle:
                self._head_bytes = 0
                if len(self.pipeline) > MAX_PIPELINED:
                    self.transport.abort()
            elif self._head_bytes >= MAX_HEAD_BYTES:
                self._refuse(431, f"An address and its headers can take {MAX_HEAD_BYTES} bytes.")

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._steps += 1
        super().on_body(body)
        if not (self.cycle.response_complete or self.scope.get(IS_TRUSTED)):
            held = self._held
            held[self] = held.get(self, 0) + len(body)
            while sum(held.values()) > MAX_HELD_BYTES:
                largest = max(held, key=held.__getitem__)
                del held[largest]
                largest._refuse(503, "The server is busy. Go back, and send that again.")

    def on_response_complete(self) -> None:
        self._held.pop(self, None)
        super().on_response_complete()

    def resume_writing(self) -> None:
        self._steps += 1
        super().resume_writing()

    def tick(self) -> None:
        """Close the connection if the other side has kept us waiting for too long."""
        unread = self.transport.get_write_buffer_size()
        state = self.cycle, self._steps, unread
        is_stuck = state == self._seen and (unread or self._is_awaited())
        self._seen, self._waited = state, self._waited + 1 if is_stuck else 0
        if unread and self._waited >= READING_SECONDS:
            self.transport.abort()
        elif not unread and self._waited >= SENDING_SECONDS:
            self._refuse(408, f"The request stalled for {SENDING_SECONDS} seconds. Send it again.")

    def _is_awaited(self) -> bool:
        """Whether it is the other side's turn to send."""
        cycle = self.cycle
        return (
            not cycle or cycle.response_complete or (cycle.more_body and not self.flow.read_paused)
        )

    def _refuse(self, status: int, reason: str) -> None:
        is_answering = (
            self.cycle and self.cycle.response_started and not self.cycle.response_complete
        )
        if not (is_answering or self.transport.is_closing()):
            head = f"content-type: text/plain\r\ncontent-length: {len(reason)}\r\nconnection: close"
            self.transport.write(STATUS_LINE[status] + f"{head}\r\n\r\n{reason}".encode())
        self.transport.close()
