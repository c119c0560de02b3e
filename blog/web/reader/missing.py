"""The pages for an address that leads nowhere, and for a request that was refused."""

import re

from starlette.responses import Response

from blog.content.posts import reading
from blog.content.posts.selection import Selection
from blog.content.search import queries, ranking
from blog.web.reader import paging
from blog.web.reader.frame import show
from blog.web.visit import Visit

SUGGESTIONS = 5
# Scanners ask for /.env and /wp-login.php all day. Only a name that a post could have is searched.
_POST_LIKE = re.compile(r"(?:/[\w-]+){0,4}/([\w +-]{3,200})(?:\.html?)?")


def not_found(visit: Visit) -> Response:
    """Suggests the posts that share words with the address, or else the latest."""
    named = _POST_LIKE.fullmatch(visit.path)
    query = queries.parse_loosely(named[1] if named else "", visit.settings.language)
    with visit.db.read() as conn:
        likely = ranking.find(conn, query, Selection(kind=None), SUGGESTIONS).posts
        shown = likely or reading.by_ids(
            conn, paging.ids(visit, conn, Selection(), stop=SUGGESTIONS)
        )
        return show(visit, conn, "missing.html", 404, posts=shown, likely=bool(likely))


def refused(visit: Visit, status: int, title: str, detail: str) -> Response:
    return show(visit, None, "error.html", status, title=title, detail=detail)
