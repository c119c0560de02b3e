"""Jekyll builds dated files in `_posts/`, collections with `output`, and pages with a header."""

import re
from datetime import datetime
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from blog.exchange.readers.fields import Fields, json_in
from blog.exchange.readers.static_site import patterns, permalinks, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.generators.jekyll_addresses import POST_NAME, STYLES, address
from blog.exchange.readers.static_site.site_config import MACHINERY, Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, Values, merged, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

# The variables that Jekyll gives a site or a page.
BUILT_IN = {
    "categories", "collection", "collections", "content", "data", "date", "dir", "documents",
    "excerpt", "github", "id", "name", "next", "pages", "path", "posts", "previous",
    "related_posts", "slug", "static_files", "tags", "time", "title", "url",
}  # fmt: skip
UNDATED = "Jekyll builds no post without a date in its file's name"

_BUILDS_BARE_PAGES = re.compile(r"^[^#\n]*(?:github-pages|optional-front-matter)", re.MULTILINE)


def find(tree: Tree) -> SiteConfig | None:
    names = tree.existing("_config.yml", "_config.yaml", "_config.toml")[:1]
    posts = (file for file in tree.files if file.parts[0] == "_posts")
    if names or any(POST_NAME.match(file.name) for file in posts):
        return Jekyll(tree, tree.table(names[0]) if names else {"include": ["_pages"]})
    return None


