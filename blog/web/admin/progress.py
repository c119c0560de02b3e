"""How far a job has come, for the progress bars."""

from sqlalchemy import Connection
from starlette.responses import JSONResponse, Response

from blog.content import jobs
from blog.web.admin.access import AdminVisit, page


def job_progress(visit: AdminVisit, conn: Connection) -> Response:
    job = jobs.get(conn, visit.params["id"])
    return JSONResponse({"finished": job.finished, "progress": job.progress, "step": job.step})


ROUTES = [page("/jobs/{id:int}", job_progress)]
