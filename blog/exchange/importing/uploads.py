"""Files uploaded in the admin, which wait in the blog's folder until a job imports them."""

import secrets
import shutil
import time
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO

from blog.errors import NotFound
from blog.store.database import Database

MAX_BYTES = 2 << 30
# A file that was only tried out is kept this long, so that importing it needs no second upload.
KEPT_SECONDS = 24 * 3600
NAME_BYTES = 200


def receive(db: Database, file: BinaryIO, name: str) -> str:
    """Store the file alone in a folder, so that its links can reach no other. Returns its key."""
    name = "".join(filter(str.isprintable, PureWindowsPath(name).name)).lstrip(". ")
    name = name.encode()[-NAME_BYTES:].decode(errors="ignore") or "upload"
    key = secrets.token_hex(8)
    _folder(db, key).mkdir(parents=True)
    with (_folder(db, key) / name).open("wb") as target:
        shutil.copyfileobj(file, target)
    return key


def is_kept(db: Database, key: str) -> bool:
    return _folder(db, key).is_dir()


def run(db: Database, params: dict[str, Any], progress: Callable[[str, float], None]) -> Any:
    """Import an upload, as a job. `params` has its `key` and the import's `options`."""
    from blog.exchange.importing.importer import import_path
    from blog.exchange.record import Options

    folder, options = _folder(db, params["key"]), Options(**params["options"])
    file = next(folder.glob("*"), None)
    if file is None:
        raise NotFound("The uploaded file is no longer here. Upload it again.")
    keep = False
    try:
        report = import_path(db, file, options, progress)
        keep = options.dry_run
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)
    return report.to_json()


def clean_up(db: Database) -> None:
    for folder in db.folder.glob("uploads/*"):
        if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _folder(db: Database, key: str) -> Path:
    return db.folder / "uploads" / key
