"""A folder without settings is a folder of posts.

It may be the content of any generator's site, so what its own files say of their folders holds,
and a post is given each generator's default address.
"""

import re
from functools import cache
from pathlib import PurePosixPath

from blog.exchange.readers.fields import Fields
from blog.exchange.readers.formats import DOCUMENTS
from blog.exchange.readers.static_site import permalinks, visibility
from blog.exchange.readers.static_site.generators import (
    eleventy_addresses,
    eleventy_data,
    jekyll,
    jekyll_addresses,
    pelican,
)
from blog.exchange.readers.static_site.generators.hugo_addresses import urlize
from blog.exchange.readers.static_site.generators.jekyll_addresses import POST_NAME
from blog.exchange.readers.static_site.generators.sections import Sections
from blog.exchange.readers.static_site.site_config import MACHINERY, Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, Values, merged
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

PRIVATE_FOLDERS = {"private", "secret", "secrets", "unpublished", "trash"}
JEKYLL_FOLDERS = {"_posts", "_pages", "_drafts"}

_HELD_BACK = re.compile(r"^_|^DRAFT\b|(?i:^draft_|\.(?:draft|private)$|[(\[]draft[)\]])")
_TRANSLATION = re.compile(r"(_?index)\.([a-z]{2}(?:-[a-z]{2,4})?)")


class Plain(SiteConfig):
    bundle_names = ("index", "readme")

    def __init__(self, tree: Tree) -> None:
        self.has_spaced_lists = tree.root.name == "_posts"
        # Hexo's folder has the same name, and its files need no date in theirs.
        names = [file.name for file in tree.files if file.suffix in DOCUMENTS]
        dated = sum(bool(POST_NAME.match(name)) for name in names)
        self._is_jekylls = self.has_spaced_lists and dated >= len(names) / 2 > 0
        self._sections = Sections(tree, self.locate)
        self._sections.lend_translations()
        self._data = cache(lambda stem: eleventy_data.beside(tree, stem) if tree.files else {})

    def is_machinery(self, file: PurePosixPath) -> bool:
        return any(name[0] == "_" and name in MACHINERY for name in file.parent.parts)

    def locate(self, file: PurePosixPath) -> tuple[PurePosixPath, str]:
        path = PurePosixPath(*file.parts[file.parts[0] in ("content", "src") :])
        found = _TRANSLATION.fullmatch(path.stem)
        return (path.with_stem(found[1]), found[2]) if found else (path, "")

    def values(self, file: PurePosixPath, header: Values) -> Values:
        data = merged(self._data(folder / folder.name) for folder in reversed(file.parents[:-1]))
        data.pop("tags", None)
        return merged([self._sections.cascade(*self.locate(file)), data, header])

    def withheld(self, page: Page) -> Withheld | None:
        for name in map(str.lower, page.file.parent.parts):
            if name in PRIVATE_FOLDERS or (name[0] == "_" and name not in JEKYLL_FOLDERS):
                return visibility.doubt(f"In a folder called {name}")
        if self._is_jekylls and not POST_NAME.match(page.file.name):
            return visibility.doubt(jekyll.UNDATED)
        if _HELD_BACK.search(page.file.stem):
            return visibility.doubt("Its name marks it as a draft")
        return self._sections.withheld(page.path, page.language)

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        fields, language = page.fields, page.language
        is_switch = fields.flag("permalink") is not None
        permalink = "" if is_switch else eleventy_addresses.permalink(page, entry)
        if own := permalink or fields.text("url", "path", "save_as"):
            return [jekyll_addresses.address(own, page, entry.date, entry.categories) or own]
        folder = "/".join((language, *(name for name in page.folders if name[0] != "_")))
        names = dict.fromkeys((entry.slug or page.name, page.name))
        paths = [f"{spell(f'{folder}/{name}')}/" for name in names for spell in (urlize, str)]
        slug = fields.text("slug") or pelican.slugify(entry.title, Fields({}))
        paths += [f"{folder}/{page.name}.html", f"{entry.slug}.html", f"{slug}.html"]
        paths += [f"{slug}-{entry.lang}.html"] if entry.lang else []
        if entry.kind == "page":
            return [*paths, f"pages/{slug}.html"]
        categories = page.categories(by_spaces=True)
        dated = [
            jekyll_addresses.address(style, page, date, categories)
            for date in permalinks.clocks(entry.date)
            for style in ("date", "pretty", "/:year/:month/:day/:title/")
        ]
        return dated + paths if self.has_spaced_lists else paths + dated