class Jekyll(SiteConfig):
    name = "Jekyll"
    has_spaced_lists = True

    def __init__(self, tree: Tree, values: Values) -> None:
        self.settings = settings = Fields(values)
        self.url = settings.text("url").rstrip("/") + settings.text("baseurl")
        self.content = place(settings.text("source"))
        self._collections_dir = place(settings.text("collections_dir"))
        self._obsidian = tree.is_vault
        given = settings.get("collections")
        self._collections = (
            given if isinstance(given, dict) else dict.fromkeys(settings.names("collections"))
        )
        plugins = tree.text("Gemfile") + str(settings.get("plugins", "gems"))
        self._needs_header = not _BUILDS_BARE_PAGES.search(plugins)
        paths = filter(None, (within(file, self.content) for file in tree.files))
        dated = (path for path in paths if POST_NAME.match(path.name))
        posts = sorted(path.name for path in dated if self._collection(path)[0] == "posts")
        limit = settings.text("limit_posts")
        self._too_old = set(posts[: -int(limit)] if limit.isdecimal() else ())

    def is_machinery(self, file: PurePosixPath) -> bool:
        path = within(file, self.content) or file
        own = [self.settings.text(key) for key in ("destination", "layouts_dir", "includes_dir")]
        if any(within(each, place(folder)) for folder in own if folder for each in (path, file)):
            return True
        if len(path.parts) == 1 or path.parts[0] not in MACHINERY or "_posts" in path.parts[1:2]:
            return False
        # Jekyll has no use for a name such as `resources`, so an author may keep pages there.
        is_plain_folder = path.parts[0][0] != "_" and path.parts[0] != "vendor"
        return not (is_plain_folder and path.suffix == ".md" and not path.stem.isupper())

    def values(self, file: PurePosixPath, header: Values) -> Values:
        """Of the rules in `defaults`, a longer path wins, then one with a type, then the later."""
        path = within(file, self.content) or file
        kind, names = self._collection(path)[0], [path, within(path, self._collections_dir) or path]
        rules = []
        for rule in self.settings.tables("defaults"):
            scope = rule.table("scope")
            where, type = scope.text("path").lstrip("/"), scope.text("type")
            is_here = any(patterns.matches([f"{where}**"], name) for name in names)
            if is_here and kind in (type or kind, f"{type}s"):
                rules.append(((len(where), bool(type)), json_in(rule.get("values"), dict)))
        return merged([*(values for _, values in sorted(rules, key=lambda rule: rule[0])), header])

    def withheld(self, page: Page) -> Withheld | None:
        path = page.path
        kind, folder = self._collection(path)
        if kind == "drafts":
            return visibility.IN_DRAFTS
        if reason := self._filtered(path, folder):
            return reason
        if page.file.suffix[1:].lower() not in (*self._extensions, "html", "htm"):
            return Withheld(f"Jekyll does not read {page.file.suffix} files")
        if page.header.get("published", True) in (None, ""):  # nil, which is false to Jekyll
            return Withheld("")
        if page.fields.has("redirect_to"):
            return Withheld("Its page only sent readers to another address")
        if kind == "posts":
            if not POST_NAME.match(path.name):
                return Withheld(UNDATED)
            return visibility.EXCLUDED if path.name in self._too_old else None
        if kind != "pages" and not self._options(kind).flag("output"):
            return Withheld("Its collection has no pages of its own")
        needs_header = path.suffix != ".html" and (self._needs_header or kind != "pages")
        if needs_header and not page.has_header:
            return visibility.doubt("Without front matter, only GitHub Pages makes a page of it")
        return None

    def dialect_of(self, page: Page) -> Dialect:
        runs = page.fields.flag("render_with_liquid") is not False
        return Dialect(liquid=runs, nunjucks=False, runs_in_code=True, obsidian=self._obsidian)

    def variable(self, page: Page, name: str) -> Any:
        """What neither the settings nor the front matter set is nil, unless Jekyll sets it."""
        found = re.fullmatch(r"(?:site|page)\.([\w-]+)", name)
        is_given = found and found[1] not in BUILT_IN and found[1] not in self._collections
        value = super().variable(page, name) if "." in name else None
        return False if value is None and is_given else value

    def is_page(self, page: Page, date: datetime | None) -> bool:
        kind = self._collection(page.path)[0]
        return kind not in ("posts", "drafts") and (date is None or super().is_page(page, date))

    def topics(self, page: Page) -> list[str]:
        return self._above_posts(page) or super().topics(page)

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        kind, folder = self._collection(page.path)
        if not page.has_header and kind != "posts" and page.path.suffix == ".html":
            return [str(page.path)]  # it is copied as it is
        inner = page.path.relative_to(folder).with_suffix("") if folder else page.path.parent
        pattern = page.fields.text("permalink") or self._pattern(page, kind)
        fill = partial(address, pattern, page, path="/".join(inner.parts), collection=kind)
        categories = self._above_posts(page) + page.categories(by_spaces=True)
        paths = [
            fill(date, categories)
            for date in permalinks.clocks(entry.date, self.settings.text("timezone"))
        ]
        # A permalink without an ending is written as a file, and servers answer at both.
        paths += [f"{each}.html" for each in paths if each and not each.endswith(("/", ".html"))]
        return paths + [each.removesuffix(".html") for each in paths]

    def feed_id(self, url: str, date: datetime) -> str:
        return url.removesuffix(".html").rstrip("/")

    @property
    def _extensions(self) -> list[str]:
        return self.settings.names("markdown_ext") or ["markdown", "mkdown", "mkdn", "mkd", "md"]

    def _pattern(self, page: Page, kind: str) -> str:
        style = self.settings.text("permalink") or "date"
        ending = "/" if STYLES.get(style, style).endswith("/") else ":output_ext"
        if kind == "pages":
            return "/:path/" if page.path.stem == "index" else f"/:path/:basename{ending}"
        default = style if kind in ("posts", "drafts") else f"/:collection/:path{ending}"
        return self._options(kind).text("permalink") or default

    def _options(self, collection: str) -> Fields:
        return Fields.of(self._collections.get(collection))

    def _collection(self, path: PurePosixPath) -> tuple[str, PurePosixPath | None]:
        """The file's collection and that collection's folder. A page has none."""
        inner = within(path, self._collections_dir)
        for depth, name in enumerate(inner.parent.parts if inner else ()):
            is_declared = not depth and name[0] == "_" and name[1:] in self._collections
            if is_declared or name in ("_posts", "_drafts"):
                return name[1:], PurePosixPath(
                    *path.parts[: len(self._collections_dir.parts) + depth + 1]
                )
        return "pages", None

    def _above_posts(self, page: Page) -> list[str]:
        kind, folder = self._collection(page.path)
        if not folder or kind != "posts":
            return []
        return list(folder.parent.parts[len(self._collections_dir.parts) :])

    def _filtered(self, path: PurePosixPath, collection: PurePosixPath | None) -> Withheld | None:
        def named(key: str, *paths: object) -> bool:
            globs = (glob.removeprefix("./").lstrip("/") for glob in self.settings.texts(key))
            return any(
                fnmatchcase(str(each), glob) or f"{each}/".startswith(glob)
                for glob in globs
                if glob
                for each in paths
            )

        if str(path) in self.settings.names("include"):
            return None
        for step in (path, *path.parents[:-1]):
            is_included = named("include", step, step.name)
            if named("exclude", step) and not is_included:
                return visibility.EXCLUDED
            if step.name[0] in "_#~" and step != collection and not is_included:
                return visibility.UNDERSCORED
        return None
