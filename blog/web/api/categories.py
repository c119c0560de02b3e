"""Categories and pins."""

from typing import Annotated

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.content.categories import explanations, steering, suggestions
from blog.content.categories import records as categories
from blog.content.categories.records import PlacedBy
from blog.content.posts import reading
from blog.content.posts.selection import Selection
from blog.errors import Invalid, NotFound
from blog.web.api import category_shapes, post_shapes
from blog.web.api.category_shapes import Category, CategoryCard, CategoryLink
from blog.web.api.core import find, paging
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Changes, Input, about
from blog.web.api.core.paging import List, Paged
from blog.web.api.post_shapes import ListedPost, Post
from blog.web.api.posts import page_of

Name = Annotated[str, about("Unique.", min_length=1, max_length=categories.MAX_NAME_LENGTH)]
Description = Annotated[str, about("For readers.", max_length=categories.MAX_DESCRIPTION_LENGTH)]


class NewCategory(Input):
    name: Name
    description: Description = ""


class CategoryChanges(Changes):
    name: Name = ""
    description: Description = ""


class Merger(Input):
    into: Annotated[str, about("The slug of the category that stays.")]


class Placement(TypedDict):
    category: CategoryLink | None
    placed_by: PlacedBy
    fit: Annotated[
        float | None,
        about("The cosine to the rest of its category. Null until it is published and indexed."),
    ]
    words: Annotated[list[str], about("Those that tie it there, the strongest first.")]
    runner_up: CategoryLink | None
    runner_up_fit: float | None
    followed_pins: Annotated[bool, about("The pins of its category drew it there.")]
    refused: Annotated[list[CategoryLink], about("Those that the author has ruled it out of.")]
    choices: Annotated[list[CategoryLink], about("If it has no category, the nearest ones.")]


def list_categories(call: Call, conn: Connection) -> List[CategoryCard]:
    """List categories.

    By name. With a token the list includes those that have no published post.
    """
    found = categories.everything(conn, owner=call.owner)
    return paging.whole(category_shapes.cards(call, conn, found))


def create_category(call: Call, conn: Connection, body: NewCategory) -> Category:
    """Create a category.

    Pin a few posts to it, and the engine brings others like them. A name that is taken is refused
    with 409.
    """
    category = category_shapes.full(call, conn, steering.create(conn, body.name, body.description))
    call.locate("categories", category["slug"])
    return category


def read_category(call: Call, conn: Connection, slug: str) -> Category:
    """Read a category, with its key words and typical posts."""
    return category_shapes.full(call, conn, find.category(call, conn, slug).id)


def update_category(call: Call, conn: Connection, slug: str, body: CategoryChanges) -> Category:
    """Rename or describe a category.

    The slug follows the name, and the old one redirects. Sending the name that it has accepts it.
    """
    category_id = _unchanged(call, conn, slug)
    if changes := body.given():
        steering.edit(conn, category_id, **changes)
    return category_shapes.full(call, conn, category_id)


def delete_category(call: Call, conn: Connection, slug: str) -> None:
    """Delete a category.

    The engine files its posts among the others.
    """
    steering.delete(conn, _unchanged(call, conn, slug))


def merge_category(call: Call, conn: Connection, slug: str, body: Merger) -> Category:
    """Merge a category into another.

    The answer is the one that stays.
    """
    leaving = _unchanged(call, conn, slug)
    try:
        staying = find.category_or_heir(call, conn, body.into).id
    except NotFound as error:
        raise Invalid(str(error), "into") from error
    steering.merge(conn, leaving, staying)
    return category_shapes.full(call, conn, staying)


def release_category(call: Call, conn: Connection, slug: str) -> None:
    """Hand a category and all its posts to the engine.

    The engine may then rename, reshape or drop it.
    """
    steering.release_category(conn, _unchanged(call, conn, slug))


def list_members(call: Call, conn: Connection, slug: str, query: Paged) -> List[ListedPost]:
    """List a category's posts.

    Newest first.
    """
    members = Selection(owner=call.owner, category_id=find.category(call, conn, slug).id)
    return page_of(call, conn, query, members)


def list_pins(call: Call, conn: Connection, slug: str, query: Paged) -> List[ListedPost]:
    """List the posts that are pinned as a category's examples."""
    seeds = Selection(owner=True, category_id=find.category(call, conn, slug).id, placed_by="seed")
    return page_of(call, conn, query, seeds)


def pin_post(call: Call, conn: Connection, slug: str, post_slug: str) -> Post:
    """Pin a post as an example of a category.

    It moves there at once, and the engine then brings others like it.
    """
    category, post = find.category_or_heir(call, conn, slug), find.post(call, conn, post_slug)
    if not (post.placed_by == "seed" and _is_in(post, category)):
        steering.pin(conn, category.id, [post.id])
    return post_shapes.full(call, conn, reading.by_id(conn, post.id))


def unpin_post(call: Call, conn: Connection, slug: str, post_slug: str) -> None:
    """Unpin a post.

    The engine then files it as it would a new post.
    """
    category, post = find.category_or_heir(call, conn, slug), find.post(call, conn, post_slug)
    if not (post.pinned and _is_in(post, category)):
        raise NotFound(f"“{post.slug}” is not pinned to “{category.name}”.")
    steering.release(conn, [post.id])


def explain_placement(call: Call, conn: Connection, slug: str) -> Placement:
    """Say why a post is in its category, and which came second."""
    post = find.post(call, conn, slug)
    why, history = explanations.why(conn, post), explanations.history(conn, post)
    choices = suggestions.choices(conn, [post]).get(post.id, ())
    return {
        "category": category_shapes.link(call, post.category) if post.category else None,
        "placed_by": post.placed_by,
        "fit": why.fit if why else None,
        "words": list(why.words) if why else [],
        "runner_up": category_shapes.link(call, why.runner_up) if why and why.runner_up else None,
        "runner_up_fit": why.runner_up_fit if why else None,
        "followed_pins": history.followed,
        "refused": [category_shapes.link(call, category) for category in history.refused],
        "choices": [category_shapes.link(call, category) for category in choices],
    }


def _unchanged(call: Call, conn: Connection, slug: str) -> int:
    category = find.category(call, conn, slug)
    call.require(category_shapes.fingerprint(category))
    return category.id


def _is_in(post: reading.Post, category: categories.Category) -> bool:
    return post.category is not None and post.category.id == category.id
