"""Lists. A cursor names the last item given, so adding or removing others shifts nothing."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Annotated, Generic, TypeVar
from urllib.parse import quote

from typing_extensions import TypedDict

from blog.content.posts import selection
from blog.content.posts.reading import Post
from blog.errors import Invalid
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Input, about

T = TypeVar("T")
Row = TypeVar("Row")

PAGE_SIZE = 10
MAX_PAGE_SIZE = 100
_MOMENT = "%Y%m%dT%H%M%S%f"


class List(TypedDict, Generic[T]):
    items: list[T]
    next: Annotated[str | None, about("The address of the next page, or null on the last.")]


class Paged(Input):
    limit: Annotated[int, about("How many to a page.", ge=1, le=MAX_PAGE_SIZE)] = PAGE_SIZE
    cursor: Annotated[str, about("Where to go on from. `next` fills it in.", max_length=50)] = ""

    @property
    def probe(self) -> int:
        """How many rows to fetch: one more than a page tells whether another follows."""
        return self.limit + 1

    def number(self) -> int | None:
        """The cursor of a list that goes by id or by rank."""
        if not self.cursor:
            return None
        if not (self.cursor.isascii() and self.cursor.isdigit() and len(self.cursor) < 16):
            raise _bad_cursor()
        return int(self.cursor)

    def position(self) -> selection.Position | None:
        """The cursor of a list of posts, as `cursor_of` wrote it."""
        if not self.cursor:
            return None
        moment, _, post_id = self.cursor.partition("-")
        try:
            return datetime.strptime(moment, _MOMENT).replace(tzinfo=UTC), int(post_id)
        except ValueError as error:
            raise _bad_cursor() from error


def cursor_of(post: Post) -> str:
    moment, post_id = selection.position(post)
    return f"{moment:{_MOMENT}}-{post_id}"


def whole(items: list[T]) -> List[T]:
    """A list with no further pages."""
    return {"items": items, "next": None}


def page(
    call: Call,
    query: Paged,
    rows: Sequence[Row],
    cursor: Callable[[Row], object],
    show: Callable[[Sequence[Row]], list[T]],
) -> List[T]:
    """One page, and the link to the next. `rows` were fetched with `query.probe` as the limit."""
    shown, following = rows[: query.limit], None
    if len(rows) > query.limit:
        following = call.absolute(quote(call.path), **{**call.query, "cursor": cursor(shown[-1])})
    return {"items": show(shown), "next": following}


def _bad_cursor() -> Invalid:
    return Invalid("That is not a cursor of this list. Follow `next` as it is.", "cursor")
