"""Hugo builds what is mounted at `content`, at its path there or by its section's permalink."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from blog.exchange.readers.fields import Fields, json_in
from blog.exchange.readers.static_site import patterns, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.generators.hugo_addresses import Addresses
from blog.exchange.readers.static_site.generators.sections import Sections
from blog.exchange.readers.static_site.site_config import PLURALS, Page, SiteConfig
from blog.exchange.readers.static_site.tree import TOP, Tree, Values, listed, merged, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

FORMATS = (".toml", ".yaml", ".yml", ".json")
CONFIGS = [name + suffix for name in ("hugo", "config") for suffix in FORMATS]
PUBLISH_KEYS = ("publishDate", "pubDate", "published", "date")

_INNER = re.compile(r"\{\{(?!-?\s*(?:if\b|/\*))[^{}]*\.Inner")
_ASSIGNMENT = re.compile(r"\{\{-?\s*(\$\w+)\s*:=[^{}]*\}\}")
_PREVIEW_ONLY = re.compile(
    r"IsServer|IsDevelopment|IsProduction|BuildDrafts|\.Environment|if false", re.I
)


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


@dataclass(frozen=True, slots=True)
class Mount:
    source: PurePosixPath
    target: PurePosixPath = TOP
    language: str = ""
    included: Sequence[str] = ()
    excluded: Sequence[str] = ()

    def admits(self, file: PurePosixPath) -> bool:
        path = file.relative_to(self.source)
        if not self.included or patterns.matches(self.excluded, path):
            return not patterns.matches(self.excluded, path)
        # Hugo enters only the folders that a pattern names, or that the start of one does.
        starts = [str(start) for glob in self.included for start in (glob, *place(glob).parents)]
        steps = [(self.included, path), *((starts, folder) for folder in path.parents[:-1])]
        return all(patterns.matches(globs, step, folders=False) for globs, step in steps)


class Hugo(SiteConfig):
    name = "Hugo"

    def __init__(self, tree: Tree, values: Values) -> None:
        self._tree, self._values = tree, values
        self.settings = settings = Fields(values)
        self.url = settings.text("baseURL")
        self._languages = merged([json_in(settings.get("languages"), dict)])
        self._default = settings.text("defaultContentLanguage").lower() or "en"
        self._mounts = self._read_mounts()
        self.dialect = Dialect(
            liquid=False,
            nunjucks=False,
            obsidian=tree.has_folder(".obsidian"),
            hides=cache(self._hides),
        )
        indexes = [(file, *self.locate(file)) for file in tree.files if "index." in file.name]
        self._sections = Sections(
            tree, [(file, path, lang) for file, path, lang in indexes if path]
        )
        self._addresses = Addresses(values, self._default, self._sections.folders)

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
        ignored = self.settings.get("ignoreFiles")
        if (
            not any(mount.admits(page.file) for mount in self._mounts_of(page.file))
            or any(patterns.search(str(each), f"/{page.file}") for each in listed(ignored))
            or page.file.name.startswith("#")
            or "page" in self.settings.names("disableKinds")
        ):
            return visibility.EXCLUDED
        disabled = map(str.lower, self.settings.names("disableLanguages"))
        if language in disabled or self._language(language).flag("disabled"):
            return Withheld("Its language is switched off in the site's settings")
        if page.file.suffix.lower() in (".mdx", ".mkd", ".mkdn"):
            return Withheld(f"Hugo does not read {page.file.suffix} files")
        return self._sections.in_bundle(path) or self._sections.withheld(path, language)

    def date_keys(self, page: Page) -> Sequence[str]:
        """One key decides, so a later `date` does not hold back an earlier `publishDate`."""
        dates = self.settings.table("frontmatter")
        keys = (*dates.names("publishDate"), *PUBLISH_KEYS, *dates.names("date"))
        given = [key for key in keys if page.fields.get(key) and page.fields.flag(key) is None]
        return given[:1] or visibility.DATE_KEYS

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        return self._addresses.of(page, entry, page.language or self._default)

    def list_address(self, kind: str, name: str) -> str:
        return self._addresses.of_list(PLURALS[kind], name)

    def _language(self, code: str) -> Fields:
        return Fields(json_in(self._languages.get(code or self._default), dict))

    def _mounts_of(self, file: PurePosixPath) -> list[Mount]:
        return [mount for mount in self._mounts if within(file, mount.source)]

    def _read_mounts(self) -> list[Mount]:
        """Any mount for content replaces the content folders."""
        mounts = []
        for given in listed(self.settings.table("module").get("mounts")):
            mount = Fields(json_in(given, dict))
            target = within(place(mount.text("target")), PurePosixPath("content"))
            if target and mount.text("source"):
                files = [str(glob) for glob in listed(mount.get("files"))]
                languages = mount.names("lang") or mount.table("sites").table("matrix").names(
                    "languages"
                )
                included = [
                    *map(str, listed(mount.get("includeFiles"))),
                    *(glob for glob in files if glob[:1] != "!"),
                ]
                excluded = [
                    *map(str, listed(mount.get("excludeFiles"))),
                    *(glob[1:].strip() for glob in files if glob[:1] == "!"),
                ]
                source = place(mount.text("source"))
                mounts.append(
                    Mount(source, target, "".join(languages[:1]).lower(), included, excluded)
                )
        if mounts:
            return mounts
        shared = self.settings.text("contentDir") or "content"
        folders = {code: self._language(code).text("contentDir") for code in self._languages}
        mounts = [
            Mount(place(folder), language=code)
            for code, folder in folders.items()
            if folder and folder != shared
        ]
        mounts.sort(key=lambda mount: -len(mount.source.parts))
        return (
            mounts if folders and len(mounts) == len(folders) else [*mounts, Mount(place(shared))]
        )

    def _hides(self, shortcode: str) -> bool | None:
        themes = ["", *(f"themes/{theme}/" for theme in self.settings.names("theme"))]
        names = [
            f"{theme}layouts/{mark}shortcodes/{shortcode}.html"
            for theme in themes
            for mark in ("", "_")
        ]
        for template in map(self._tree.text, self._tree.existing(*names)):
            if ".Inner" not in template:  # it can have no content
                return False
            return not _shows_content(template)
        return None


def _shows_content(template: str) -> bool:
    """Whether a shortcode's template prints `.Inner` on the published site."""
    live = re.sub(r"<!--.*?(?:-->|\Z)", "", template, flags=re.DOTALL)
    uses = Counter(re.findall(r"\$\w+", live))
    printed = _ASSIGNMENT.sub(lambda found: found[0] if uses[found[1]] > 1 else "", live)
    return bool(_INNER.search(printed)) and not _PREVIEW_ONLY.search(live)


def _part(tree: Tree, file: PurePosixPath) -> Values:
    """Under `config/`, a file is named for its key: `params.toml`, `permalinks.de.toml`."""
    key, _, language = file.stem.lower().partition(".")
    values = tree.values(file)
    if key in ("hugo", "config"):
        values = tree.table(file)
    elif not (isinstance(values, dict) and list(merged([values])) == [key]):
        values = {key: values}
    return {"languages": {language: values}} if language else values
