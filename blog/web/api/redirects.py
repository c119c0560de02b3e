"""Redirects from old addresses."""

from typing import Annotated

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.content.links import forwarding
from blog.content.links.forwarding import Forward, State
from blog.web.api.core import paging
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Changes, Input, about
from blog.web.api.core.paging import List, Paged
from blog.web.probe import Probe

From = Annotated[str, about("A path that is not in use, without the site's prefix.", alias="from")]
To = Annotated[str, about("A path on this site, without its prefix.")]


class RedirectQuery(Paged):
    q: Annotated[str, about("A part of either address.", max_length=forwarding.MAX_LENGTH)] = ""


class NewRedirect(Input):
    origin: From
    to: To


class RedirectChanges(Changes):
    origin: From = ""
    to: To = ""


Redirect = TypedDict(
    "Redirect",
    {
        "id": str,
        "from": Annotated[
            str, about("In lower case and without a trailing slash, as it is matched.")
        ],
        "to": str,
        "state": Annotated[
            State, about("Dead: `to` leads nowhere for readers. Shadowed: a page has `from`.")
        ],
    },
)


def list_redirects(call: Call, conn: Connection, query: RedirectQuery) -> List[Redirect]:
    """List redirects.

    Newest first, with those that imports, new slugs and merges have made.
    """
    rows = forwarding.newest(conn, query.q, limit=query.probe, before=query.number())
    site = Probe.of(call, conn)
    return paging.page(
        call,
        query,
        rows,
        lambda row: row.number,
        lambda some: [_shown(conn, site, r) for r in some],
    )


def create_redirect(call: Call, body: NewRedirect) -> Redirect:
    """Add a redirect.

    A loop or an address on another site is refused with 422, and an address in use with 409.
    """
    with call.db.write() as conn:
        made = forwarding.add(conn, Probe.of(call, conn), body.origin, body.to)
    call.locate("redirects", made.id)
    with call.db.read() as conn:
        return _stamped(call, conn, made)


def read_redirect(call: Call, conn: Connection, id: str) -> Redirect:
    """Read a redirect."""
    return _stamped(call, conn, forwarding.by_id(conn, id))


def update_redirect(call: Call, conn: Connection, id: str, body: RedirectChanges) -> Redirect:
    """Change either end of a redirect.

    Its id follows `from`.
    """
    old, given = forwarding.by_id(conn, id), body.given()
    call.require(old.to)
    new = forwarding.change(conn, Probe.of(call, conn), old, given.get("origin"), given.get("to"))
    return _stamped(call, conn, new)


def delete_redirect(call: Call, conn: Connection, id: str) -> None:
    """Delete a redirect."""
    old = forwarding.by_id(conn, id)
    call.require(old.to)
    forwarding.remove(conn, old)


def _stamped(call: Call, conn: Connection, redirect: Forward) -> Redirect:
    call.stamp(redirect.to)
    return _shown(conn, Probe.of(call, conn), redirect)


def _shown(conn: Connection, site: Probe, redirect: Forward) -> Redirect:
    state = forwarding.state(conn, site, redirect)
    return {"id": redirect.id, "from": redirect.request, "to": redirect.to, "state": state}
