"""Long work: anyone queues a job, and the indexer runs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, Literal

from sqlalchemy import Connection, delete, func, insert, select

from blog.errors import NotFound
from blog.store.columns import now
from blog.store.queue_tables import jobs

# Finished jobs of each kind that are kept for their results.
HISTORY = 5

# Told the name of the step that long work is at, and the share of the step that is done.
Progress = Callable[[str, float], None]


class JobKind(StrEnum):
    ORGANISE = auto()  # take new posts and the author's decisions into the categories
    REFIT = auto()  # fit the categories afresh
    PROPOSE = auto()  # work out a fresh fit for the author to look at
    SPLIT = auto()  # the same for one category
    DIVIDE = auto()  # split one without showing the author first
    DIAGNOSE = auto()  # compare numbers of categories, and kinds of start
    DRAW = auto()  # the map and the trees
    TAG = auto()  # suggest tags for the posts that have none
    REINDEX = auto()  # make every related list again
    REBUILD = auto()  # that, and a refit
    IMPORT = auto()
    MEND = auto()  # look for stored results that cannot be read


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    kind: JobKind
    state: Literal["queued", "running", "done", "failed"]
    progress: float
    step: str
    error: str | None
    created_at: datetime
    finished_at: datetime | None
    params: dict[str, Any]
    result: Any

    @property
    def finished(self) -> bool:
        return self.state in ("done", "failed")


def queue(conn: Connection, kind: JobKind, params: dict[str, Any] | None = None) -> int:
    """Add a job and return its id. Asking twice for the same waiting job gives the one job."""
    params = params or {}
    for job in unfinished(conn):
        if (job.state, job.kind, job.params) == ("queued", kind, params):
            return job.id
    finished = select(jobs.c.id).where(jobs.c.kind == kind, jobs.c.finished_at.is_not(None))
    conn.execute(
        delete(jobs).where(jobs.c.id.in_(finished.order_by(jobs.c.id.desc()).offset(HISTORY)))
    )
    new = insert(jobs).values(
        kind=kind, params=params, state="queued", progress=0, step="", created_at=now()
    )
    return int(conn.execute(new.returning(jobs.c.id)).scalar_one())


def get(conn: Connection, job_id: int) -> Job:
    if row := conn.execute(select(jobs).where(jobs.c.id == job_id)).first():
        return _job(row)
    raise NotFound("There is no such job. Only the last few of each kind are kept.")


def latest(conn: Connection, kind: JobKind) -> Job | None:
    newest = select(jobs).where(jobs.c.kind == kind).order_by(jobs.c.id.desc()).limit(1)
    row = conn.execute(newest).first()
    return _job(row) if row else None


def latest_with(conn: Connection, kind: JobKind, param: str, value: str) -> Job | None:
    """The newest job of this kind that has this value among its `params`."""
    newest = select(jobs).where(jobs.c.kind == kind).order_by(jobs.c.id.desc())
    return next(
        (job for job in map(_job, conn.execute(newest).all()) if job.params.get(param) == value),
        None,
    )


def last_done(conn: Connection, kinds: Sequence[JobKind]) -> datetime | None:
    """When a job of one of these kinds last succeeded."""
    done = (jobs.c.state == "done") & jobs.c.kind.in_(kinds)
    return conn.scalar(select(func.max(jobs.c.finished_at)).where(done))


def unfinished(conn: Connection) -> list[Job]:
    """Oldest first."""
    waiting = select(jobs).where(jobs.c.state.in_(["queued", "running"])).order_by(jobs.c.id)
    return [_job(row) for row in conn.execute(waiting)]


def _job(row: Sequence[Any]) -> Job:
    return Job(row[0], JobKind(row[1]), *row[2:])
