"""The kinds of job that the indexer runs, and the chores that it does by itself."""

from collections.abc import Callable
from typing import Any

from blog.content.categories import proposals
from blog.content.posts import bodies
from blog.exchange import backup, uploads, workspace
from blog.indexer import category_jobs, pictures
from blog.indexer.index import Index
from blog.indexer.state import Progress, quiet
from blog.store.database import Database

# A job's result is stored as JSON. One that is interrupted is run again from its start.
Task = Callable[[Index, dict[str, Any], Progress], Any]


def reindex(index: Index, params: dict[str, Any], progress: Progress) -> Any:
    """Make every related list again, under the weights of the blog as it now stands."""
    index.rebuild(progress)
    return {"posts": len(index.model.corpus.ids)}


def rebuild(index: Index, params: dict[str, Any], progress: Progress) -> Any:
    """Make everything again from the stored text, categories included."""
    refit = category_jobs.JOBS["refit"]
    return index.rebuild(progress, lambda snapshot: refit(index.db, snapshot, params, quiet))


def divide(index: Index, params: dict[str, Any], progress: Progress) -> Any:
    """Split a category without showing the author first."""
    found = category_jobs.split(index.db, index.model.snapshot, params, progress)
    with index.db.write() as conn:
        return {"categories": proposals.carry_out(conn, proposals.Proposal.of(params, found))}


def _on_snapshot(job: Callable[..., Any]) -> Task:
    return lambda index, params, progress: job(index.db, index.model.snapshot, params, progress)


TASKS: dict[str, Task] = {
    "reindex": reindex,
    "rebuild": rebuild,
    "divide": divide,
    "draw": _on_snapshot(pictures.draw),
    "backup": lambda index, params, progress: backup.daily(index.db),
    "import": lambda index, params, progress: uploads.run(index.db, params, progress),
    **{kind: _on_snapshot(job) for kind, job in category_jobs.JOBS.items()},
}

# Nobody waits for these jobs, so a failure is shown as the indexer's own.
UNATTENDED = frozenset({"backup", "reindex", "organise", "draw"})

# Queued by a running server's indexer, at its start and whenever other jobs have run out.
WHEN_IDLE = ("draw",)

# Each does a little work when the indexer is idle, and says whether more remains. They are
# called at the start and then hourly. A chore that takes long should queue a job instead.
CHORES: list[Callable[[Database], object]] = [
    bodies.refresh,
    workspace.clean_up,
    uploads.clean_up,
    backup.queue_daily,
]
