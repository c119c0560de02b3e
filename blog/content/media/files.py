"""The media folder: what its files are called, and how they are written and served."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from anyascii import anyascii

from blog.content.media.filetypes import CONTENT_TYPES, of_copies
from blog.content.urls import slugify
from blog.errors import NotFound, Unavailable
from blog.store.copies import replacing
from blog.store.database import Database

MAX_STEM = 60  # enough to recognise a file by
DIGEST_DIGITS = 12  # so a draft's images cannot be guessed, and an address never changes content

STEM_IN_TEXT = re.compile(r"/media/([a-z0-9_-]{1,100})\.")
_PATH = re.compile(r"[a-z0-9_-]{1,100}(?:\.[0-9]{1,4}w)?\.([a-z0-9]+)")
_HEADERS = {
    "Cache-Control": "public, max-age=31536000, immutable",
    "X-Content-Type-Options": "nosniff",
}
_INERT = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; sandbox"


def path_for(name: str, digest: str, extension: str) -> str:
    """A safe file name that ends in the content's digest. Applying it twice changes nothing."""
    mark = "-" + digest[:DIGEST_DIGITS]
    stem = slugify(anyascii(PurePosixPath(name).stem.removesuffix(mark)), fallback="file")
    return f"{stem[:MAX_STEM].rstrip('-_')}{mark}.{extension}"


def is_path(name: str, extension: str) -> bool:
    """Whether `path_for` could have given this name."""
    mark = re.search(rf"-([0-9a-f]{{{DIGEST_DIGITS}}})\.", name)
    return mark is not None and name == path_for(name, mark[1], extension)


def copy_path(path: str, width: int) -> str:
    stem, _, extension = path.rpartition(".")
    return f"{stem}.{width}w.{of_copies(extension)}"


def locate(db: Database, path: str) -> tuple[Path, dict[str, str]]:
    """The file at /media/{path}, and the headers it must be served with."""
    named = _PATH.fullmatch(path)
    if not named or named[1] not in CONTENT_TYPES or not (db.media / path).is_file():
        raise NotFound("There is no such file.")
    headers = _HEADERS | {"Content-Type": CONTENT_TYPES[named[1]]}
    if named[1] == "svg":
        headers["Content-Security-Policy"] = _INERT
    return db.media / path, headers


def write(db: Database, files: Mapping[str, bytes | bytearray]) -> None:
    """Write the files atomically, and wait until they are on the disk."""
    try:
        for path, data in files.items():
            with replacing(db.media / path) as partial:
                partial.write_bytes(data)
    except OSError as error:
        raise Unavailable(f"The file could not be saved: {error.strerror}.") from error


def remove(db: Database, paths: list[str]) -> None:
    for path in paths:
        (db.media / path).unlink(missing_ok=True)
