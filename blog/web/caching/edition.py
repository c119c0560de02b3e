"""The blog as readers see it between one visible change and the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from blog.content import settings, visibility
from blog.store.columns import now
from blog.store.database import Database, Watch
from blog.web import policy
from blog.web.caching.store import PageCache

T = TypeVar("T")
# There is about one memo for each category and tag; past this many, they start afresh.
MAX_MEMOS = 1000


class Edition:
    """Settings, memos and cached pages between two changes. A request keeps its first one."""

    def __init__(self, db: Database, number: int, cache_bytes: int) -> None:
        self.number = number
        with db.read() as conn:
            self.settings = settings.load(conn)
            self._ends_at = visibility.next_release(conn)
        self.prefix = self.settings.prefix
        self.reader_headers = policy.reader_headers(self.settings)
        self.admin_headers = policy.admin_headers(self.settings)
        self.pages = PageCache(cache_bytes)
        self._memos: dict[Hashable, Any] = {}

    def has_ended(self) -> bool:
        """Whether a scheduled post has gone live since it began."""
        return self._ends_at is not None and self._ends_at <= now()

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something that many pages share, such as a count, worked out once for the edition."""
        try:
            return self._memos[key]
        except KeyError:
            if len(self._memos) >= MAX_MEMOS:
                self._memos.clear()
            value = self._memos[key] = compute()
            return value


class Editions:
    """Starts a new edition when any process makes a visible change, or a scheduled time comes."""

    def __init__(self, db: Database, cache_bytes: int) -> None:
        self._db = db
        self._cache_bytes = cache_bytes
        self._watch = Watch(db)
        self._current: Edition | None = None

    def current(self) -> Edition:
        edition = self._current
        if edition and not self._watch.changed() and not edition.has_ended():
            return edition
        self._current = None  # should the database fail now, the next request looks again
        number = self._watch.edition()
        if not edition or number != edition.number or edition.has_ended():
            edition = Edition(self._db, number, self._cache_bytes)
        self._current = edition
        return edition

    def close(self) -> None:
        self._watch.close()
