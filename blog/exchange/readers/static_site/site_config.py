"""The questions that each generator's module answers, with the answers that most of them share."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from blog.exchange.readers.fields import Fields
from blog.exchange.readers.static_site import visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.tree import TOP, Values, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

# What generators build, and what they build it with.
MACHINERY = {
    "_includes", "_layouts", "_site", "_data", "_sass", "_plugins", "archetypes", "assets", "build",
    "dist", "layouts", "out", "output", "public", "resources", "scaffolds", "static", "templates",
    "theme", "themes", "vendor", "venv", "pelican-plugins", "pelican-themes",
}  # fmt: skip
# Folders that say what their files are, and not what they are about.
STRUCTURE = {
    "articles", "blog", "content", "data", "docs", "drafts", "entries", "notes", "pages", "post",
    "posts", "published", "site", "source", "src", "writing",
}  # fmt: skip
PLURALS = {"tag": "tags", "category": "categories"}
PAGE_NAMES = {"about", "about-me", "colophon", "contact", "imprint", "now", "privacy", "uses"}


@dataclass(slots=True)
class Page:
    """A file that has been read. `file` is relative to the site's folder."""

    file: PurePosixPath
    header: Values
    """Its own front matter."""
    has_header: bool
    fields: Fields
    """Its front matter, over what the site's defaults give it."""
    path: PurePosixPath = TOP
    """Its path in the site's content, without the language."""
    language: str = ""
    """The one that its name or its place gives it."""
    name: str = ""
    """The file's name, or its bundle's."""
    folders: tuple[str, ...] = ()
    """Those between the content folder and `name`."""

    def categories(self, *, by_spaces: bool) -> list[str]:
        one = self.fields.text("category")
        first = [one] if one else self.fields.names("category")
        return first + self.fields.names("categories", spaces_separate=by_spaces)


class SiteConfig:
    """A site's rules. By itself it describes files that belong to no site."""

    name = ""
    content = TOP
    dialect = Dialect()
    settings = Fields({})
    url = ""
    archive = ""
    """The folder that held a list for each year and month."""
    bundle_names: Container[str] = ("index",)
    """A file with such a name stands for its folder."""
    has_spaced_lists = False
    """`tags: web design` is two tags."""

    def is_machinery(self, file: PurePosixPath) -> bool:
        """Whether the file is a template, a built page or the like, and so nobody's writing."""
        if self.content.parts and within(file, self.content):
            return False
        return len(file.parts) > 1 and file.parts[0].lower() in MACHINERY

    def locate(self, file: PurePosixPath) -> tuple[PurePosixPath | None, str]:
        """The file's path in the site's content, if it has one, and the language that implies."""
        return within(file, self.content), ""

    def values(self, file: PurePosixPath, header: Values) -> Values:
        """The front matter with the site's defaults applied."""
        return header

    def withheld(self, page: Page) -> Withheld | None:
        """Why the generator built no page from a file in its content."""
        return None

    def date_keys(self, page: Page) -> Sequence[str]:
        """The keys that can hold a post back until their date, the preferred one first."""
        return visibility.DATE_KEYS

    def dialect_of(self, page: Page) -> Dialect:
        return self.dialect

    def is_page(self, page: Page, date: datetime | None) -> bool:
        around = {folder.lower().lstrip("_") for folder in page.file.parent.parts}
        if around & {"posts", "post", "drafts"}:
            return False
        called = {page.fields.text(key).lower() for key in ("type", "kind", "layout")}
        stands_alone = page.name.lower() in PAGE_NAMES or (bool(self.name) and date is None)
        return "pages" in around or "page" in called or (stands_alone and not page.folders)

    def topics(self, page: Page) -> list[str]:
        """The categories that the file's folders give it: the outermost named for a subject."""
        names = (folder.lstrip("_") for folder in page.folders)
        return [
            name
            for name in names
            if name.lower() not in STRUCTURE and not re.fullmatch(r"[\d_.-]*", name)
        ][:1]

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        """The paths of its page, the likeliest first."""
        return []

    def feed_id(self, url: str, date: datetime) -> str:
        """The id that the generator's feed gave the post at `url`."""
        return url

    def label_addresses(self, page: Page, kind: str, name: str) -> list[str]:
        """The path of a "tag" or a "category" of the page, then those of its feeds."""
        return []

    def feeds(self, page: Page) -> list[str]:
        """The paths of the feeds that carried the page, besides the usual and those of labels."""
        return []

    def variable(self, page: Page, name: str) -> Any:
        """The value of a template's variable, or None if that is not known."""
        owner, _, key = name.rpartition(".")
        fields = {"site": self.settings, "page": page.fields, "": page.fields}.get(owner)
        return fields.get(key) if fields else None
