"""Finds the file that a post's address means, among those that came with the import."""

import filecmp
import os
import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath

from blog.exchange.files import files_in
from blog.exchange.report import Report

# WordPress's and Ghost's addresses for a smaller copy of an image.
_RESIZED = re.compile(r"-\d+x\d+(?=\.\w+$)|-scaled(?=\.\w+$)|(?<=/images)/size/\w+(?:/format/\w+)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MONTH = re.compile(rf"/{_YEAR.pattern}/\d\d/")

# A path's parts, from the file's name outwards.
Parts = tuple[str, ...]


class Finder:
    """Looks in `root`, and never outside it. Unless `search`, only where a path leads exactly."""

    def __init__(self, root: Path, *, search: bool) -> None:
        self._root = root.resolve()
        self._search = search
        self._dates: dict[Path, list[str]] = {}  # of the first address that each file was given for

    def beside(self, path: str, post_file: str) -> Path | None:
        folder = PurePosixPath(post_file).parent
        tries = [path.lstrip("/")] if path.startswith("/") else [f"{folder}/{path}", path]
        for relative in tries:
            try:
                file = Path(os.path.realpath(self._root / relative))
                if file.is_relative_to(self._root) and file.is_file():
                    return file
            except (OSError, ValueError):
                continue
        return None

    def anywhere(self, path: str, *, by_name: bool) -> Path | None:
        """The one file whose path ends like `path`: `static/pix/a.jpg` for `/pix/a.jpg`.

        The original stands in for a smaller copy. With `by_name`, so does a loose file.
        """
        original = _RESIZED.sub("", path)
        scaled = re.sub(r"(?=\.\w+$)", "-scaled", original)
        fitting: dict[int, list[Path]] = {}
        for version in dict.fromkeys((path, original, scaled)) if self._search else ():
            fitting = self._fitting(_backwards(version), by_name) | fitting
        best = fitting[max(fitting)] if fitting else []
        # A built site holds second copies of the same files.
        if not best or not all(filecmp.cmp(best[0], other, shallow=False) for other in best[1:]):
            return None
        # One loose photo.jpg cannot be that of two months.
        date = _MONTH.findall(path)
        return best[0] if not date or self._dates.setdefault(best[0], date) == date else None

    def _fitting(self, wanted: Parts, by_name: bool) -> dict[int, list[Path]]:
        """The files whose folders do not contradict `wanted`, by how many parts they share."""
        found = defaultdict(list)
        for parts, file in self._by_name.get(wanted[0] if wanted else "", []):
            shared = sum(takewhile(bool, map(str.__eq__, wanted, parts)))
            if shared == 1 and file.with_name("index.md").exists():
                fits = False  # a bundle's cover.jpg belongs to that bundle's post alone
            elif shared == len(wanted):
                fits = True
            elif shared == len(parts):  # a loose file among folders of years is of no year
                fits = shared > 1 or (by_name and not (_is_dated(wanted) and self._has_years))
            else:  # below a year, it is the same file whatever the uploads' folder is called
                numbered = wanted[shared].isdigit() and parts[shared].isdigit()
                fits = _is_dated(wanted[:shared]) and not numbered
            if fits:
                found[shared].append(file)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[Parts, Path]]]:
        found = defaultdict(list)
        # Given uploads/2019, its files are still that year's.
        dates = tuple(takewhile(str.isdigit, _backwards(self._root.as_posix())))
        for file in files_in(self._root, Report()):
            parts = _backwards(file.relative_to(self._root).as_posix())
            found[parts[0]].append((parts + (dates if _is_dated(dates) else ()), file))
        return found

    @cached_property
    def _has_years(self) -> bool:
        return any(_is_dated(parts) for files in self._by_name.values() for parts, _ in files)


def _is_dated(parts: Parts) -> bool:
    return any(map(_YEAR.fullmatch, parts))


def _backwards(path: str) -> Parts:
    parts = unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")
    return tuple(part for part in reversed(parts) if part not in ("", ".", ".."))
