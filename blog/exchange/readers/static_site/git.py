"""When each of a folder's files was first committed."""

from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath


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
        from blog.exchange.readers.static_site import git_log  # dulwich is slow to import

        try:
            return git_log.additions(top / ".git", prefix)
        except Exception:  # dulwich has no one error for a damaged repository
            return {}
