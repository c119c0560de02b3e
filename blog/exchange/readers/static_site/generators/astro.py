"""Astro builds the Markdown in `src/pages/`, and each collection that a page there renders."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePosixPath

import regex

from blog.exchange.readers.static_site import javascript, patterns, permalinks, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

CONFIGS = [f"astro.config.{ending}" for ending in ("mjs", "js", "ts", "mts", "cjs")]

LIST_PARAMETERS = {"author", "category", "page", "series", "tag", "year"}

_ASKED = re.compile(r"""getCollection\(\s*["'`]([\w-]+)""")
_PARAMETER = r"\[(?:\.\.\.)?(\w+)\]"
_DROPPED = regex.compile(r"[^\p{L}\p{M}\p{N} _/-]")


def find(tree: Tree) -> SiteConfig | None:
    return Astro(tree) if tree.existing(*CONFIGS) else None


@dataclass(frozen=True, slots=True)
class Collection:
    name: str
    folder: PurePosixPath
    globs: list[str]
    """Which of the folder's files it has. One that begins with `!` takes files away."""

    def has(self, path: PurePosixPath) -> bool:
        taken = [glob[1:] for glob in self.globs if glob.startswith("!")]
        is_taken = patterns.matches(taken, path)
        return not is_taken and patterns.matches(self.globs, path, folders=False)


class Astro(SiteConfig):
    name = "Astro"

    def __init__(self, tree: Tree) -> None:
        code = javascript.read(tree, *CONFIGS)
        site, base, source = (
            javascript.constant(code, javascript.setting(code, key)) or ""
            for key in ("site", "base", "srcDir")
        )
        self.url = site.rstrip("/") + f"/{base.strip('/')}".rstrip("/")
        self.content = place(source or "src")
        self.dialect = Dialect(liquid=False, nunjucks=False, obsidian=tree.is_vault)
        self._pages = self.content / "pages"
        self._collections = list(self._read_collections(tree))
        self._routes = dict(
            sorted(self._read_routes(tree), key=lambda found: found[0] in found[1][0])
        )
        if "@astrojs/starlight" in code:
            self._routes["docs"] = ("[slug]", "")

    def is_machinery(self, file: PurePosixPath) -> bool:
        return not self._collection(file) and super().is_machinery(file)

    def locate(self, file: PurePosixPath) -> tuple[PurePosixPath | None, str]:
        collection = self._collection(file)
        path = within(file, collection.folder.parent) if collection else None
        return within(file, self._pages) or path or within(file, self.content), ""

    def withheld(self, page: Page) -> Withheld | None:
        if path := within(page.file, self._pages):
            return visibility.UNDERSCORED if any(part[0] == "_" for part in path.parts) else None
        collection = self._collection(page.file)
        if collection and not collection.has(page.file.relative_to(collection.folder)):
            return visibility.EXCLUDED
        if not collection or collection.name not in self._routes:
            return visibility.doubt("No page in the site's code was found to show it")
        filters = javascript.callbacks(self._routes[collection.name][1], "filter|getCollection")
        if any(
            javascript.tests_unknown_keys(test)
            or re.search(r"\b(?:id|slug)\.(?:startsWith|includes)", test)
            for test in filters
        ):
            return visibility.doubt("The site's code chooses among these posts")
        return None

    def is_page(self, page: Page, date: datetime | None) -> bool:
        inner = within(page.file, self._pages)
        return super().is_page(replace(page, file=inner or page.file), date)

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        collection = self._collection(page.file)
        if not collection:
            return ["/".join((*page.folders, page.name, ""))]
        path = str(page.file.relative_to(collection.folder).with_suffix(""))
        from_path = _DROPPED.sub("", path.lower()).replace(" ", "-").removesuffix("/index")
        slug = page.fields.text("slug") or from_path
        route = self._routes.get(collection.name, (f"{collection.name}/[slug]",))[0]
        dates = {"year": "%Y", "month": "%m", "day": "%d"}

        def part(name: str) -> str | None:
            if name in dates:
                return entry.date.strftime(dates[name]) if entry.date else None
            is_id = route.count("[") == 1 or name in ("slug", "id")
            return slug if is_id else page.fields.text(name)

        return [permalinks.fill(route, part, _PARAMETER) + "/"]

    def _collection(self, file: PurePosixPath) -> Collection | None:
        around = [each for each in self._collections if within(file, each.folder)]
        holding = (each for each in around if each.has(file.relative_to(each.folder)))
        return next(holding, around[0] if around else None)

    def _read_collections(self, tree: Tree) -> Iterator[Collection]:
        """Those with a `glob()` loader, then every other folder in `src/content/`."""
        names = (
            f"{self.content}/content{mark}config.{ending}"
            for mark in "./"
            for ending in ("ts", "js", "mjs", "mts")
        )
        code, loaded = javascript.read(tree, *names), set()
        variables = re.findall(r"""\b(\w+)["']?\s*[:=]\s*defineCollection\s*\(""", code)
        for variable, definition in zip(
            variables, javascript.calls(code, "defineCollection"), strict=False
        ):
            for loader in javascript.calls(definition, "glob"):
                exported = re.search(rf"""(?<![\w-])([\w-]+)["']?\s*:\s*{variable}\s*[,}}]""", code)
                base = javascript.constant(code, javascript.setting(loader, "base") or "''")
                globs = javascript.strings(javascript.setting(loader, "pattern") or "")
                loaded.add(name := exported[1] if exported else variable)
                if base is not None:
                    yield Collection(name, place(base), globs)
        paths = (within(file, self.content / "content") for file in tree.files)
        for name in sorted(
            {path.parts[0] for path in paths if path and len(path.parts) > 1} - loaded
        ):
            yield Collection(name, self.content / "content" / name, ["**/*.{md,mdx}", "!**/_*"])

    def _read_routes(self, tree: Tree) -> Iterator[tuple[str, tuple[str, str]]]:
        """For each collection, the route that makes a page of each entry, and that route's code."""
        for file in tree.files:
            route = within(file, self._pages)
            if not route or route.suffix != ".astro" or re.search(r"(?:^|/)_", str(route)):
                continue
            if LIST_PARAMETERS.issuperset(re.findall(_PARAMETER, str(route))):
                continue
            code = javascript.read(tree, file)
            paths = next(javascript.expressions(code, r"\bgetStaticPaths\b"), "")
            names = set(_ASKED.findall(paths) or _ASKED.findall(code))
            # A module that the route shares with others may ask for theirs too.
            for name in names:
                if len(names) == 1 or name in route.parts or name in ("blog", "post", "posts"):
                    yield name, (str(route.with_suffix("")).removesuffix("/index"), code)
