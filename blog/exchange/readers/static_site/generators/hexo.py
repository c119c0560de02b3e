"""Hexo builds `source/_posts/` by its permalink, and the rest of `source/` as pages."""

import re
from datetime import UTC, datetime
from functools import partial
from hashlib import sha1
from pathlib import PurePosixPath

from anyascii import anyascii

from blog.exchange.readers.dates import in_zone
from blog.exchange.readers.fields import Fields, listed
from blog.exchange.readers.static_site import patterns, permalinks, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.site_config import PLURALS, Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, Values, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

DATES = {
    "year": "%Y", "month": "%m", "day": "%d", "i_month": "%-m", "i_day": "%-d", "hour": "%H",
    "minute": "%M", "second": "%S",
}  # fmt: skip

_OWN_KEYS = re.compile(
    r"^(?:source_dir|public_dir|new_post_name|permalink_defaults|skip_render):", re.M
)
_SEPARATORS = re.compile(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'<>,.?/]+""")


def find(tree: Tree) -> SiteConfig | None:
    text = tree.text("_config.yml")
    # Octopress, which is Jekyll, has its posts in the same place.
    by_layout = tree.has_folder("source/_posts") and not re.search(r"(?m)^source:", text)
    if by_layout or _OWN_KEYS.search(text) or '"hexo"' in tree.text("package.json"):
        return Hexo(tree)
    return None


def slugize(text: str) -> str:
    latin = re.sub("[À-ɏḀ-ỿ]+", lambda run: anyascii(run[0]), text.replace("ß", "s"))
    return _SEPARATORS.sub("-", latin).strip("-")


class Hexo(SiteConfig):
    name = "Hexo"

    def __init__(self, tree: Tree) -> None:
        self.settings = settings = Fields(tree.table("_config.yml"))
        self.url = settings.text("url")
        self.content = place(settings.text("source_dir") or "source")
        self.archive = settings.text("archive_dir") or "archives"
        self._obsidian = tree.is_vault
        self._locked = {lock.text("name") for lock in settings.table("encrypt").tables("tags")}
        self._new_name = PurePosixPath(settings.text("new_post_name") or ":title.md")

    def values(self, file: PurePosixPath, header: Values) -> Values:
        """The parts of a post's file name, such as `:lang`, count as front matter."""
        named = self._named(file)
        day = [named.get(part) or named.get(f"i_{part}") for part in ("year", "month", "day")]
        named = {key: value for key, value in named.items() if key != "title"}
        return named | ({"date": "-".join(map(str, day))} if all(day) else {}) | header

    def withheld(self, page: Page) -> Withheld | None:
        path, globs = page.path, self.settings.texts
        is_post = path.parts[0] == "_posts"
        if path.parts[0] == "_drafts":
            return visibility.IN_DRAFTS
        if patterns.matches(globs("skip_render") + globs("exclude"), path, folders=False) or any(
            patterns.matches(globs("ignore"), each) for each in (page.file, path)
        ):
            return visibility.EXCLUDED
        usual = self._new_name.suffix
        if is_post and self.settings.flag("post_asset_folder") and path.suffix != usual:
            return Withheld(f"With post_asset_folder, Hexo makes posts of {usual} files only")
        is_included = not is_post and patterns.matches(globs("include"), path, folders=False)
        if not is_included and any(part[0] == "_" for part in path.parts[is_post:]):
            return visibility.UNDERSCORED
        return visibility.LOCKED if self._locked.intersection(page.fields.names("tags")) else None

    def dialect_of(self, page: Page) -> Dialect:
        runs = not page.fields.flag("disableNunjucks")
        return Dialect(liquid=runs, nunjucks=runs, obsidian=self._obsidian)

    def is_page(self, page: Page, date: datetime | None) -> bool:
        return {"_posts", "_drafts"}.isdisjoint(page.file.parts)

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        if own := page.fields.text("permalink"):
            return [own, own if own.endswith(("/", ".html")) else f"{own}.html"]
        if entry.kind == "page":
            path = page.path
            return [str(path.with_suffix(".html")), str(path.with_suffix(""))]
        pattern = self.settings.text("permalink") or ":year/:month/:day/:title/"
        dates = permalinks.clocks(entry.date, self.settings.text("timezone"))
        return [
            permalinks.fill(pattern, partial(self._part, page, date), r":(\w*[^_\W])")
            for date in dates
        ]

    def label_addresses(self, page: Page, kind: str, name: str) -> list[str]:
        around = (path for path in _categories(page) if kind == "category" and name in path)
        path = next(around, [name])
        folder = self.settings.text(f"{kind}_dir") or PLURALS[kind]
        return [f"{folder}/{self._slugs(kind, path[: path.index(name) + 1])}/"]

    def _slugs(self, kind: str, names: list[str]) -> str:
        own = self.settings.table(f"{kind}_map")
        return "/".join(slugize(own.text(name) or name) for name in names)

    def _part(self, page: Page, date: datetime | None, token: str) -> str | None:
        slug = self._named(page.file).get("title", "")
        if token in DATES:
            return date.strftime(DATES[token]) if date else None
        if token in ("hash", "timestamp"):
            moment = in_zone(date, permalinks.zone_named(self.settings.text("timezone")) or UTC)
            seconds = str(int(moment.timestamp())) if moment else ""
            digest = sha1(f"{slug}{seconds}".encode(errors="replace"), usedforsecurity=False)
            return seconds if token == "timestamp" else digest.hexdigest()[:12]
        own = {
            "title": slug,
            "name": slug.rpartition("/")[2],
            "post_title": slugize(page.fields.text("title")).lower(),
            "category": self._slugs("category", _categories(page)[-1])
            or self.settings.text("default_category")
            or "uncategorized",
        }
        return (
            own.get(token)
            or page.fields.text(token)
            or self.settings.table("permalink_defaults").text(token)
            or None
        )

    def _named(self, file: PurePosixPath) -> dict[str, str]:
        """The parts that `new_post_name` finds in a post's path."""
        if not (path := within(file, self.content / "_posts")):
            return {}
        name, rule = str(path.with_suffix("")), str(self._new_name)
        pieces = re.split(r":([a-z]\w*[^_\W])", rule.rpartition(".")[0])
        expression = "".join(
            f"(?P<{piece}>{'[0-9]+' if piece in DATES else '.+?'})"
            if number % 2
            else re.escape(piece)
            for number, piece in enumerate(pieces)
        )
        found = patterns.search(f"^{expression}$", name)
        return {"title": slugize(name)} | (found.groupdict() if found else {})


def _categories(page: Page) -> list[list[str]]:
    """A list is one path from the outermost category, and a list of lists is several."""
    given = listed(page.fields.get("categories", "category"))
    paths = map(listed, given) if any(isinstance(each, list) for each in given) else [given]
    return [list(map(str, path)) for path in paths]
