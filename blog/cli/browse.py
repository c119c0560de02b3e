"""Commands that list what is in the blog."""

import click

from blog.cli.folder import data_option, open_blog
from blog.cli.terminal import show_json, show_table

json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")


@click.command()
@json_option
@data_option
def posts(as_json: bool) -> None:
    """List every post and page, newest first."""
    from blog.content import settings
    from blog.content.posts import related, selection
    from blog.content.series import records as series

    with open_blog().read() as conn:
        everything = selection.newest(conn, selection.Selection(owner=True, kind=None), -1)
        site = settings.load(conn)
        lists = related.of_posts(conn, everything) if as_json else {}
        homes = series.of_posts(conn, lists, owner=True)
    if not as_json:
        show_table(
            [
                (
                    f"{selection.position(post)[0].astimezone(site.zone):%Y-%m-%d}",
                    post.status,
                    post.category.name if post.category else "-",
                    post.slug,
                )
                for post in everything
            ]
        )
        return
    for post in everything:
        show_json(
            {
                "slug": post.slug,
                "title": post.title,
                "kind": post.kind,
                "status": post.status,
                "url": site.prefix + post.path,
                "published_at": post.published_at and post.published_at.isoformat(),
                "category": post.category and post.category.name,
                "pinned": post.pinned,
                "tags": [tag.name for tag in post.tags],
                "series": homes[post.id].name if post.id in homes else None,
                "related": [item.post.slug for item in lists[post.id]],
            }
        )


@click.command()
@json_option
@data_option
def categories(as_json: bool) -> None:
    """List the categories, with their sizes and key words."""
    from blog.content import settings
    from blog.content.categories import records as categories
    from blog.content.categories import suggestions

    with open_blog().read() as conn:
        found, sizes = categories.everything(conn, owner=True), categories.sizes(conn)
        prefix, names = settings.load(conn).prefix, suggestions.names(conn)
    found.sort(key=lambda category: -sizes[category.id])
    if not as_json:
        show_table([(f"{sizes[c.id]:5}", c.name, ", ".join(c.key_words)) for c in found])
        return
    for category in found:
        show_json(
            {
                "name": category.name,
                "slug": category.slug,
                "url": prefix + category.path,
                "description": category.description,
                "named_by": category.named_by,
                "size": sizes[category.id],
                "key_words": category.key_words,
                "suggested_names": names[category.id],
            }
        )


@click.command()
@click.argument("slug")
@data_option
def related(slug: str) -> None:
    """List a post's related posts, with the cosine and the words they share."""
    from blog.content.posts import reading, related

    with open_blog().read() as conn:
        found = related.of_post(conn, reading.by_slug(conn, slug, owner=True))
    show_table(
        [
            (
                "always" if item.score is None else f"{item.score:.2f}",
                item.post.slug,
                ", ".join(item.shared_words),
            )
            for item in found
        ]
    )
