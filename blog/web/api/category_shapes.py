"""Categories as JSON."""

from collections.abc import Sequence
from typing import Annotated, NotRequired

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.content.categories import explanations, suggestions
from blog.content.categories import records as categories
from blog.content.posts import reading
from blog.web.api import post_shapes
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import about
from blog.web.api.post_shapes import PostLink


class CategoryLink(TypedDict):
    slug: str
    name: str
    url: Annotated[str, about("Where readers find it.")]


class CategoryCard(CategoryLink):
    description: str
    size: Annotated[int, about("How many of its posts readers can see.")]
    key_words: list[str]
    named_by: NotRequired[
        Annotated[categories.NamedBy, about("With a token. The engine leaves the author's alone.")]
    ]
    mixed: NotRequired[Annotated[bool, about("With a token. It seems to hold several subjects.")]]
    suggested_names: NotRequired[
        Annotated[list[str], about("With a token. Other names for it, best first.")]
    ]


class Category(CategoryCard):
    typical: Annotated[list[PostLink], about("The posts nearest its centre.")]
    neighbours: Annotated[list[CategoryLink], about("The categories most like it.")]
    doubtful: Annotated[list[PostLink], about("Those that fit it least. Empty without a token.")]


def link(call: Call, category: categories.Category | reading.CategoryLink) -> CategoryLink:
    return {"slug": category.slug, "name": category.name, "url": call.site + category.path}


def cards(call: Call, conn: Connection, found: Sequence[categories.Category]) -> list[CategoryCard]:
    sizes, names = categories.sizes(conn), suggestions.names(conn) if call.owner else {}
    return [_card(call, c, sizes[c.id], names.get(c.id, [])) for c in found]


def _card(call: Call, category: categories.Category, size: int, names: list[str]) -> CategoryCard:
    shown: CategoryCard = {
        "slug": category.slug,
        "name": category.name,
        "url": call.site + category.path,
        "description": category.description,
        "size": size,
        "key_words": list(category.key_words),
    }
    if call.owner:
        shown["named_by"] = category.named_by
        shown["mixed"] = category.mixed
        shown["suggested_names"] = names
    return shown


def full(call: Call, conn: Connection, category_id: int) -> Category:
    category = categories.by_id(conn, category_id)
    call.stamp(fingerprint(category))
    others = {other.id: other for other in categories.everything(conn)}

    def members(post_ids: Sequence[int]) -> list[PostLink]:
        return [post_shapes.link(call, p) for p in reading.still_in(conn, category.id, post_ids)]

    return {
        **cards(call, conn, [category])[0],
        "typical": members(category.typical),
        "neighbours": [link(call, others[i]) for i in category.neighbours if i in others],
        "doubtful": members(explanations.doubtful(conn, category.id) if call.owner else ()),
    }


def fingerprint(category: categories.Category) -> object:
    return category.id, category.name, category.description
