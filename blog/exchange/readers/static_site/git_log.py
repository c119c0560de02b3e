"""Walks a repository's commits.

The folder is untrusted, and git's settings can name programs to run. So git is not started and
its settings are not read: dulwich is given the refs and the objects alone.
"""

import os
import time
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, cast

from dulwich.diff_tree import RenameDetector, tree_changes
from dulwich.object_store import DiskObjectStore, iter_tree_contents
from dulwich.objects import Commit, Tree
from dulwich.refs import HEADREF, DiskRefsContainer
from dulwich.walk import Walker

from blog.errors import TooLarge

# Files that are moved and edited in one commit are compared in pairs, so only this many.
MAX_RENAMES = 50
# Ten folders that each list the next ten times make a commit of ten billion files.
MAX_LISTING_BYTES = 8 << 20
# After this much CPU time, the files whose first commit is not yet found go without its date.
MAX_SECONDS = 60


class _Store(DiskObjectStore):
    """It borrows from no other repository, and lists only so many files for one commit."""

    listed = 0

    @property
    def alternates(self) -> list[Any]:
        return []

    def get_raw(self, name: Any) -> tuple[int, bytes]:
        kind, content = super().get_raw(name)
        self.listed += len(content) if kind == Tree.type_num else 0
        if self.listed > MAX_LISTING_BYTES:
            raise TooLarge("A commit has too many files.")
        return kind, content


def additions(folder: Path, prefix: str) -> dict[str, datetime | None]:
    """The date of each committed file under `prefix`. A shallow clone does not know them all."""
    if not _has_only_files(folder):
        return {}
    start, deadline = os.fsencode(prefix), time.thread_time() + MAX_SECONDS
    cut = (folder / "shallow").read_bytes().split() if (folder / "shallow").is_file() else []

    def parents(commit: Commit) -> list[Any]:
        return [] if commit.id in cut else commit.parents

    with closing(_Store(folder / "objects")) as store:
        head = DiskRefsContainer(folder)[HEADREF]
        files = iter_tree_contents(store, cast(Commit, store[head]).tree)
        # From a file's name in the commit at hand to its name today, until its first commit.
        names = {file.path: file.path for file in files if file.path.startswith(start)}
        dates: dict[bytes, datetime | None] = dict.fromkeys(names)
        renames = RenameDetector(store, max_files=MAX_RENAMES)
        for step in Walker(store, [head], get_parents=parents):
            commit, store.listed = step.commit, 0
            if not names or time.thread_time() > deadline:
                break
            if len(commit.parents) > 1 or commit.id in cut:
                continue
            before = cast(Commit, store[commit.parents[0]]).tree if commit.parents else None
            zone = timezone(timedelta(seconds=commit.author_timezone))
            for change in tree_changes(store, before, commit.tree, rename_detector=renames):
                if change.new and (today := names.get(change.new.path)):
                    if change.type == "rename" and change.old:
                        names[change.old.path] = names.pop(change.new.path)
                    elif change.type in ("add", "copy"):
                        del names[change.new.path]
                        dates[today] = datetime.fromtimestamp(commit.author_time, zone)
    return {os.fsdecode(name.removeprefix(start)): date for name, date in dates.items()}


def _has_only_files(folder: Path) -> bool:
    """A link may lead anywhere, and reading a pipe never ends."""
    named = (folder / name for name in ("", "HEAD", "packed-refs", "shallow", "refs", "objects"))
    paths = (*named, *folder.glob("refs/**/*"), *folder.glob("objects/**/*"))
    return not any(path.is_symlink() or path.is_fifo() for path in paths)
