"""Writing an Atom feed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from starlette.responses import Response

from blog.markup.links import rebase
from blog.web.visit import Visit

MEDIA_TYPE = "application/atom+xml; charset=utf-8"
# A feed must say when it last changed, and an empty one must not seem to change at each request.
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)
_END_OF_CDATA = re.compile(r"\]\]>")  # str.replace would stop to look at every ">"


@dataclass(frozen=True, slots=True)
class Entry:
    id: str  # a URI that never changes
    title: str
    path: str
    updated: datetime
    html: str  # safe, and without the site's prefix
    author: str = ""
    published: datetime | None = None
    summary: str = ""
    terms: Sequence[str] = ()
    lang: str | None = None


def respond(
    visit: Visit, *, title: str, path: str, page: str, entries: Sequence[Entry], subtitle: str = ""
) -> Response:
    """Answer with a feed. `path` is its own address, and `page` that of its web page."""
    base = visit.absolute("/")
    feed = visit.fill(
        "reader/feed.xml",
        title=title,
        subtitle=subtitle,
        path=path,
        page=page,
        updated=max((entry.updated for entry in entries), default=_NEVER),
        entries=[
            (entry, visit.absolute(entry.path), _as_cdata(rebase(entry.html, base)))
            for entry in entries
        ],
    )
    return Response(feed, media_type=MEDIA_TYPE)


def _as_cdata(html: str) -> str:
    """Escape "]]>" for a CDATA section, which is smaller and quicker than escaping it all."""
    return _END_OF_CDATA.sub("]]&gt;", html)
