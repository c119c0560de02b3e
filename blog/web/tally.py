"""Counting requests for missing addresses in memory, so that no visitor can cause a write."""

import logging
import threading
from collections import Counter

from blog.content.links import missing
from blog.errors import BlogError
from blog.store.database import Database

log = logging.getLogger(__name__)

SAVE_SECONDS = 30
MAX_WAITING = 1000


class Tally:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.Lock()
        self._waiting: Counter[str] = Counter()
        self._timer: threading.Timer | None = None

    def count(self, path: str) -> None:
        with self._lock:
            if path in self._waiting or len(self._waiting) < MAX_WAITING:
                self._waiting[path] += 1
            if self._timer is None:
                self._timer = threading.Timer(SAVE_SECONDS, self.save)
                self._timer.daemon = True
                self._timer.start()

    def save(self) -> None:
        """Store what is waiting. Readers' cached pages stay."""
        with self._lock:
            waiting, self._waiting = self._waiting, Counter()
            if self._timer:
                self._timer.cancel()
            self._timer = None
        try:
            if waiting:
                with self._db.write(public=False) as conn:
                    missing.record(conn, waiting)
        except BlogError as error:
            log.warning("The counts of missing addresses were not saved. %s", error)
