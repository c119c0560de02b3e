"""Docusaurus builds the blog's folder under the blog's address, and reads Markdown as MDX."""

from blog.exchange.readers.static_site import javascript
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.dating import DATED_NAME
from blog.exchange.readers.static_site.generators.scripted import Scripted
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, place
from blog.exchange.record import Entry

CONFIGS = [f"docusaurus.config.{ending}" for ending in ("js", "ts", "mjs", "cjs", "mts", "cts")]


def find(tree: Tree) -> SiteConfig | None:
    return Docusaurus(tree) if tree.existing(*CONFIGS) else None


class Docusaurus(Scripted):
    dialect = Dialect(mdx=True)

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree, "Docusaurus")
        blog = javascript.setting(self._code, "blog") or ""
        folder, self._route = (
            javascript.constant(self._code, javascript.setting(blog, key)) or "blog"
            for key in ("path", "routeBasePath")
        )
        self._named = set() if blog == "false" else {place(folder)}
        self._post_folders = {place(folder).name}

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        if (below := self._below_posts(page)) is None:
            return super().addresses(page, entry)
        dated = DATED_NAME.fullmatch(page.name)
        parts = (*dated.groups()[:3], *below, dated[4] or "") if dated else (*below, page.name)
        return [f"{self._route}/{page.fields.text('slug') or '/'.join(parts)}"]
