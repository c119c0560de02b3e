"""An Obsidian vault is private. Obsidian Publish and its like show the notes marked for them."""

from pathlib import PurePosixPath

from blog.exchange.readers.fields import Fields
from blog.exchange.readers.static_site import visibility
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

MARKS = ("publish", "dg-publish", "share", "published")


def find(tree: Tree) -> SiteConfig | None:
    return Obsidian(tree) if tree.is_vault else None


class Obsidian(SiteConfig):
    def __init__(self, tree: Tree) -> None:
        self._publish = Fields(tree.table(".obsidian/publish.json"))
        self._templates = Fields(tree.table(".obsidian/templates.json")).text("folder")

    def is_machinery(self, file: PurePosixPath) -> bool:
        return bool(self._templates and within(file, place(self._templates)))

    def withheld(self, page: Page) -> Withheld | None:
        def is_in(key: str) -> bool:
            return any(within(page.file, place(folder)) for folder in self._publish.names(key))

        if any(map(page.fields.flag, MARKS)):
            return None
        if is_in("excluded"):
            return visibility.EXCLUDED
        return (
            None
            if is_in("included")
            else visibility.doubt("A note in an Obsidian vault, without “publish: true”")
        )

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        return [page.fields.text("permalink"), str(page.file.with_suffix("")).replace(" ", "+")]
