"""What the engine asks and tells the author about categories, and the answers."""

from collections.abc import Sequence
from typing import Annotated

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.content.categories import explanations, news, steering, suggestions
from blog.content.posts import reading
from blog.web.api import category_shapes, post_shapes
from blog.web.api.category_shapes import Category, CategoryLink
from blog.web.api.core import find, paging
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import about
from blog.web.api.core.paging import List, Paged
from blog.web.api.post_shapes import PostLink


class Suggestions(TypedDict):
    nearby: Annotated[list[PostLink], about("The posts nearest its pins that did not follow.")]
    weakest: Annotated[list[PostLink], about("Its own posts that are least like its pins.")]
    twin: Annotated[CategoryLink | None, about("Looks like the same subject: you may merge them.")]


class News(TypedDict):
    id: int
    kind: news.Kind
    old_name: Annotated[str | None, about("Null if it was opened.")]
    category: Annotated[CategoryLink | None, about("As it is now. Null if it was closed.")]
    other: Annotated[CategoryLink | None, about("Where most of its posts came from, or went.")]
    can_keep: Annotated[bool, about("Whether the way it was can be brought back.")]


def read_suggestions(call: Call, conn: Connection, slug: str) -> Suggestions:
    """Read “more like these” for a category with pins.

    Answer yes by pinning a post, and no by refusing it. The lists change as the engine follows.
    """
    category = find.category(call, conn, slug)
    asked, twin = suggestions.questions(conn, category.id), suggestions.twins(conn).get(category.id)
    return {
        "nearby": [post_shapes.link(call, post) for post in asked.nearby],
        "weakest": [post_shapes.link(call, post) for post in asked.weakest],
        "twin": category_shapes.link(call, twin) if twin else None,
    }


def list_close_calls(call: Call, conn: Connection, slug: str, query: Paged) -> List[PostLink]:
    """List a category's close calls.

    They are the posts that the engine is least sure of, the closest first.
    """
    category_id, start = find.category(call, conn, slug).id, query.number() or 0
    return _page(call, conn, query, explanations.doubtful(conn, category_id, query.probe, start))


def list_refusals(call: Call, conn: Connection, slug: str, query: Paged) -> List[PostLink]:
    """List the posts that are kept out of a category."""
    refused, start = (
        suggestions.refused(conn, find.category(call, conn, slug).id),
        query.number() or 0,
    )
    return _page(call, conn, query, refused[start : start + query.probe])


def refuse_post(call: Call, conn: Connection, slug: str, post_slug: str) -> None:
    """Keep a post out of a category.

    It leaves if it is there, and the category's pins draw fewer posts like it.
    """
    category, post = find.category_or_heir(call, conn, slug), find.post(call, conn, post_slug)
    steering.refuse(conn, category.id, [post.id])


def allow_post(call: Call, conn: Connection, slug: str, post_slug: str) -> None:
    """Stop keeping a post out of a category."""
    category, post = find.category_or_heir(call, conn, slug), find.post(call, conn, post_slug)
    steering.allow(conn, category.id, [post.id])


def list_news(call: Call, conn: Connection) -> List[News]:
    """List the categories that the engine has opened, closed or renamed unasked."""
    return paging.whole([_news(call, item) for item in news.unread(conn)])


def keep_old_category(call: Call, conn: Connection, id: int) -> Category:
    """Go back on one of the engine's changes.

    A renamed category gets its old name, a closed one comes back, and an opened one is merged into
    the one that its posts came from. The answer is the category that is kept, now the author's own.
    """
    return category_shapes.full(call, conn, news.keep(conn, id))


def dismiss_news(conn: Connection, id: int) -> None:
    """Mark one of the engine's changes as read."""
    news.dismiss(conn, [id])


def _news(call: Call, item: news.Item) -> News:
    return {
        "id": item.event.category_id,
        "kind": item.kind,
        "old_name": item.event.old_name,
        "category": category_shapes.link(call, item.category) if item.category else None,
        "other": category_shapes.link(call, item.other) if item.other else None,
        "can_keep": item.can_keep,
    }


def _page(call: Call, conn: Connection, query: Paged, post_ids: Sequence[int]) -> List[PostLink]:
    """A page of a list that goes by rank."""
    return paging.page(
        call,
        query,
        reading.by_ids(conn, post_ids, owner=True),
        lambda _: (query.number() or 0) + query.limit,
        lambda posts: [post_shapes.link(call, post) for post in posts],
    )
