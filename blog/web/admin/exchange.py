"""Moving in and out: the upload, its progress and report, and the export to download."""

import tempfile
from collections.abc import Iterator
from typing import IO, Any

from sqlalchemy import Connection
from starlette.datastructures import UploadFile
from starlette.responses import Response, StreamingResponse

from blog.content import jobs, settings
from blog.content.jobs import JobKind
from blog.errors import Invalid, NotFound
from blog.exchange.importing import uploads
from blog.exchange.report import Report
from blog.store.columns import now
from blog.web.admin.access import AdminVisit, action, page
from blog.web.guards import MEGABYTE


def import_page(visit: AdminVisit, conn: Connection) -> Response:
    latest = jobs.latest(conn, JobKind.IMPORT)
    return visit.render("admin/exchange/start.html", latest=latest, max_bytes=uploads.MAX_BYTES)


def upload(visit: AdminVisit) -> Response:
    file = visit.form.get("file")
    if not isinstance(file, UploadFile) or not file.filename:
        raise Invalid("Choose a file to import.", "file")
    options = {
        "dry_run": bool(visit.field("dry_run")),
        "categories_as_tags": visit.field("categories") == "tags",
        "fetch_media": bool(visit.field("fetch_media")),
        "old_url": settings.parse("url", visit.field("old_url")),
    }
    key = uploads.receive(visit.db, file.file, file.filename)
    return _start(visit, {"key": key, "name": file.filename, "options": options})


def import_report(visit: AdminVisit, conn: Connection) -> Response:
    job = _import_job(conn, visit)
    return visit.render(
        "admin/exchange/report.html",
        job=job,
        report=Report.from_json(job.result) if job.state == "done" else None,
        can_go_ahead=uploads.is_kept(visit.db, job.params["key"]),
    )


def go_ahead(visit: AdminVisit) -> Response:
    """Import the file of a dry run, with the same options."""
    with visit.db.read() as conn:
        params = _import_job(conn, visit).params
    return _start(visit, params | {"options": params["options"] | {"dry_run": False}})


def download(visit: AdminVisit) -> Response:
    from blog.exchange.export.writer import to_zip

    # Packed first, so that a failure is an error page and not a download that is cut short.
    archive = tempfile.TemporaryFile(dir=visit.db.folder)  # noqa: SIM115  (`_chunks` closes it)
    to_zip(visit.db, archive)
    name = f"kindred-export-{visit.local(now()):%Y-%m-%d}.zip"
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": str(archive.tell()),
    }
    return StreamingResponse(_chunks(archive), headers=headers, media_type="application/zip")


def _start(visit: AdminVisit, params: dict[str, Any]) -> Response:
    with visit.db.write(public=False) as conn:
        job_id = jobs.queue(conn, JobKind.IMPORT, params)
    return visit.redirect(f"/admin/import/{job_id}")


def _import_job(conn: Connection, visit: AdminVisit) -> jobs.Job:
    job = jobs.get(conn, visit.params["id"])
    if job.kind != JobKind.IMPORT:
        raise NotFound("There is no such import.")
    return job


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(MEGABYTE):
            yield chunk


ROUTES = [
    page("/import", import_page),
    action("/import", upload, max_bytes=uploads.MAX_BYTES + MEGABYTE, max_files=1),
    page("/import/{id:int}", import_report),
    action("/import/{id:int}", go_ahead),
    action("/export", download, repeatable=True),
]
