"""The folders that make up a Hugo site's content."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from blog.exchange.readers.fields import Fields
from blog.exchange.readers.static_site import patterns
from blog.exchange.readers.static_site.tree import TOP, Values, place, within


@dataclass(frozen=True, slots=True)
class Mount:
    """The folder `source`, which appears in the content at `target`."""

    source: PurePosixPath
    target: PurePosixPath = TOP
    language: str = ""
    included: Sequence[str] = ()
    excluded: Sequence[str] = ()

    def admits(self, file: PurePosixPath) -> bool:
        path = file.relative_to(self.source)
        if patterns.matches(self.excluded, path):
            return False
        if not self.included:
            return True
        # Hugo enters only the folders that a pattern names, or that the start of one does.
        starts = [str(start) for glob in self.included for start in (glob, *place(glob).parents)]
        return patterns.matches(self.included, path, folders=False) and all(
            patterns.matches(starts, folder, folders=False) for folder in path.parents[:-1]
        )


def read(settings: Fields, languages: Values) -> list[Mount]:
    """Any mount for content replaces the content folders."""
    stated = map(_stated, settings.table("module").tables("mounts"))
    return list(filter(None, stated)) or _content_folders(settings, languages)


def _stated(mount: Fields) -> Mount | None:
    target = within(place(mount.text("target")), PurePosixPath("content"))
    if not (target and mount.text("source")):
        return None
    languages = mount.names("lang") or mount.table("sites").table("matrix").names("languages")
    files = mount.texts("files")
    return Mount(
        place(mount.text("source")),
        target,
        languages[0].lower() if languages else "",
        mount.texts("includeFiles") + [glob for glob in files if glob[:1] != "!"],
        mount.texts("excludeFiles") + [glob[1:].strip() for glob in files if glob[:1] == "!"],
    )


def _content_folders(settings: Fields, languages: Values) -> list[Mount]:
    """Each language's own folder, the innermost first, and the shared one if any needs it."""
    shared = settings.text("contentDir") or "content"
    own = [
        Mount(place(folder), language=code)
        for code, options in languages.items()
        if (folder := Fields.of(options).text("contentDir")) not in ("", shared)
    ]
    own.sort(key=lambda mount: -len(mount.source.parts))
    return own if own and len(own) == len(languages) else [*own, Mount(place(shared))]
