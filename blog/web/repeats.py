"""A form that arrives twice, as after a double click, is acted on once and answered alike."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock

from starlette.datastructures import FormData
from starlette.responses import Response

from blog.store.database import Database, last_id
from blog.store.queue_tables import changes

# Long enough for an impatient second press on a slow connection.
REMEMBERED_SECONDS = 30


@dataclass(slots=True)
class _Sending:
    fingerprint: bytes
    turn: Lock = field(default_factory=Lock)
    answer: Response | None = None
    change_id: int = 0  # the blog's last change when it was answered
    expires: float = 0


class Repeats:
    """Remembers the last form. Once anything else is sent or changed, the same form is new again.

    static/admin/forms.js marks a form with its page, so one from a fresh page is new as well.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = Lock()
        self._last = _Sending(b"")

    def once(self, sender: str, form: FormData, act: Callable[[], Response]) -> Response:
        """Act, unless this repeats a form that succeeded. A repeat waits for the first to end."""
        fingerprint = _fingerprint(sender, form)
        with self._lock:
            if self._last.fingerprint != fingerprint:
                self._last = _Sending(fingerprint)
            sending = self._last
        with sending.turn:
            if answer := self._standing(sending):
                return answer
            sending.answer = act()
            sending.change_id = self._change_id()
            sending.expires = time.monotonic() + REMEMBERED_SECONDS
            return _copy(sending.answer)

    def recall(self, sender: str, form: FormData) -> Response | None:
        """The answer that this form got, if it is a repeat."""
        if (sending := self._last).fingerprint != _fingerprint(sender, form):
            return None
        with sending.turn:
            return self._standing(sending)

    def _standing(self, sending: _Sending) -> Response | None:
        if sending.answer is None or sending.answer.status_code >= 400:
            return None
        stands = time.monotonic() < sending.expires and sending.change_id == self._change_id()
        return _copy(sending.answer) if stands else None

    def _change_id(self) -> int:
        with self._db.read() as conn:
            return last_id(conn, changes)


def _fingerprint(sender: str, form: FormData) -> bytes:
    digest = hashlib.sha256(ascii(sender).encode())
    for name, value in form.multi_items():
        digest.update(ascii((name, value if isinstance(value, str) else value.filename)).encode())
        if not isinstance(value, str):
            while chunk := value.file.read(2**20):
                digest.update(chunk)
            value.file.seek(0)
    return digest.digest()


def _copy(response: Response) -> Response:
    """Middleware changes the headers of the response that it sends."""
    copy = Response(response.body, response.status_code)
    copy.raw_headers = list(response.raw_headers)
    return copy
