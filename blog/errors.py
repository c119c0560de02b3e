"""The ways a request can be refused. The web app makes each a status; the command, a line."""


class BlogError(Exception):
    """A failure whose message tells the user what happened and what to do next."""


class Invalid(BlogError):
    """The input cannot be accepted as it is. `field` names the part at fault, if there is one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class TooLarge(Invalid):
    """The input is past a stated limit."""


class NotFound(BlogError):
    """There is no such thing, or the caller may not know that there is."""


class Conflict(BlogError):
    """The change clashes with what is stored, such as a slug that is taken."""


class Stale(Conflict):
    """The change was based on a version that has since been replaced."""


class Throttled(BlogError):
    """Too many attempts in too short a time."""


class Unavailable(BlogError):
    """Nothing is wrong with the request, but it cannot be served now."""


class Damaged(Unavailable):
    """The database has lost something that only a backup can bring back."""

    def __init__(self, finding: str) -> None:
        super().__init__(
            f"{finding} With the server stopped, run `blog restore --force FILE` on your newest "
            "backup. Daily ones are in the blog's backups folder."
        )
        self.finding = finding
