"""What search engines and browsers ask for by themselves: the sitemap, robots.txt and the icon."""

import math
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from blog.content.posts import archive
from blog.content.posts.selection import Selection
from blog.errors import NotFound
from blog.web.reader import paging, subjects
from blog.web.visit import Visit, number

# The protocol allows 50,000 addresses in a file, but that many take a third of a second to write.
ADDRESSES_A_FILE = 10_000
_UNCRAWLED = ("/admin/", "/api/", "/comments/", "/preview/", "/search?q=")


def sitemap(visit: Visit, conn: Connection) -> Response:
    """Every address, or on a large blog an index of the files that hold them."""
    post_ids = _post_ids(visit, conn)
    if len(post_ids) <= ADDRESSES_A_FILE:
        return _urlset(visit, conn, _lists(visit, conn), post_ids)
    parts = range(math.ceil(len(post_ids) / ADDRESSES_A_FILE) + 1)
    files = (visit.absolute(f"/sitemap-{part}.xml") for part in parts)
    return _xml("sitemapindex", (f"<sitemap><loc>{file}</loc></sitemap>" for file in files))


def sitemap_part(visit: Visit, conn: Connection) -> Response:
    """Part 0 holds the lists, and the others hold the posts."""
    if visit.params["number"] == "0":
        return _urlset(visit, conn, _lists(visit, conn), ())
    end = number(visit.params["number"]) * ADDRESSES_A_FILE
    if part := _post_ids(visit, conn)[end - ADDRESSES_A_FILE : end]:
        return _urlset(visit, conn, (), part)
    raise NotFound("The sitemap has no such part.")


def robots(visit: Visit, conn: Connection) -> Response:
    rules = "".join(f"Disallow: {visit.url(path)}\n" for path in _UNCRAWLED)
    return PlainTextResponse(f"User-agent: *\n{rules}\nSitemap: {visit.absolute('/sitemap.xml')}\n")


def favicon(visit: Visit, conn: Connection) -> Response:
    chosen = visit.settings.favicon
    if chosen in ("", visit.path):
        chosen = visit.theme.path("icon.svg")
    return RedirectResponse(visit.url(chosen), 302)


def _post_ids(visit: Visit, conn: Connection) -> Sequence[int]:
    """The sitemap's posts, oldest first, so that a new one changes only the last file."""
    pages, posts = (paging.ids(visit, conn, Selection(kind=kind)) for kind in ("page", "post"))
    return [*pages, *reversed(posts)]


def _lists(visit: Visit, conn: Connection) -> list[str]:
    return [
        *("/", "/categories", "/archive"),
        *(subject.category.path for subject in subjects.by_size(visit, conn)),
        *(tag.path for tag, _ in archive.tag_sizes(conn, ADDRESSES_A_FILE)),
    ]


def _urlset(
    visit: Visit, conn: Connection, paths: Sequence[str], post_ids: Sequence[int]
) -> Response:
    root = visit.absolute("/").removesuffix("/")
    lists = (f"<url><loc>{root}{path}</loc></url>" for path in paths)
    posts = (
        f"<url><loc>{root}{path}</loc><lastmod>{changed.date()}</lastmod></url>"
        for path, changed in archive.addresses(conn, post_ids)
    )
    return _xml("urlset", [*lists, *posts])


def _xml(root: str, items: Iterable[str]) -> Response:
    """A sitemap response. Its addresses are percent-encoded already, so nothing is escaped."""
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
        *items,
        f"</{root}>\n",
    ]
    return Response("\n".join(lines), media_type="application/xml")
