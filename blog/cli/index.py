"""The command that brings related posts and categories up to date."""

import click

from blog.cli.folder import data_option, open_blog
from blog.cli.terminal import progress_bar, say

# Each run is a whole fit, and the best of a hundred is no better than the best of ten.
MOST_RUNS = 100


@click.command()
@click.option("--rebuild", is_flag=True, help="Recompute everything, and fit categories afresh.")
@click.option("--k", metavar="N|auto", help="How many categories, yours included. Remembered.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), help="Fit afresh from this random seed.")
@click.option(
    "--runs", type=click.IntRange(1, MOST_RUNS), help="Fit afresh this often, and keep the best."
)
@click.option(
    "--init",
    type=click.Choice(["auto", "kmeans++", "random"]),
    help="Fit afresh from this kind of start.",
)
@data_option
def index(rebuild: bool, k: str | None, **fitting: int | str | None) -> None:
    """Bring related posts and categories up to date."""
    from blog.content import settings
    from blog.content.jobs import JobKind
    from blog.indexer.command import catch_up, run_job
    from blog.indexer.status import status

    db = open_blog()
    if k is not None:
        with db.write() as conn:
            settings.change(conn, {"category_count": k})
    params = {name: value for name, value in fitting.items() if value is not None}
    with progress_bar() as progress:
        if rebuild or params:
            run_job(db, JobKind.REBUILD if rebuild else JobKind.REFIT, params, progress)
        else:
            catch_up(db, progress)
    found = status(db)
    for post_id, reason in found.set_aside:
        say(f"Post {post_id} could not be analysed, and was set aside: {reason}")
    say(f"The index is up to date, with {found.indexed:,} post{'' if found.indexed == 1 else 's'}.")
