"""The files that git is told to ignore."""

import re
from pathlib import PurePosixPath

from pathspec import GitIgnoreSpec

from blog.exchange.readers.static_site.tree import Tree

# Each wildcard in a line multiplies the time that a name can take to match.
MAX_WILDCARDS = 4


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
            lines = map(_bounded, "\n".join(texts).splitlines())
            self._rules[folder] = GitIgnoreSpec.from_lines(filter(_is_pattern, lines))
        return self._rules[folder]


def _bounded(line: str) -> str:
    """A line with too many wildcards gives way to a simple one that ignores at least as much."""
    if line.startswith("#") or len(re.findall(r"\*+", line)) <= MAX_WILDCARDS:
        return line
    name = line.rstrip("/ ").rpartition("/")[2]
    return "" if line.startswith("!") else re.sub(r"\*.*\*", "*", name)


def _is_pattern(line: str) -> bool:
    """Git passes over a line that is no pattern, such as a Windows path's `drafts\\`."""
    try:
        return bool(GitIgnoreSpec.from_lines([line]).patterns)
    except ValueError:
        return False
