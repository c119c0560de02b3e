"""Series, and the author's decisions about them."""

from typing import Annotated, Literal, NotRequired

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.content.series import deciding, records
from blog.content.series.records import State
from blog.errors import NotFound
from blog.web.api import post_shapes
from blog.web.api.core import find, paging
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Changes, Input, about
from blog.web.api.core.paging import List, Paged
from blog.web.api.post_shapes import PostLink

Name = Annotated[
    str, about("What readers see above its list.", max_length=deciding.MAX_NAME_LENGTH)
]
Slugs = Annotated[
    tuple[str, ...], about("The slugs of its parts, in order. Each leaves any other series.")
]


class SeriesQuery(Paged):
    dissolved: Annotated[bool, about("With a token: list the dissolved ones instead.")] = False


class NewSeries(Input):
    name: Name
    posts: Slugs = ()


class SeriesChanges(Changes):
    name: Name = ""
    posts: Slugs = ()
    state: Annotated[
        Literal["confirmed"], about("Confirm it, or bring it back if it is dissolved.")
    ] = "confirmed"


class Series(TypedDict):
    id: int
    name: str
    posts: Annotated[list[PostLink], about("In order. Without a token, only the public ones.")]
    state: NotRequired[Annotated[State, about("With a token. Any change confirms a found one.")]]


def list_series(call: Call, conn: Connection, query: SeriesQuery) -> List[Series]:
    """List the series.

    The one with the latest part first. Without a token, those with two public parts or more.
    """
    start = query.number() or 0
    states: tuple[State, ...] = ("dissolved",) if query.dissolved else records.STANDING
    found = records.newest(conn, query.probe, start, states=states, owner=call.owner)
    following = start + query.limit
    return paging.page(
        call, query, found, lambda _: following, lambda page: [_shape(call, s) for s in page]
    )


def read_series(call: Call, conn: Connection, id: int) -> Series:
    """Read a series."""
    found = records.by_id(conn, id, owner=call.owner)
    call.stamp(_fingerprint(found))
    return _shape(call, found)


def read_post_series(call: Call, conn: Connection, slug: str) -> Series:
    """Read the series that a post is part of."""
    if found := records.of_post(conn, find.post(call, conn, slug).id, owner=call.owner):
        return _shape(call, found)
    raise NotFound("That post is not part of a series.")


def create_series(call: Call, conn: Connection, body: NewSeries) -> Series:
    """Make a series."""
    series_id = deciding.create(conn, body.name, _in_order(conn, body.posts))
    call.locate("series", series_id)
    return read_series(call, conn, series_id)


def update_series(call: Call, conn: Connection, id: int, body: SeriesChanges) -> Series:
    """Confirm, rename or reorder a series.

    A part that `posts` leaves out is removed, and does not join again by itself.
    """
    _require(call, conn, id)
    given = body.given()
    if "state" in given:
        deciding.confirm(conn, id)
    if "name" in given:
        deciding.rename(conn, id, body.name)
    if "posts" in given:
        deciding.arrange(conn, id, _in_order(conn, body.posts))
    return read_series(call, conn, id)


def dissolve_series(call: Call, conn: Connection, id: int) -> None:
    """Dissolve a series.

    Its posts stay, and the engine does not find it again.
    """
    _require(call, conn, id)
    deciding.dissolve(conn, id)


def add_part(call: Call, conn: Connection, id: int, post_slug: str) -> Series:
    """Add a post to a series.

    It takes its place by its date, and leaves any other series.
    """
    deciding.add(conn, id, [find.post(call, conn, post_slug).id])
    return read_series(call, conn, id)


def remove_part(call: Call, conn: Connection, id: int, post_slug: str) -> None:
    """Take a post out of a series.

    The engine puts it in no series from then on.
    """
    deciding.remove(conn, id, find.post(call, conn, post_slug).id)


def _in_order(conn: Connection, slugs: tuple[str, ...]) -> list[int]:
    return [post_id for slug in slugs for post_id in find.posts(conn, [slug], "posts")]


def _require(call: Call, conn: Connection, series_id: int) -> None:
    call.require(_fingerprint(records.by_id(conn, series_id, owner=True)))


def _fingerprint(series: records.Series) -> object:
    return series.id, series.name, series.post_ids


def _shape(call: Call, series: records.Series) -> Series:
    parts = [post_shapes.link(call, part) for part in series.parts]
    shown: Series = {"id": series.id, "name": series.name, "posts": parts}
    if call.owner:
        shown["state"] = series.state
    return shown
