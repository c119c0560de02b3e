"""Series: the list of them, and the page on which one is named and put in order."""

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.posts import reading
from blog.content.posts.selection import Selection
from blog.content.series import deciding, records
from blog.content.series.records import Series, State
from blog.errors import Conflict, Invalid
from blog.web.admin import stale
from blog.web.admin.access import AdminVisit, action, page
from blog.web.admin.post_list import matching
from blog.web.visit import number

PATH = "/admin/upkeep/series"
PAGE_SIZE = 25
POSTS_OFFERED = 8
_VIEWS: dict[str, tuple[State, ...]] = {
    "all": records.STANDING,
    "found": ("found",),
    "dissolved": ("dissolved",),
}


def series_list(visit: AdminVisit, conn: Connection) -> Response:
    view = visit.query.get("view", "")
    view, start = view if view in _VIEWS else "all", (visit.page_number() - 1) * PAGE_SIZE
    found = records.newest(conn, PAGE_SIZE + 1, start, states=_VIEWS[view], owner=True)
    counts = records.counts(conn)
    return visit.render(
        "admin/upkeep/series.html",
        view=view,
        sizes={name: sum(counts.get(s, 0) for s in states) for name, states in _VIEWS.items()},
        listed=found[:PAGE_SIZE],
        has_more=len(found) > PAGE_SIZE,
    )


def change_list(visit: AdminVisit) -> Response:
    """Make a series, or confirm or dissolve the one named after the button's colon."""
    verb, _, own = visit.field("do").partition(":")
    with visit.db.write() as conn:
        if verb == "create":
            series_id = deciding.create(conn, visit.field("name"))
            return visit.done(f"{PATH}/{series_id}", "The series is made. Add its parts.")
        return visit.done(visit.here, _judge(conn, verb, _load(conn, number(own))))


def one_series(visit: AdminVisit, conn: Connection) -> Response:
    series = _load(conn, visit.params["id"])
    found, _ = matching(visit, conn, Selection(owner=True), POSTS_OFFERED + len(series.parts))
    inside = set(series.post_ids)
    offered = [post for post in found if post.id not in inside][:POSTS_OFFERED]
    hidden = [part.id for part in series.parts if not part.is_public]
    return visit.render(
        "admin/upkeep/one_series.html",
        series=series,
        fields=_fields(visit, series),
        order=_order(series),
        hidden={post.id: post for post in reading.by_ids(conn, hidden, owner=True)},
        offered=offered,
        homes=records.of_posts(conn, [post.id for post in offered], owner=True),
    )


def change_series(visit: AdminVisit) -> Response:
    verb, _, own = visit.field("do").partition(":")
    with visit.db.write() as conn:
        series = _load(conn, visit.params["id"])
        if own:
            return _change_part(visit, conn, series, verb, reading.by_id(conn, number(own)))
        if verb == "rename":
            if typed := _fields(visit, series).to_save():
                deciding.rename(conn, series.id, typed["name"])
            return visit.done(visit.here, "Saved.")
        return visit.done(PATH if verb == "dissolve" else visit.here, _judge(conn, verb, series))


def _change_part(
    visit: AdminVisit, conn: Connection, series: Series, verb: str, post: reading.Post
) -> Response:
    if verb == "add":
        deciding.add(conn, series.id, [post.id])
        return visit.done(visit.here, f"Added “{post.heading}”.")
    if visit.field("order") != _order(series) and (
        verb != "remove" or post.id not in series.post_ids
    ):
        raise Conflict("The parts were changed after you opened this page. Here they are now.")
    if verb == "remove":
        deciding.remove(conn, series.id, post.id)
        return visit.done(visit.here, f"Took “{post.heading}” out. It will not join by itself.")
    if verb not in ("up", "down"):
        raise Invalid("Choose what to do with the part.")
    deciding.move(conn, series.id, post.id, -1 if verb == "up" else 1)
    return visit.done(f"{visit.here}#part-{post.id}")


def _judge(conn: Connection, verb: str, series: Series) -> str:
    """Do what the button says, and say what was done."""
    if verb == "dissolve":
        deciding.dissolve(conn, series.id)
        return f"Dissolved “{series.name}”. Its posts stay, and it will not be found again."
    if verb != "confirm":
        raise Invalid("Choose what to do with the series.")
    deciding.confirm(conn, series.id)
    return f"{'Brought back' if series.state == 'dissolved' else 'Confirmed'} “{series.name}”."


def _load(conn: Connection, series_id: int) -> Series:
    return records.by_id(conn, series_id, owner=True)


def _fields(visit: AdminVisit, series: Series) -> stale.Fields:
    return stale.Fields(visit, {"name": series.name})


def _order(series: Series) -> str:
    """A move by one place means something else once the order has changed."""
    return stale.mark(str(series.post_ids))


ROUTES = [
    page("/upkeep/series", series_list),
    action("/upkeep/series", change_list, form=series_list),
    page("/upkeep/series/{id:int}", one_series),
    action("/upkeep/series/{id:int}", change_series, form=one_series),
]
