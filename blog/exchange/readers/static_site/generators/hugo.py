"""Hugo builds what is mounted at `content`, at its path there or by its section's permalink."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import PurePosixPath

from blog.exchange.readers.fields import Fields, json_in
from blog.exchange.readers.static_site import patterns, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.generators import hugo_mounts, hugo_shortcodes
from blog.exchange.readers.static_site.generators.hugo_addresses import Addresses
from blog.exchange.readers.static_site.generators.sections import Sections
from blog.exchange.readers.static_site.site_config import PLURALS, Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, Values, merged, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

FORMATS = (".toml", ".yaml", ".yml", ".json")
CONFIGS = [name + suffix for name in ("hugo", "config") for suffix in FORMATS]
PUBLISH_KEYS = ("publishDate", "pubDate", "published", "date")


def find(tree: Tree) -> SiteConfig | None:
    names = tree.existing(*CONFIGS)[:1]
    parts = [
        file
        for environment in ("_default", "production")
        for file in tree.files
        if file.parts[:2] == ("config", environment) and file.suffix in FORMATS
    ]
    # Many programs have a config.json.
    is_telling = any(
        name.startswith("hugo") or "baseurl" in tree.text(name).lower() for name in names
    )
    if not (parts or is_telling or (names and tree.has_folder("content"))):
        return None
    return Hugo(tree, merged([*map(tree.table, names), *(_part(tree, file) for file in parts)]))


class Hugo(SiteConfig):
    name = "Hugo"

    def __init__(self, tree: Tree, values: Values) -> None:
        self._values = values
        self.settings = settings = Fields(values)
        self.url = settings.text("baseURL")
        self._languages = merged([json_in(settings.get("languages"), dict)])
        self._default = settings.text("defaultContentLanguage").lower() or "en"
        self._mounts = hugo_mounts.read(settings, self._languages)
        self.dialect = Dialect(
            liquid=False,
            nunjucks=False,
            obsidian=tree.is_vault,
            hides=cache(partial(hugo_shortcodes.hides, tree, settings.names("theme"))),
        )
        self._sections = Sections(tree, self.locate)
        self._addresses = Addresses(values, self._languages, self._default, self._sections.folders)

    def is_machinery(self, file: PurePosixPath) -> bool:
        built = within(file, place(self.settings.text("publishDir") or "public"))
        return not self._mounts_of(file) and (super().is_machinery(file) or built is not None)

    def locate(self, file: PurePosixPath) -> tuple[PurePosixPath | None, str]:
        if not (mounts := self._mounts_of(file)):
            return None, ""
        mount = next((mount for mount in mounts if mount.admits(file)), mounts[0])
        path = mount.target / file.relative_to(mount.source)
        stem, _, language = path.stem.rpartition(".")
        if stem and language.lower() in (*self._languages, self._default):
            return path.with_name(stem + path.suffix), language.lower()
        return (path if path.name else None), mount.language

    def values(self, file: PurePosixPath, header: Values) -> Values:
        path, language = self.locate(file)
        if path is None:
            return header
        rules = [self._values.get("cascade"), self._language(language).get("cascade")]
        values = merged([self._sections.cascade(path, language or self._default, rules), header])
        expiry = Fields(values).get(*self.settings.table("frontmatter").names("expiryDate"))
        return values | ({"expirydate": expiry} if expiry else {})

    def withheld(self, page: Page) -> Withheld | None:
        path, language = page.path, page.language or self._default
        ignored = self.settings.texts("ignoreFiles")
        if (
            not any(mount.admits(page.file) for mount in self._mounts_of(page.file))
            or any(patterns.search(each, f"/{page.file}") for each in ignored)
            or page.file.name.startswith("#")
            or "page" in self.settings.names("disableKinds")
        ):
            return visibility.EXCLUDED
        disabled = map(str.lower, self.settings.names("disableLanguages"))
        if language in disabled or self._language(language).flag("disabled"):
            return Withheld("Its language is switched off in the site's settings")
        if page.file.suffix.lower() in (".mdx", ".mkd", ".mkdn"):
            return Withheld(f"Hugo does not read {page.file.suffix} files")
        outputs = [name.lower() for name in page.fields.names("outputs")]
        if outputs and "html" not in outputs:
            return visibility.NO_PAGE
        return self._sections.in_bundle(path) or self._sections.withheld(path, language)

    def date_keys(self, page: Page) -> Sequence[str]:
        """One key decides, so a later `date` does not hold back an earlier `publishDate`."""
        dates = self.settings.table("frontmatter")
        keys = (*dates.names("publishDate"), *PUBLISH_KEYS, *dates.names("date"))
        given = [key for key in keys if page.fields.get(key) and page.fields.flag(key) is None]
        return given[:1] or visibility.DATE_KEYS

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        return self._addresses.of(page, entry, page.language or self._default)

    def label_addresses(self, page: Page, kind: str, name: str) -> list[str]:
        path = self._addresses.of_list(PLURALS[kind], name, page.language or self._default)
        return [path, f"{path}/index.xml"] if path else []

    def feeds(self, page: Page) -> list[str]:
        """Each language has one, and so has each section in it."""
        start = self._addresses.start(page.language or self._default)
        return [f"{start}{section}/index.xml" for section in ("", *page.folders[:1])]

    def _language(self, code: str) -> Fields:
        return Fields.of(self._languages.get(code or self._default))

    def _mounts_of(self, file: PurePosixPath) -> list[hugo_mounts.Mount]:
        return [mount for mount in self._mounts if within(file, mount.source)]


def _part(tree: Tree, file: PurePosixPath) -> Values:
    """Under `config/`, a file is named for its key: `params.toml`, `permalinks.de.toml`."""
    key, _, language = file.stem.lower().partition(".")
    values = tree.values(file)
    if key in ("hugo", "config"):
        values = tree.table(file)
    elif not (isinstance(values, dict) and list(merged([values])) == [key]):
        values = {key: values}
    return {"languages": {language: values}} if language else values
