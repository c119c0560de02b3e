"""Generators such as Gatsby and Next.js, where the site's own code finds the posts.

A file counts as public if it is dated, lies in a folder that is named for posts, and the code
names that folder. So does one that the framework routes by its path. The rest are in doubt.
"""

import re
from pathlib import PurePosixPath

from blog.exchange.readers.static_site import javascript, patterns, visibility
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

# Each one's file of settings.
FRAMEWORKS = {
    "Gatsby": r"gatsby-config\.\w+",
    "Next.js": r"(?:next|contentlayer)\.config\.\w+",
    "Nuxt": r"nuxt\.config\.\w+",
    "SvelteKit": r"svelte\.config\.\w+",
    "Gridsome": r"gridsome\.config\.\w+",
    "Quartz": r"quartz\.config\.\w+",
    "Lume": r"_config\.[jt]s",
    "MkDocs": r"mkdocs\.ya?ml",
    "Quarto": r"_quarto\.ya?ml",
    "Hakyll": r"site\.hs",
}
PACKAGES = re.compile(r'"(gatsby|next|nuxt|astro|vitepress|vuepress|metalsmith)"\s*:')
POST_FOLDERS = {"blog", "blogs", "post", "posts", "_posts", "articles"}
# More code than this is a bundle, and no author's.
MAX_CODE_BYTES = 200_000


def find(tree: Tree) -> SiteConfig | None:
    top = [file.name for file in tree.files if len(file.parts) == 1]
    for name, config in FRAMEWORKS.items():
        if any(re.fullmatch(config, file) for file in top):
            return Scripted(tree, name)
    found = PACKAGES.search(tree.text("package.json"))
    return Scripted(tree, found[1].title()) if found and not tree.existing("_config.yml") else None


class Scripted(SiteConfig):
    bundle_names = ("index", "readme", "page", "+page")

    def __init__(self, tree: Tree, name: str) -> None:
        self.name = name
        scripts = [
            file
            for file in tree.files
            if file.suffix in javascript.SUFFIXES
            and not self.is_machinery(file)
            and (tree.root / file).stat().st_size < MAX_CODE_BYTES
        ]
        self._code = code = javascript.read(tree, *scripts)
        self.url = javascript.constant(code, javascript.setting(code, "siteUrl")) or ""
        lists = javascript.expressions(
            code, r"\b(?:ignores?|exclude|contentDirExclude)\s*:\s*(?=\[)"
        )
        self._ignored = [f"**/{place(glob)}" for each in lists for glob in javascript.strings(each)]
        self._named, self._post_folders = set(_folders(code)), POST_FOLDERS
        filters = (
            *javascript.callbacks(code, "filter"),
            *javascript.expressions(code, r"\bfilter\s*:"),
        )
        self._chooses = any(map(javascript.tests_unknown_keys, filters))
        self._tested = set(filter(javascript.is_unknown, re.findall(r"\.(\w+)", " ".join(filters))))
        tree.source.report.changed(
            "The site's settings are code, so only the dated posts that it names count as public",
            name,
        )

    def withheld(self, page: Page) -> Withheld | None:
        if patterns.matches(self._ignored, page.file):
            return visibility.EXCLUDED
        if any(part[0] == "_" and part not in POST_FOLDERS for part in page.file.parts):
            return visibility.doubt("Its name or its folder's begins with _")
        is_dated = page.fields.get(*visibility.DATE_KEYS) or re.search(
            r"\d{4}[/-]\d\d[/-]\d\d", str(page.file)
        )
        is_chosen = self._chooses or not self._tested.isdisjoint(page.header)
        is_post = is_dated and self._below_posts(page) is not None and not is_chosen
        if is_post or self._routed(page):
            return None
        return visibility.doubt(f"The site's {self.name} code decides whether it is built")

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        """The addresses that each framework's starter gives. The old sitemap can correct them."""
        if routed := self._routed(page):
            return [routed]
        own, slug = page.fields.text("path", "permalink"), page.fields.text("slug")
        below = self._below_posts(page)
        if below is None:
            path = "/".join((*page.folders, slug or page.name))
            return [own, re.sub("^(?:src/)?content/", "", path)]
        path = slug or "/".join((*below, page.name))
        likeliest = "" if self.name == "Gatsby" else page.folders[-1 - len(below)].lstrip("_")
        return [own, *(f"{start}/{path}/" for start in (likeliest, "blog", "posts", ""))]

    def _below_posts(self, page: Page) -> tuple[str, ...] | None:
        """The folders between the page and a folder of posts that the code names."""
        for depth, name in enumerate(page.folders, 1):
            folder = PurePosixPath(*page.folders[:depth])
            is_named = any(within(folder, each) for each in self._named)
            if is_named and name in self._post_folders:
                return page.folders[depth:]
        return None

    def _routed(self, page: Page) -> str:
        """The address of a file that is a page by where it lies."""
        path = "/".join((*page.folders, page.name))
        is_route = (
            page.file.stem in ("page", "+page") or page.file.suffix == ".mdx" or self.dialect.mdx
        )
        found = re.fullmatch(r"(?:src/)?(?:pages|app|routes)/(.+)", path) if is_route else None
        return re.sub(r"\([^/]*\)/", "", found[1]) if found else ""


def _folders(code: str) -> list[PurePosixPath]:
    """The folders that the code reads files from."""
    reads = [
        *javascript.calls(code, r"join|resolve|readdir\w*|glob\w*|queryContent"),
        *javascript.expressions(
            code, r"\b(?:path|contentDirPath|source)\s*:\s*(?=[`\"']|__dirname)"
        ),
        *javascript.expressions(
            code, r"\b\w*(?:[dD]ir|DIR|[pP]ath|PATH)\w*\s*=\s*(?=[`\"'][^\n]*;)"
        ),
    ]
    paths = (
        re.sub(r"\$\{.*?\}|\.\./|\*.*", "", "/".join(javascript.strings(each)))
        for each in reads
        if not re.fullmatch(r"""["']/[^*]*""", each)
    )
    return [folder for folder in map(place, paths) if folder.parts]
