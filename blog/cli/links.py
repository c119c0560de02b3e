"""The command that lists and repairs broken links."""

from urllib.parse import unquote

import click

from blog.cli.browse import json_option
from blog.cli.folder import data_option, open_blog
from blog.cli.terminal import say, show, show_json


@click.command()
@json_option
@click.option("--repair", is_flag=True, help="First repair those whose suggestion is sure.")
@data_option
def links(as_json: bool, repair: bool) -> None:
    """List the links and images that lead nowhere, each with its likeliest target."""
    from blog.content.links import broken, graph, repairs
    from blog.content.posts import reading
    from blog.content.text import counted
    from blog.web.offline import probing

    db = open_blog(existing=True)
    graph.catch_up(db)
    if repair:
        with probing(db) as (conn, site):
            found = broken.find(conn, site, thorough=False)
            outcome = repairs.repair_sure(db, found)
        say("\n".join([f"Repaired {counted(outcome.repaired, 'link')}.", *outcome.refusals]))
    with probing(db) as (conn, site):
        post = None
        for link in broken.find(conn, site):
            post = post if post and post.id == link.post_id else reading.by_id(conn, link.post_id)
            path = link.guess.path if link.guess else None
            if as_json:
                row = {"post": post.slug, "target": link.address, "suggestion": path}
                show_json(row | {"sure": link.sure})
            else:
                guess = f"  {'->' if link.sure else '-> perhaps'} {path}" if path else ""
                show(unquote(f"{post.slug}: {link.address}{guess}"))
