"""The files of a folder or a zip archive. Nothing outside it is read or written."""

import os
import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from blog.errors import Invalid, TooLarge
from blog.exchange.decoding import guess
from blog.exchange.report import Report

MAX_ARCHIVE_FILES = 100_000
MAX_ARCHIVE_BYTES = 8 << 30
# Text packs about 5 to 1 and the most repetitive export 50 to 1; only a bomb gets near 1,000.
MAX_EXPANSION = 200
ALWAYS_ALLOWED_BYTES = 64 << 20

IGNORED = ("node_modules", "__MACOSX", "__pycache__")
DRAFT_FOLDERS = {"draft", "drafts"}
_LITTER = re.compile(r"__MACOSX|\.DS_Store|\._.*|\.localized|\.directory|Thumbs\.db|desktop\.ini")
# macOS writes names in UTF-8 without saying so, and Windows in its language's DOS code page.
CODE_PAGES = ("utf-8", "cp850", "cp852", "cp866", "cp932", "gb18030", "cp949", "big5hkscs")
_UTF8_NAME = 0x800


def files_in(root: Path, report: Report) -> Iterator[Path]:
    """Every file in a steady order, but for hidden ones and links that lead out of `root`."""
    real_root = root.resolve()
    for folder, folders, names in os.walk(root, onerror=lambda error: _unreadable(error, report)):
        folders[:] = sorted(filter(_is_seen, folders))
        for name in sorted(names) + folders:
            path = Path(folder, name)
            if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(real_root):
                report.skipped("Links that lead out of the folder", str(path.relative_to(root)))
            elif name[0] != "." and path.is_file():
                yield path


def is_zip(path: Path) -> bool:
    if path.is_dir():
        return False
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def unpack(archive: Path, folder: Path, report: Report) -> Path:
    """Unpack into `folder`, and return the folder that the archive's files have in common."""
    folder.mkdir(parents=True)
    try:
        with zipfile.ZipFile(archive, metadata_encoding=_code_page(archive)) as opened:
            members = [member for member in opened.infolist() if not member.is_dir()]
            _check_size(archive, members, folder)
            for member in members:
                _extract(opened, member, folder, report)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise Invalid(f"{archive.name}: The zip is damaged or cut short ({error}).") from None
    return _unwrapped(folder)


def _unwrapped(folder: Path) -> Path:
    """Go down through the folders that hold one folder and nothing else.

    A hidden file counts, as it may be the settings that say what was public. So does the name of a
    folder of drafts.
    """
    while folder.name.lower().lstrip("_") not in DRAFT_FOLDERS:
        inside = [path for path in folder.iterdir() if not _LITTER.fullmatch(path.name)]
        if len(inside) != 1 or not inside[0].is_dir() or not _is_seen(inside[0].name):
            break
        folder = inside[0]
    return folder


def _is_seen(name: str) -> bool:
    return name[0] != "." and name not in IGNORED


def _check_size(archive: Path, members: list[zipfile.ZipInfo], folder: Path) -> None:
    """Refuse an archive that claims too large a size. `zipfile` reads no more than claimed."""
    if len(members) > MAX_ARCHIVE_FILES:
        raise TooLarge(f"{archive.name}: A zip may hold {MAX_ARCHIVE_FILES:,} files at most.")
    size = sum(member.file_size for member in members)
    if size > min(
        MAX_ARCHIVE_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * archive.stat().st_size)
    ):
        raise TooLarge(
            f"{archive.name} unpacks to {size >> 20:,} MiB. The limit is "
            f"{MAX_ARCHIVE_BYTES >> 30} GiB, and {MAX_EXPANSION} times the zip's own size. "
            "Unpack it and import the folder."
        )
    if size > shutil.disk_usage(folder).free:
        raise TooLarge(
            f"{archive.name} unpacks to {size >> 20:,} MiB, more than the disk has free."
        )
    if any(member.flag_bits & 1 for member in members):
        raise Invalid(f"{archive.name} has a password. Unpack it and import the folder.")


def _extract(
    opened: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path, report: Report
) -> None:
    name = PurePosixPath(member.filename.replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts or not name.parts or ":" in name.parts[0][:2]:
        report.skipped("Files whose path leads out of the zip", member.filename)
        return
    path = folder / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        target = path.open("xb")  # a plain file, even if the archive calls it a link
    except OSError as error:
        report.bad_file(member.filename, str(error.strerror))
        return
    with target, opened.open(member) as packed:
        shutil.copyfileobj(packed, target)
    saved = time.mktime((*member.date_time, 0, 0, -1))
    os.utime(path, (saved, saved))


def _code_page(archive: Path) -> str:
    """The encoding of the names that are not marked as UTF-8, guessed from all of them."""
    with zipfile.ZipFile(archive) as opened:
        names = [each.filename for each in opened.infolist() if not each.flag_bits & _UTF8_NAME]
    parts = {part for name in names for part in name.split("/") if not part.isascii()}
    raw = "\n".join(sorted(parts)).encode("cp437")
    return guess(raw, include_encodings=CODE_PAGES, no_match_encoding=CODE_PAGES[1])


def _unreadable(error: OSError, report: Report) -> None:
    report.bad_file(str(error.filename), str(error.strerror))
