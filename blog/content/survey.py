"""The categories as the author sees them: how large each is, whose it is, and which need a look."""

from typing import NamedTuple

from sqlalchemy import Connection

from blog.content import categories
from blog.content.categories import Category

# A category is tiny with fewer posts than this, or with less than this share of the average.
FEWEST_POSTS = 3
SMALLEST_SHARE = 0.1


class Entry(NamedTuple):
    category: Category
    size: int
    own: bool  # the author named it or filed posts in it, so the engine will not remove it
    tiny: bool


def entries(conn: Connection) -> list[Entry]:
    """The largest first, and empty ones too."""
    sizes, own = categories.sizes(conn), categories.authors_own(conn)
    enough = max(FEWEST_POSTS, SMALLEST_SHARE * sum(sizes.values()) / max(len(sizes), 1))
    found = [
        Entry(category, sizes[category.id], category.id in own, sizes[category.id] < enough)
        for category in categories.everything(conn, owner=True)
    ]
    return sorted(found, key=lambda entry: -entry.size)
