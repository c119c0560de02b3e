"""What every studio page shares: what the engine is doing, the last step, and Undo."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection
from starlette.responses import JSONResponse, Response

from blog.content import changes, jobs
from blog.content.categories import maps, undo
from blog.content.categories import records as categories
from blog.content.jobs import JobKind
from blog.content.posts import reading
from blog.content.posts.reading import Post
from blog.web.admin.access import AdminVisit, action, page

HOME = "/admin/categories"
CATEGORY = HOME + "/{}"
PAGE_SIZE = 50

_SORTING = "Sorting your posts…"
_WORK = {JobKind.DRAW: "Drawing the map…"} | dict.fromkeys(
    [JobKind.ORGANISE, JobKind.REFIT, JobKind.REBUILD, JobKind.DIVIDE], _SORTING
)


class Activity(NamedTuple):
    """An open page asks for this, and refreshes itself when the answer changes."""

    work: str  # empty when the engine is at rest
    edition: int


def render(visit: AdminVisit, conn: Connection, name: str, **context: Any) -> Response:
    step = undo.last(conn)
    return visit.render(
        f"admin/studio/{name}.html",
        activity=_activity(conn),
        step=step,
        moved=len(_moved(visit, conn, step)),
        colours=maps.colours(conn),
        **context,
    )


def page_start(visit: AdminVisit) -> int:
    return (visit.page_number() - 1) * PAGE_SIZE


def paged(found: Sequence[Post]) -> dict[str, Any]:
    """A list's context, from up to one post more than a page holds."""
    return {"posts": found[:PAGE_SIZE], "has_more": len(found) > PAGE_SIZE}


def back(visit: AdminVisit, notice: str = "") -> Response:
    return visit.done(visit.field("back") or HOME, notice)


def activity(visit: AdminVisit, conn: Connection) -> Response:
    return JSONResponse(_activity(conn)._asdict())


def recent_moves(visit: AdminVisit, conn: Connection) -> Response:
    former = _moved(visit, conn, undo.last(conn))
    posts = reading.by_ids(conn, sorted(former)[page_start(visit) :][: PAGE_SIZE + 1], owner=True)
    return render(visit, conn, "moves", former=former, **paged(posts))


def undo_last(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        undone = undo.take_back(conn, next(iter(visit.ids("step")), None))
        # The category whose page this was asked from may have gone with the step.
        gone = set(visit.ids("category")) - categories.sizes(conn).keys()
    notice = f"Undone: {undone.label}."
    return visit.done(HOME, notice) if gone else back(visit, notice)


def _activity(conn: Connection) -> Activity:
    running = (_WORK[job.kind] for job in jobs.unfinished(conn) if job.kind in _WORK)
    return Activity(_SORTING if changes.waiting(conn) else next(running, ""), changes.edition(conn))


def _moved(visit: AdminVisit, conn: Connection, step: undo.Step | None) -> dict[int, str | None]:
    if step is None:
        return {}
    return visit.edition.memo(f"moved since {step.id}", partial(undo.moved_since, conn, step))


ROUTES = [
    page("/categories/activity", activity),
    page("/categories/moves", recent_moves),
    action("/categories/undo", undo_last),
]
