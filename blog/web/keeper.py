"""Looking after the database while the server runs: a daily check, and the daily copy."""

import logging
import threading
from datetime import date
from typing import Self

from blog.errors import BlogError, Damaged
from blog.exchange import backup
from blog.store import copies
from blog.store.columns import now
from blog.store.database import Database, domain_errors

log = logging.getLogger(__name__)

ROUND_SECONDS = 3600
# A disk that was full is looked at again this soon, so that the warning ends with its cause.
RETRY_SECONDS = 60


class Keeper:
    """It needs no indexer and writes nothing to the database: on a bad day neither may work."""

    def __init__(self, db: Database) -> None:
        self.trouble: BlogError | None = None  # for the admin and the health check
        self._db = db
        self._checked_on: date | None = None
        self._stopping = threading.Event()

    def look(self) -> None:
        """Do whatever is due."""
        db, today = self._db, now().date()
        try:
            for folder in (db.folder, db.folder / copies.BACKUPS, db.media):
                copies.sweep(folder)
                copies.sweep_partials(folder)
            if backup.is_due(db):
                backup.daily(db)
            elif self._checked_on != today:
                with domain_errors():
                    copies.require_sound(db.path)
        except BlogError as error:
            self.note(error)
        except Exception as error:
            self.note(BlogError(f"Today's backup could not be made: {error}."))
        else:
            self._checked_on, self.trouble = today, None

    def note(self, trouble: BlogError) -> None:
        """It stands until a check finds the database sound."""
        if str(trouble) != str(self.trouble):
            log.error("%s", trouble)
        self._checked_on, self.trouble = None, trouble

    def __enter__(self) -> Self:
        threading.Thread(target=self._keep, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()

    def _keep(self) -> None:
        self.look()
        while not self._stopping.wait(self._pause()):
            self.look()

    def _pause(self) -> float:
        passing = self.trouble and not isinstance(self.trouble, Damaged)
        return RETRY_SECONDS if passing else ROUND_SECONDS
