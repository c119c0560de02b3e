"""The list of redirects, and adding, changing and deleting them."""

from urllib.parse import unquote

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.links import forwarding
from blog.content.links.forwarding import Forward
from blog.web.admin import stale
from blog.web.admin.access import AdminVisit, action, page
from blog.web.probe import Probe

PATH = "/admin/upkeep/redirects"
PAGE_SIZE = 40


def redirect_list(visit: AdminVisit, conn: Connection) -> Response:
    words, offset = visit.query.get("q", "").strip(), (visit.page_number() - 1) * PAGE_SIZE
    found = forwarding.newest(conn, words, limit=PAGE_SIZE + 1, offset=offset)
    site = Probe.of(visit, conn)
    return visit.render(
        "admin/upkeep/redirects.html",
        words=words,
        rows=[(each, forwarding.state(conn, site, each)) for each in found[:PAGE_SIZE]],
        has_more=len(found) > PAGE_SIZE,
    )


def change_list(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        if chosen := visit.field("delete"):
            forwarding.remove(conn, old := forwarding.by_id(conn, chosen))
            return visit.done(
                visit.here, f"Deleted the redirect from {old.path} to {unquote(old.to)}."
            )
        made = forwarding.add(conn, Probe.of(visit, conn), visit.field("from"), visit.field("to"))
    return _done(visit, made)


def one_redirect(visit: AdminVisit, conn: Connection) -> Response:
    fields = _fields(visit, forwarding.by_id(conn, visit.params["id"]))
    return visit.render("admin/upkeep/redirect.html", fields=fields, tab=PATH)


def change_redirect(visit: AdminVisit) -> Response:
    with visit.db.write() as conn:
        old = forwarding.by_id(conn, visit.params["id"])
        typed = _fields(visit, old).to_save()
        new = forwarding.change(
            conn, Probe.of(visit, conn), old, typed.get("from"), typed.get("to")
        )
    return _done(visit, new)


def _fields(visit: AdminVisit, redirect: Forward) -> stale.Fields:
    return stale.Fields(visit, {"from": redirect.path, "to": unquote(redirect.to)})


def _done(visit: AdminVisit, redirect: Forward) -> Response:
    return visit.done(PATH, f"{redirect.path} redirects to {unquote(redirect.to)}.")


ROUTES = [
    page("/upkeep/redirects", redirect_list),
    action("/upkeep/redirects", change_list, form=redirect_list),
    page("/upkeep/redirects/{id}", one_redirect),
    action("/upkeep/redirects/{id}", change_redirect, form=one_redirect),
]
