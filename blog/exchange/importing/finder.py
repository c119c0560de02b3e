"""Finds the file that a post's address means, among those that came with the import."""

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


class Finder:
    """Looks in `root`, and never outside it. Unless `search`, only where a path leads exactly."""

    def __init__(self, root: Path, *, search: bool) -> None:
        self._root = root.resolve()
        self._search = search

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

        With `by_name` the folders need not agree, as long as no other file fits as well.
        """
        for version in dict.fromkeys((path, _RESIZED.sub("", path))) if self._search else ():
            wanted = _backwards(version)
            scored: dict[int, list[Path]] = defaultdict(list)
            for parts, file in self._by_name.get(wanted[0] if wanted else "", []):
                shared = sum(takewhile(bool, map(str.__eq__, wanted, parts)))
                # A bundle's cover.jpg belongs to that bundle's post alone.
                owned = shared == 1 and file.with_name("index.md").exists()
                if not owned and (by_name or shared == len(wanted) or 1 < shared == len(parts)):
                    scored[shared].append(file)
            best = scored[max(scored)] if scored else []
            # A built site holds second copies of the same files.
            if len({file.stat().st_size for file in best}) == 1:
                return best[0]
        return None

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[list[str], Path]]]:
        found = defaultdict(list)
        for file in files_in(self._root, Report()):
            parts = _backwards(file.relative_to(self._root).as_posix())
            found[parts[0]].append((parts, file))
        return found


def _backwards(path: str) -> list[str]:
    parts = unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")
    return [part for part in reversed(parts) if part not in ("", ".", "..")]
