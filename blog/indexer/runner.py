"""Running jobs, and recording how each went."""

import logging
from typing import Any

from sqlalchemy import update

from blog.content import jobs as job_queue
from blog.content.jobs import Job
from blog.errors import BlogError, Invalid
from blog.indexer import state
from blog.indexer.index import Index
from blog.indexer.state import Progress
from blog.indexer.tasks import TASKS, UNATTENDED
from blog.store.columns import now
from blog.store.database import Database
from blog.store.queue_tables import jobs

log = logging.getLogger(__name__)

_RESUMED = {"resumed": True}


def recover(db: Database) -> None:
    """Queue again what a dead process left running, but only once: it may be what killed it."""
    with db.read() as conn:
        orphans = [job for job in job_queue.unfinished(conn) if job.state == "running"]
    for job in orphans:
        if job.result == _RESUMED:
            _finish(db, job, error="The job was interrupted twice. Start it again.")
        else:
            _change(db, job, state="queued", progress=0, step="", result=_RESUMED)


def next_job(db: Database, kind: str | None = None) -> Job | None:
    with db.read() as conn:
        return next((job for job in job_queue.unfinished(conn) if kind in (None, job.kind)), None)


def run(index: Index, job: Job, progress: Progress) -> None:
    """A failure is recorded with the job, not raised."""
    db = index.db
    _change(db, job, state="running")
    try:
        if job.kind not in TASKS:
            raise Invalid(f"There is no kind of job called {job.kind!r}.")
        _finish(db, job, result=TASKS[job.kind](index, job.params, progress))
    except KeyboardInterrupt:
        _finish(db, job, error="The job was interrupted.")
        raise
    except Exception as error:
        if not isinstance(error, BlogError):
            log.exception("The job %r failed", job.kind)
        _finish(db, job, error=state.describe(error))


def report(db: Database, job: Job, step: str, fraction: float) -> None:
    with db.write(public=False) as conn:
        running = update(jobs).where(jobs.c.id == job.id, jobs.c.state == "running")
        conn.execute(running.values(step=step, progress=fraction))


def _change(db: Database, job: Job, **values: Any) -> None:
    with db.write(public=False) as conn:
        conn.execute(update(jobs).where(jobs.c.id == job.id).values(values))


def _finish(db: Database, job: Job, result: Any = None, error: str | None = None) -> None:
    outcome = {"state": "done", "progress": 1} if error is None else {"state": "failed"}
    with db.write(public=False) as conn:
        finished = update(jobs).where(jobs.c.id == job.id).values(outcome)
        conn.execute(finished.values(result=result, error=error, step="", finished_at=now()))
        if error is None:
            state.note_success(conn, job.kind)
        elif job.kind in UNATTENDED:
            state.note_failure(conn, job.kind, error)
