"""Backups: a zip of the whole blog on request, and a copy of the database each day."""

import os
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from blog.content import jobs, settings
from blog.content.jobs import JobKind
from blog.content.posts import writing
from blog.errors import BlogError, Conflict, Invalid, Unavailable
from blog.store import integrity, schema
from blog.store.columns import now
from blog.store.copies import BACKUPS, PARTIAL, copy_database, replacing
from blog.store.database import DATABASE_FILE, Database, domain_errors, is_in_use

FOLDERS = ("media", "theme")
_SQLITE_MARK = b"SQLite format 3\0"


def write(db: Database, target: Path) -> None:
    """Zip the database, the media and the theme. They stay consistent even during writes."""
    if target.resolve().parent == db.folder.resolve() and target.name.startswith(DATABASE_FILE):
        raise Invalid("That is the blog's own database. Name another file.")
    with (
        tempfile.TemporaryDirectory(prefix=".backup-", dir=db.folder) as scratch,
        replacing(target) as partial,
        zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive,
    ):
        snapshot = Path(scratch, DATABASE_FILE)
        # Once before the snapshot, for files deleted just after it; once after, for new ones.
        _add_files(archive, db.folder)
        with domain_errors():
            copy_database(db.path, snapshot)
        _add_files(archive, db.folder)
        archive.write(snapshot, DATABASE_FILE, zipfile.ZIP_DEFLATED, compresslevel=1)


def queue_daily(db: Database) -> None:
    """Ask for today's copy of the database, unless there is one or nothing to copy."""
    with db.read() as conn:
        wanted = settings.load(conn).daily_backups and writing.ever_written(conn)
    if wanted and not _todays(db).exists():
        with db.write(public=False) as conn:
            jobs.queue(conn, JobKind.BACKUP)


def daily(db: Database) -> None:
    """Make today's copy of the database, and drop the oldest."""
    today = _todays(db)
    with db.read() as conn:
        kept = settings.load(conn).daily_backups
    # Leave the blog as much room as the copy takes: a backup must not be what fills the disk.
    if shutil.disk_usage(db.folder).free < 2 * db.path.stat().st_size:
        raise Unavailable("The disk is too full for today's backup. Free some space.")
    with domain_errors():
        copy_database(db.path, today)
    interrupted = today.parent.glob(f"*{PARTIAL}")
    for old in [*sorted(today.parent.glob("daily-*.sqlite3"))[:-kept], *interrupted]:
        old.unlink()


def restore(source: Path, folder: Path, *, replace: bool = False) -> Path | None:
    """Check a backup, then make it the blog in `folder`.

    A zip brings its media and theme; a bare database leaves those as they are. Whatever it
    replaces is moved aside, not deleted, to the folder that is returned.
    """
    if (folder / DATABASE_FILE).exists():
        if not replace:
            raise Conflict(f"{folder} already holds a blog. Add --force to replace it.")
        _check_stopped(folder / DATABASE_FILE)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".restore-", dir=folder) as scratch:
        staged = Path(scratch)
        folders = _unpack(source, staged)
        _check(source, staged / DATABASE_FILE)
        aside = _move_aside(
            folder, [*folders, *(DATABASE_FILE + end for end in ("", "-wal", "-shm"))]
        )
        # The database goes last, so an interrupted restore never looks like a finished one.
        for name in [*folders, DATABASE_FILE]:
            if (staged / name).exists():
                (staged / name).rename(folder / name)
        os.sync()
    return aside


def _todays(db: Database) -> Path:
    return db.folder / BACKUPS / f"daily-{now():%Y-%m-%d}.sqlite3"


def _add_files(archive: zipfile.ZipFile, root: Path) -> None:
    added = set(archive.namelist())
    for path in sorted(path for name in FOLDERS for path in (root / name).rglob("*")):
        name = path.relative_to(root).as_posix()
        if name not in added and path.is_file() and path.suffix != PARTIAL:
            with suppress(FileNotFoundError):  # deleted since it was listed
                archive.write(path, name)


def _unpack(source: Path, staged: Path) -> tuple[str, ...]:
    """Unpack a backup into `staged`, and return the names of the folders that it replaces."""
    with source.open("rb") as file:
        is_database = file.read(len(_SQLITE_MARK)) == _SQLITE_MARK
    if is_database:
        shutil.copyfile(source, staged / DATABASE_FILE)
        return ()
    try:
        with zipfile.ZipFile(source) as archive:
            archive.extractall(staged)  # checks each file's CRC, and keeps its path inside
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise Invalid(f"{source} is cut short, damaged or not a backup: {error}.") from error
    return FOLDERS


def _check(source: Path, database: Path) -> None:
    try:
        if schema.stored_version(database) is None:
            raise Invalid("It holds no Kindred database.")
        database.chmod(0o600)
        schema.prepare(database)
        if found := integrity.problems(database):
            raise Invalid(found[0])
    except BlogError as error:
        reason = str(error).replace(str(database), "Its database")
        raise Invalid(f"{source} cannot be restored. {reason}") from error


def _check_stopped(database: Path) -> None:
    if is_in_use(database):
        raise Conflict("The blog is in use. Stop `blog serve` first.")


def _move_aside(folder: Path, names: list[str]) -> Path | None:
    present = [name for name in names if (folder / name).exists()]
    if not present:
        return None
    (folder / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    aside = Path(tempfile.mkdtemp(prefix=f"replaced-{now():%Y-%m-%d}-", dir=folder / BACKUPS))
    for name in present:
        (folder / name).rename(aside / name)
    return aside
