"""Tells which generator built a folder, by the files that configure it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from blog.exchange.readers.formats import DOCUMENTS
from blog.exchange.readers.static_site import visibility
from blog.exchange.readers.static_site.generators import (
    astro,
    docusaurus,
    eleventy,
    hexo,
    hugo,
    jekyll,
    obsidian,
    pelican,
    scripted,
    zola,
)
from blog.exchange.readers.static_site.generators.plain import Plain
from blog.exchange.readers.static_site.site_config import MACHINERY, Page, SiteConfig
from blog.exchange.readers.static_site.tree import TOP, Tree, Unreadable
from blog.exchange.readers.static_site.visibility import Withheld

# Those whose files are least mistakable come first: four of them may have a `config.yml`.
GENERATORS = (astro, eleventy, pelican, zola, hexo, hugo, docusaurus, scripted, jekyll, obsidian)
# A repository may keep its site in `docs/` or `apps/blog/`.
MAX_DEPTH = 2


class _Unknown(Plain):
    """A site whose settings cannot be read."""

    def __init__(self, tree: Tree, reason: str) -> None:
        super().__init__(tree)
        self.name, self._reason = "unknown", reason

    is_machinery = SiteConfig.is_machinery

    def withheld(self, page: Page) -> Withheld:
        return visibility.doubt(self._reason)


class _Beside(SiteConfig):
    """The rest of a repository that has its site in a folder."""

    def locate(self, file: PurePosixPath) -> tuple[None, str]:
        return None, ""


def sites(tree: Tree) -> Iterator[tuple[PurePosixPath, list[PurePosixPath], SiteConfig]]:
    """Each site's folder, its files from there, and its rules."""
    if config := _config(tree):
        yield TOP, tree.files, config
        return
    folders: dict[PurePosixPath, list[PurePosixPath]] = defaultdict(list)
    for file in tree.files:
        for depth in range(1, min(len(file.parts), MAX_DEPTH + 1)):
            folders[PurePosixPath(*file.parts[:depth])].append(PurePosixPath(*file.parts[depth:]))
    found: set[PurePosixPath] = set()
    for folder, files in folders.items():
        documents = (file for file in files if file.suffix in DOCUMENTS)
        has_writing = any(str(file).lower() not in ("index.md", "readme.md") for file in documents)
        if not has_writing or folder.parent in found or not MACHINERY.isdisjoint(folder.parts):
            continue
        if config := _config(Tree(tree.root / folder, files, tree.source)):
            found.add(folder)
            yield folder, files, config
    rest = [file for file in tree.files if not found or found.isdisjoint(file.parents)]
    yield TOP, rest, _Beside() if found else Plain(tree)


def _config(tree: Tree) -> SiteConfig | None:
    try:
        return next(filter(None, (generator.find(tree) for generator in GENERATORS)), None)
    except Unreadable as error:
        return _Unknown(tree, str(error))
