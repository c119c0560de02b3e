"""The links and images that lead nowhere, and repairing them."""

from collections.abc import Callable
from itertools import groupby

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.links import broken, graph, repairs
from blog.content.links.broken import Broken
from blog.content.posts import reading
from blog.content.text import counted
from blog.web.admin.access import AdminVisit, action, page
from blog.web.probe import Probe
from blog.web.visit import number

PATH = "/admin/upkeep/links"
PAGE_SIZE = 20
# Well within a proxy's patience. The page then asks for the next round.
REPAIR_SECONDS = 10
VIEWS: dict[str, tuple[str, Callable[[Broken], bool]]] = {
    "sure": ("Sure repairs", lambda link: link.sure),
    "links": ("Links to check", lambda link: not (link.sure or link.embedded)),
    "images": ("Missing images", lambda link: link.embedded and not link.sure),
}


def first_tab(visit: AdminVisit, conn: Connection) -> Response:
    return visit.redirect(PATH)


def broken_links(visit: AdminVisit, conn: Connection) -> Response:
    """The survey may be from before the last change, so the rows on the page are checked again."""
    found, is_current = visit.services.surveyor.ask(visit, conn)
    views = {name: list(filter(holds, found)) for name, (_, holds) in VIEWS.items()}
    filled = [name for name in views if views[name]]
    view = next((name for name in (visit.query.get("view"), *filled) if name in filled), "sure")
    page_number = min(visit.page_number(), max(1, -(-len(views[view]) // PAGE_SIZE)))
    start = (page_number - 1) * PAGE_SIZE
    shown = broken.again(conn, Probe.of(visit, conn), views[view][start : start + PAGE_SIZE])
    posts = {p.id: p for p in reading.by_ids(conn, [link.post_id for link in shown], owner=True)}
    return visit.render(
        "admin/upkeep/links.html",
        view=view,
        views={name: (VIEWS[name][0], len(views[name])) for name in filled},
        groups=[(posts[i], list(links)) for i, links in groupby(shown, lambda link: link.post_id)],
        page=page_number,
        has_more=len(views[view]) > start + PAGE_SIZE,
        checking=not is_current,
    )


def repair(visit: AdminVisit) -> Response:
    with visit.db.read() as conn:
        to = repairs.checked(Probe.of(visit, conn), visit.settings.url, visit.field("to"))
    repairs.repair(visit.db, number(visit.field("post")), visit.field("address"), to)
    return visit.done(visit.here, "The link is repaired.")


def repair_sure(visit: AdminVisit) -> Response:
    """Each round goes on after the last link of the round before."""
    graph.catch_up(visit.db)
    after, before = visit.count("after"), visit.count("repaired")
    with visit.db.read() as conn:
        found = broken.find(conn, Probe.of(visit, conn), after=after, thorough=False)
        outcome = repairs.repair_sure(visit.db, found, REPAIR_SECONDS)
    repaired = before + outcome.repaired
    if outcome.after:
        return visit.render("admin/upkeep/repairing.html", after=outcome.after, repaired=repaired)
    return visit.done(PATH, " ".join([f"Repaired {counted(repaired, 'link')}.", *outcome.refusals]))


ROUTES = [
    page("/upkeep", first_tab),
    page("/upkeep/links", broken_links),
    action("/upkeep/links", repair, form=broken_links),
    action("/upkeep/links/repair-sure", repair_sure),
]
