"""Which addresses are this site's, and what a browser asks the site for when it follows one."""

import re
from functools import lru_cache
from typing import Protocol
from urllib.parse import SplitResult, quote, unquote, urlsplit

from blog.content.urls import is_under

_USUAL_PORTS = (None, 80, 443)
_DROPPED_BY_BROWSERS = re.compile(r"[\t\r\n]")


class Site(Protocol):
    """What readers are answered. The routes know that, so `web/probe.py` provides it.

    A request is a percent-encoded path without the site's prefix, and perhaps a query.
    """

    def leads_somewhere(self, request: str) -> bool:
        """Whether a reader ends at a page or a file, after any redirects."""

    def is_in_use(self, request: str) -> bool:
        """Whether it is answered before any redirect from it would be looked at."""


def request_for(address: str, url: str, page: str = "/") -> str | None:
    """The request for an address on the page at `page`, of the site whose setting is `url`.

    None for another site's address, and for one that stays on the page.
    """
    site = urlsplit(url)
    # Stored HTML gets the prefix before each address that begins with a slash.
    rooted = address.startswith("/") and not address.startswith("//")
    address = site.path * rooted + _DROPPED_BY_BROWSERS.sub("", address).replace("\\", "/")
    try:
        given = urlsplit(address)
        is_own = url and _host(given) == _host(site) and is_under(given.path, site.path)
    except ValueError:
        return None
    if given.scheme not in ("", "http", "https") or not (is_own if given.netloc else given.path):
        return None
    is_relative = not (given.netloc or given.path.startswith("/"))
    folder = (site.path + page).rpartition("/")[0] + "/" if is_relative else ""
    path = _without_dots(folder + given.path)
    path = path.removeprefix(site.path) if is_under(path, site.path) else path
    return f"{encoded(path) or '/'}?{encoded(given.query)}".removesuffix("?")


def encoded(address: str) -> str:
    """Percent-encode what would end an address in Markdown or HTML. What is encoded stays so."""
    return quote(address, safe="%/?#=&+:@,;", errors="replace")


def path_of(request: str) -> str:
    """Its path, decoded and without a trailing slash."""
    return unquote(request.partition("?")[0]).rstrip("/") or "/"


@lru_cache(maxsize=4)
def may_be_own(url: str) -> re.Pattern[str]:
    """A quick test of a rendered tag that rules out most links to other sites."""
    relative = r'(?:href|src)="(?!https?://|#)| (?:poster|srcset)='
    host = _host(urlsplit(url))[0]
    return re.compile(relative + (f"|(?i:{re.escape(host)})" if host else ""))


def _without_dots(path: str) -> str:
    """`urljoin` would also drop a doubled slash, which browsers keep."""
    kept: list[str] = []
    parts = path.split("/")[1:]
    for part in parts:
        if part == "..":
            del kept[-1:]
        elif part != ".":
            kept.append(part)
    return "/" + "/".join([*kept, ""] if parts[-1:] in (["."], [".."]) else kept)


def _host(address: SplitResult) -> tuple[str, int | None]:
    """Links to a site are written with and without www, and over http and https."""
    port = None if address.port in _USUAL_PORTS else address.port
    return (address.hostname or "").removeprefix("www."), port
