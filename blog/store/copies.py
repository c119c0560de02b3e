"""Files, and copies of the database, that are whole or absent, whatever interrupts them."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

BACKUPS = "backups"  # a folder in the blog's own
PARTIAL = ".partial"


def copy_database(source: Path, target: Path) -> None:
    """A consistent copy in one file, even while others write to the source."""
    target.parent.mkdir(mode=0o700, exist_ok=True)
    with (
        replacing(target) as partial,
        closing(sqlite3.connect(source)) as live,
        closing(sqlite3.connect(partial)) as copy,
    ):
        copy.execute("PRAGMA journal_mode = OFF")
        live.backup(copy)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a temporary file that replaces the target once it is wholly on the disk."""
    descriptor, name = tempfile.mkstemp(PARTIAL, ".", target.parent)
    os.close(descriptor)
    partial = Path(name)
    try:
        yield partial
        sync(partial)
        partial.replace(target)
        sync(target.parent)
    finally:
        partial.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, has reached the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
