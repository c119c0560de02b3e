"""Files uploaded in the admin, which wait in the blog's folder until the owner has decided."""

import secrets
import shutil
import time
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO

from blog.content.jobs import Progress
from blog.errors import Invalid, NotFound
from blog.store.database import Database

MAX_BYTES = 2 << 30
MAX_SITEMAPS = 100
# How long an upload waits for the owner's answer.
KEPT_SECONDS = 24 * 3600
NAME_BYTES = 200

Upload = tuple[BinaryIO, str]  # a file and its name


def receive(db: Database, export: Upload, sitemaps: Iterable[Upload]) -> str:
    """Store the export alone in a folder, so that its links can reach no other. Returns its key."""
    key = secrets.token_hex(8)
    try:
        _store(_folder(db, key) / "export", *export)
        for sitemap in sitemaps:
            _store(_folder(db, key) / "sitemaps", *sitemap)
    except OSError:
        discard(db, key)
        raise
    return key


def is_kept(db: Database, key: str) -> bool:
    return (_folder(db, key) / "export").is_dir()


def discard(db: Database, key: str) -> None:
    shutil.rmtree(_folder(db, key), ignore_errors=True)


def run(db: Database, params: dict[str, Any], progress: Progress) -> Any:
    """Import an upload, as a job. `params` has its `key` and the import's `options`.

    The upload stays after a dry run, and after a failure that was not its fault.
    """
    from blog.exchange.importing.importer import import_path
    from blog.exchange.record import Options

    folder = _folder(db, params["key"])
    options = Options(**params["options"], sitemaps=sorted(folder.glob("sitemaps/*")))
    file = next(folder.glob("export/*"), None)
    if file is None:
        raise NotFound("The uploaded file is no longer here. Upload it again.")
    try:
        report = import_path(db, file, options, progress)
    except Invalid:
        discard(db, params["key"])
        raise
    if not options.dry_run:
        discard(db, params["key"])
    return report.to_json()


def clean_up(db: Database) -> None:
    for folder in db.folder.glob("uploads/*"):
        if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
            discard(db, folder.name)


def _store(folder: Path, file: BinaryIO, name: str) -> None:
    name = "".join(filter(str.isprintable, PureWindowsPath(name).name)).lstrip(". ")
    path = folder / (name.encode()[-NAME_BYTES:].decode(errors="ignore") or "upload")
    if path.exists():  # each language of a site has its sitemap.xml
        path = path.with_name(f"{secrets.token_hex(2)}-{path.name}")
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as target:
        shutil.copyfileobj(file, target)


def _folder(db: Database, key: str) -> Path:
    return db.folder / "uploads" / key
