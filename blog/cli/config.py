"""`blog config`: the site's settings."""

import click

from blog.cli.folder import data_option, open_blog
from blog.cli.terminal import show, show_table


@click.group()
def config() -> None:
    """Read and change the site's settings."""


@config.command("get")
@click.argument("key", required=False)
@data_option
def get_setting(key: str | None) -> None:
    """Print one setting, or all of them."""
    from blog.content import settings

    with open_blog().read() as conn:
        site = settings.load(conn)
    if key:
        show(settings.as_text(site, key))
    else:
        show_table([(k, settings.as_text(site, k).replace("\n", "\\n")) for k in settings.KEYS])


@config.command("set")
@click.argument("key")
@click.argument("value")
@data_option
def set_setting(key: str, value: str) -> None:
    """Change a setting. A running server uses it from the next request."""
    from blog.content.categories import steering

    with open_blog().write() as conn:
        steering.configure(conn, {key: value})
