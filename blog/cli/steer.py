"""Commands that pin posts to categories."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from blog.cli.folder import data_option, open_blog
from blog.cli.terminal import progress_bar, say

if TYPE_CHECKING:
    from sqlalchemy import Connection


@click.command()
@click.argument("category")
@click.argument("slugs", nargs=-1, required=True, metavar="SLUG...")
@data_option
def pin(category: str, slugs: Sequence[str]) -> None:
    """Pin posts as examples of a category, which may be new."""
    from blog.content.categories import records as categories
    from blog.content.categories import steering, suggestions
    from blog.indexer.command import catch_up

    db = open_blog()
    with db.write() as conn:
        category_id = steering.pin(conn, category, _ids(conn, slugs))
    with progress_bar() as progress:
        catch_up(db, progress)
    with db.read() as conn:
        name, size = categories.by_id(conn, category_id).name, categories.sizes(conn)[category_id]
        twin = suggestions.twins(conn).get(category_id)
    say(f"Pinned to “{name}”, which now holds {size:,}.")
    if twin:
        say(f"“{twin.name}” looks like the same subject. You can merge the two in the studio.")


@click.command()
@click.argument("slugs", nargs=-1, required=True, metavar="SLUG...")
@data_option
def unpin(slugs: Sequence[str]) -> None:
    """Let the engine file these posts again."""
    from blog.content.categories import steering
    from blog.indexer.command import catch_up

    db = open_blog()
    with db.write() as conn:
        steering.release(conn, _ids(conn, slugs))
    with progress_bar() as progress:
        catch_up(db, progress)
    say("Released to the engine.")


def _ids(conn: "Connection", slugs: Sequence[str]) -> list[int]:
    from blog.content.posts import reading

    return [reading.by_slug(conn, slug, owner=True).id for slug in dict.fromkeys(slugs)]
