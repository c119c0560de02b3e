"""What a handler is given: who is calling, and ways to shape the answer."""

import hashlib
from datetime import datetime
from urllib.parse import quote

from starlette.datastructures import QueryParams
from starlette.requests import Request

from blog.errors import Stale
from blog.web.api.core.operation import ROOT
from blog.web.visit import Visit


class Moved(Exception):
    """What was asked for is now at `path`, under the API's root."""

    def __init__(self, path: str) -> None:
        self.path = path


class Call(Visit):
    def __init__(self, request: Request, query: QueryParams, *, owner: bool) -> None:
        super().__init__(request, query)
        self.owner = owner  # it has a token, and sees what the owner sees
        self.site = self.absolute("/").removesuffix("/")
        self.location: str | None = None
        self._stamp: str | None = None

    def link(self, path: str, **query: object) -> str:
        """The full address of a path in the API."""
        return self.absolute(ROOT + path, **query)

    def locate(self, collection: str, key: str | int) -> None:
        """Set the Location header to what this call made."""
        self.location = self.link(f"/{collection}/{quote(str(key))}")

    def zoned(self, moment: datetime | None) -> datetime | None:
        """Put a time that has no offset in the site's time zone."""
        if moment is None or moment.tzinfo:
            return moment
        return moment.replace(tzinfo=self.settings.zone)

    def stamp(self, fingerprint: object) -> None:
        """Set the version of the answer, which its ETag carries and `require` compares."""
        self._stamp = _digest(repr(fingerprint).encode())

    def etag(self, body: bytes) -> str | None:
        """The stamp, for If-Match, and then the whole answer, for If-None-Match.

        Comparing stamps alone means that the engine, by filing a post, makes nobody's write stale.
        """
        return self._stamp and f'"{self._stamp}-{_digest(body)}"'

    def require(self, fingerprint: object) -> bool:
        """Refuse a write whose If-Match names another state. Returns whether it named this one."""
        wanted = self.request.headers.get("if-match")
        if wanted is None or wanted.strip() == "*":
            return False
        if _digest(repr(fingerprint).encode()) not in wanted:
            raise Stale("It has changed since you read it. Read it again for its new ETag.")
        return True


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
