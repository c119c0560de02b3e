"""How the clustering behaves on this blog, in four charts."""

from typing import Any

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content import jobs
from blog.content.categories import records as categories
from blog.content.jobs import JobKind
from blog.web.admin.access import AdminVisit, action, page
from blog.web.admin.studio.frame import HOME, render
from blog.web.charts import plots

_STARTS = {"random": "Random starts", "kmeans++": "Spread-out starts (k-means++)"}


def diagnostics(visit: AdminVisit, conn: Connection) -> Response:
    job = jobs.latest(conn, JobKind.DIAGNOSE)
    charts = _charts(job.result) if job and job.state == "done" else None
    return render(
        visit, conn, "diagnostics", job=job, charts=charts, entries=categories.entries(conn)
    )


def diagnose(visit: AdminVisit) -> Response:
    with visit.db.write(public=False) as conn:
        jobs.queue(conn, JobKind.DIAGNOSE)
    return visit.done(HOME + "/diagnostics")


def _charts(found: dict[str, Any]) -> dict[str, Any]:
    k, chosen = found["k"], found["chosen"]
    marks = {chosen: f"Suggested: {chosen}"}
    marks[k] = f"Today, as suggested: {k}" if k == chosen else f"Today: {k}"
    by_k = {entry["k"]: entry["heterogeneity"] for entry in found["by_k"]}
    return {
        "iterations": plots.line(dict(enumerate(found["iterations"], 1)), {}),
        "by_k": plots.line(by_k, marks),
        "starts": plots.boxes({name: found["starts"][start] for start, name in _STARTS.items()}),
    }


ROUTES = [page("/categories/diagnostics", diagnostics), action("/categories/diagnostics", diagnose)]
