"""What the editor asks for while the author types: autosave, the preview and suggestions."""

from contextlib import suppress

from sqlalchemy import Connection
from starlette.responses import HTMLResponse, JSONResponse, Response

from blog.content import settings
from blog.content.media import library
from blog.content.posts import related
from blog.content.posts.selection import Selection
from blog.errors import Invalid, Unavailable
from blog.indexer.socket.client import Analysis, analyze
from blog.markup.render import Rendered, render
from blog.web.admin.access import AdminVisit, action, page
from blog.web.admin.editor.form import split_tags
from blog.web.admin.editor.state import Desk
from blog.web.admin.post_list import matching

POSTS_OFFERED = 6


def autosave(visit: AdminVisit) -> Response:
    desk = Desk.receive(visit)
    with visit.db.write(public=False) as conn:
        desk.autosave(conn)
    return JSONResponse({"kept": bool(desk.form.changed)})


def preview(visit: AdminVisit) -> Response:
    return JSONResponse({"html": visit.prose(_rendered(visit, Desk.receive(visit)).html)})


def suggestions(visit: AdminVisit) -> Response:
    desk = Desk.receive(visit)
    rendered = _rendered(visit, desk)
    analysis = _analysis(visit, desk, rendered)
    with visit.db.read() as conn:
        found = related.from_entries(conn, analysis.related) if analysis else []
    filed = desk.post and desk.post.category
    context = {"text": rendered, "analysis": analysis, "related": found, "filed": filed}
    return HTMLResponse(visit.fill("admin/editor/suggestions.html", **context))


def find_posts(visit: AdminVisit, conn: Connection) -> Response:
    found = matching(visit, conn, Selection(), POSTS_OFFERED)
    return HTMLResponse(visit.fill("admin/editor/found.html", posts=found))


def _rendered(visit: AdminVisit, desk: Desk) -> Rendered:
    with visit.db.read() as conn:
        return render(desk.form.values["body"], desk.form.choice("format"), library.pictures(conn))


def _analysis(visit: AdminVisit, desk: Desk, text: Rendered) -> Analysis | None:
    """None while the indexer is down: the author writes on undisturbed."""
    typed, lang = desk.form.values, None
    with suppress(Invalid):  # it may be half typed
        lang = settings.language_code(typed["lang"], "lang")
    tags = tuple(split_tags(typed["tags"]))
    try:
        return analyze(
            visit.db, typed["title"], text.text, text.code, text.linked, lang, desk.post_id, tags
        )
    except Unavailable:
        return None


ROUTES = [
    page("/posts/find", find_posts),
    *(
        action(f"{path}/{handler.__name__}", handler)
        for path in ("/posts/new", "/posts/{id:int}")
        for handler in (autosave, preview, suggestions)
    ),
]
