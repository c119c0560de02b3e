"""The stored dendrograms, pruned to what readers can see now. Empty until they are drawn."""

from sqlalchemy import Connection, select

from blog.analysis.maps.tree import Merge, Tree
from blog.content import categories, listing
from blog.content.categories import Category
from blog.content.listing import Post
from blog.store.picture_tables import trees


def of_categories(conn: Connection) -> Tree[Category]:
    tree = _stored(conn, None)
    shown = {category.id: category for category in categories.everything(conn)}
    return tree.replaced([shown.get(category_id) for category_id in tree.leaves])


def of_posts(conn: Connection, category_id: int) -> Tree[Post]:
    """The category's most typical posts."""
    tree = _stored(conn, category_id)
    shown = {post.id: post for post in listing.by_ids(conn, tree.leaves)}
    inside = {
        i: post for i, post in shown.items() if post.category and post.category.id == category_id
    }
    return tree.replaced([inside.get(post_id) for post_id in tree.leaves])


def _stored(conn: Connection, category_id: int | None) -> Tree[int]:
    wanted = select(*trees.c["leaves", "merges"]).where(trees.c.category_id == category_id)
    leaves, merges = conn.execute(wanted).first() or ([], [])
    return Tree(leaves, [Merge(*merge) for merge in merges])
