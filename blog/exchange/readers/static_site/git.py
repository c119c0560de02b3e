"""What git knows of a folder: when each file first appeared, and which files it ignores.

The folder is untrusted, and git's settings can name programs to run. So git is not started and
its settings are not read: dulwich is given the refs and the objects alone.
"""

import os
from contextlib import closing
from datetime import datetime, timedelta, timezone
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, cast

from pathspec import GitIgnoreSpec

from blog.exchange.readers.static_site.tree import Tree

# Files that are moved and edited in one commit are compared in pairs, so only this many.
MAX_RENAMES = 50


class History:
    """The repository that `root` is, or is in."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def added(self, file: PurePosixPath) -> datetime | None:
        """When the file was first committed, under this name or an earlier one."""
        return self._dates.get(str(file))

    def tracks(self, file: PurePosixPath) -> bool:
        return str(file) in self._dates

    @cached_property
    def _dates(self) -> dict[str, datetime | None]:
        places = (self._root, *self._root.parents)
        top = next((place for place in places if (place / ".git" / "HEAD").is_file()), None)
        if top is None:
            return {}
        prefix = "".join(f"{part}/" for part in self._root.relative_to(top).parts)
        try:
            return _additions(top / ".git", os.fsencode(prefix))
        except Exception:  # dulwich has no one error for a damaged repository
            return {}


class Ignored:
    """The rules of each folder's `.gitignore`, and of the repository's own list."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._rules: dict[PurePosixPath, GitIgnoreSpec] = {}
        self._folders: dict[PurePosixPath, bool] = {}

    def __contains__(self, file: PurePosixPath) -> bool:
        return self._holds(file.parent) or self._names(file, "")

    def _holds(self, folder: PurePosixPath) -> bool:
        """No rule can bring a file back from a folder that is ignored."""
        if folder.parts and folder not in self._folders:
            self._folders[folder] = self._holds(folder.parent) or self._names(folder, "/")
        return self._folders.get(folder, False)

    def _names(self, path: PurePosixPath, ending: str) -> bool:
        for folder in path.parents:
            if (rules := self._rules_in(folder)).patterns:
                verdict = rules.check_file(f"{path.relative_to(folder)}{ending}").include
                if verdict is not None:
                    return verdict
        return False

    def _rules_in(self, folder: PurePosixPath) -> GitIgnoreSpec:
        if folder not in self._rules:
            texts = (self._tree.text(folder / name) for name in (".git/info/exclude", ".gitignore"))
            lines = "\n".join(texts).splitlines()
            self._rules[folder] = GitIgnoreSpec.from_lines(filter(_is_pattern, lines))
        return self._rules[folder]


def _is_pattern(line: str) -> bool:
    """Git passes over a line that is no pattern, such as a Windows path's `drafts\\`."""
    try:
        return bool(GitIgnoreSpec.from_lines([line]).patterns)
    except ValueError:
        return False


def _additions(folder: Path, prefix: bytes) -> dict[str, datetime | None]:
    """The date of each committed file under `prefix`. A shallow clone does not know them all."""
    from dulwich.diff_tree import RenameDetector, tree_changes
    from dulwich.object_store import DiskObjectStore, iter_tree_contents
    from dulwich.objects import Commit
    from dulwich.refs import HEADREF, DiskRefsContainer
    from dulwich.walk import Walker

    cut = (folder / "shallow").read_bytes().split() if (folder / "shallow").is_file() else []

    def parents(commit: Commit) -> list[Any]:
        return [] if commit.id in cut else commit.parents

    with closing(DiskObjectStore(folder / "objects")) as store:
        head = DiskRefsContainer(folder)[HEADREF]
        files = iter_tree_contents(store, cast(Commit, store[head]).tree)
        # From a file's name in the commit at hand to its name today, until its first commit.
        names = {file.path: file.path for file in files if file.path.startswith(prefix)}
        dates: dict[bytes, datetime | None] = dict.fromkeys(names)
        renames = RenameDetector(store, max_files=MAX_RENAMES)
        for step in Walker(store, [head], get_parents=parents):
            commit = step.commit
            if not names:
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
    return {os.fsdecode(name.removeprefix(prefix)): date for name, date in dates.items()}
