"""Hugo's and Zola's folders: a section has an `_index.md`, and a bundle an `index.md`."""

import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import PurePosixPath

from blog.exchange.readers.dates import date_or_none
from blog.exchange.readers.fields import Fields, json_in, listed
from blog.exchange.readers.static_site import patterns, visibility
from blog.exchange.readers.static_site.tree import Tree, Unreadable, Values, merged
from blog.exchange.readers.static_site.visibility import Withheld

PAGES = (".md", ".markdown", ".mdown", ".html", ".htm", ".adoc", ".org", ".rst")

Locate = Callable[[PurePosixPath], tuple[PurePosixPath | None, str]]
"""A file's path in the content, and its language."""


class Sections:
    def __init__(self, tree: Tree, locate: Locate) -> None:
        self._header = cache(tree.header)
        self._indexes: dict[PurePosixPath, dict[str, PurePosixPath]] = {}
        self._bundles = set()
        for file in tree.files:
            path, language = locate(file) if "index." in file.name else (None, "")
            if path is None or path.suffix not in PAGES:
                continue
            if path.stem.partition(".")[0] == "_index":
                self._indexes.setdefault(path.parent, {})[language] = file
            elif path.stem == "index" and path.parent.parts:
                self._bundles.add(path.parent)
        self.folders = set(self._indexes)

    def lend_translations(self) -> None:
        """Let a translated section stand in for a missing one, if no default language is known."""
        for files in self._indexes.values():
            files.setdefault("", next(reversed(files.values())))

    def in_bundle(self, path: PurePosixPath) -> Withheld | None:
        around = path.parent.parents if path.stem == "index" else path.parents
        if self._bundles.isdisjoint(around):
            return None
        return Withheld("It lies in a bundle, of which only the index is built")

    def withheld(self, path: PurePosixPath, language: str) -> Withheld | None:
        try:
            sections = list(map(Fields, self._above(path, language)))
        except Unreadable as error:
            return visibility.doubt(str(error))
        now = time.time()
        for section in sections:
            start = date_or_none(section.get("publishDate", "date"))
            end = date_or_none(section.get(*visibility.EXPIRY))
            if section.flag("draft"):
                return Withheld("Its section is a draft")
            if (start and start.timestamp() > now) or (end and end.timestamp() < now):
                return visibility.doubt("Its section is expired, or dated in the future")
        return None

    def cascade(self, path: PurePosixPath, language: str, outer: Iterable[object] = ()) -> Values:
        """What Hugo hands down to a page. The nearest section wins, and in it the first rule."""
        lists = [
            *outer,
            *(Fields(section).get("cascade") for section in self._above(path, language)),
        ]
        rules = (json_in(rule, dict) for each in lists for rule in reversed(listed(each)))
        return merged(rule for rule in rules if targets(Fields(rule), path, language))

    def _above(self, path: PurePosixPath, language: str) -> list[Values]:
        """The front matter of the sections that hold a page, the outermost first."""
        indexes = (self._indexes.get(folder, {}) for folder in reversed(path.parents))
        files = (each.get(language) or each.get("") for each in indexes)
        return [self._header(file) for file in files if file]


def targets(rule: Fields, path: PurePosixPath, language: str) -> bool:
    """Whether one of Hugo's rules applies to the page at `path` of the published site."""
    target = rule.table("target")
    languages = target.table("sites").table("matrix").names("languages") or [target.text("lang")]
    lower = PurePosixPath(str(path).lower())
    logical = lower.parent if lower.stem == "index" else lower.with_suffix("")
    tests: list[tuple[list[str], list[str]]] = [
        ([target.text("kind")], ["page"]),
        ([target.text("environment")], ["production"]),
        (languages, [language]),
        ([target.text("path")], [str(lower), str(logical)]),
    ]
    return all(
        not any(globs)
        or any(
            patterns.matches(map(str.lower, globs), PurePosixPath(each), folders=False)
            for each in values
        )
        for globs, values in tests
    )
