"""Pelican builds the articles and pages under `PATH` that have a title, by its URL settings."""

import unicodedata
from dataclasses import replace
from datetime import datetime
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePosixPath

from markupsafe import Markup

from blog.exchange.readers.fields import Fields, json_in, listed
from blog.exchange.readers.static_site import patterns, permalinks, python, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, Values, merged, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry
from blog.exchange.urls import split

DEFAULTS: Values = {
    "ARTICLE_PATHS": [""],
    "ARTICLE_EXCLUDES": [],
    "PAGE_PATHS": ["pages"],
    "PAGE_EXCLUDES": [],
    "IGNORE_FILES": [],
    "DEFAULT_METADATA": {},
    "EXTRA_PATH_METADATA": {},
    "READERS": {},
    "FILENAME_METADATA": r"(?P<date>\d{4}-\d{2}-\d{2}).*",
    "PATH_METADATA": "",
}
"""The settings that, with `PATH`, decide what is built."""
URLS = {
    "ARTICLE": "{slug}.html",
    "ARTICLE_LANG": "{slug}-{lang}.html",
    "PAGE": "pages/{slug}.html",
    "PAGE_LANG": "pages/{slug}-{lang}.html",
    "TAG": "tag/{slug}.html",
    "CATEGORY": "category/{slug}.html",
}
SUBSTITUTIONS = [(r"[^\w\s-]", ""), (r"\A\s*", ""), (r"\s*\Z", ""), (r"[-\s]+", "-")]
_FIELD = r"\{([^{}]*)\}"


def find(tree: Tree) -> SiteConfig | None:
    values = dict(DEFAULTS)
    names = tree.existing("pelicanconf.py", "publishconf.py")
    for name in names:
        python.read(tree, name, values, needed={"PATH", *DEFAULTS})
    return Pelican(tree, Fields(values)) if names else None


def slugify(text: str, settings: Fields, key: str = "SLUG") -> str:
    text = unicodedata.normalize("NFKC", Markup(text).striptags())
    text = text if settings.flag("SLUGIFY_USE_UNICODE") else permalinks.in_ascii(text)
    rules = listed(settings.get(f"{key}_REGEX_SUBSTITUTIONS", "SLUG_REGEX_SUBSTITUTIONS"))
    for rule in map(listed, rules or SUBSTITUTIONS):
        text = patterns.substitute(str(rule[0]), str(rule[1]), text) if len(rule) == 2 else text
    return text.lower().strip()


class Pelican(SiteConfig):
    name = "Pelican"

    def __init__(self, tree: Tree, settings: Fields) -> None:
        self.settings, self.url = settings, settings.text("SITEURL")
        # Without the setting, the Makefile names the folder.
        self.content = place(
            settings.text("PATH") or ("content" if tree.has_folder("content") else "")
        )
        self.dialect = Dialect(obsidian=tree.is_vault)

    def values(self, file: PurePosixPath, header: Values) -> Values:
        path, settings = within(file, self.content) or file, self.settings
        by_path = sorted(
            json_in(settings.get("EXTRA_PATH_METADATA"), dict).items(),
            key=lambda rule: str(rule[0]),
        )
        layers = [json_in(settings.get("DEFAULT_METADATA"), dict)]
        layers += [
            json_in(values, dict) for folder, values in by_path if within(path, place(folder))
        ]
        for key, text in (("PATH_METADATA", str(path)), ("FILENAME_METADATA", path.stem)):
            if found := patterns.search(f"^(?:{settings.text(key)})", text):
                layers.append({name: value for name, value in found.groupdict().items() if value})
        return merged([*layers, header])

    def withheld(self, page: Page) -> Withheld | None:
        path, fields = page.path, page.fields
        is_page = self._is_in(path, "PAGE_PATHS")
        kind = "PAGE" if is_page else "ARTICLE"
        readers = json_in(self.settings.get("READERS"), dict)
        if not self._is_in(path, f"{kind}_PATHS"):
            return visibility.OUTSIDE
        ignored = self.settings.names("IGNORE_FILES")
        if (
            self._is_in(path, f"{kind}_EXCLUDES")
            or any(fnmatchcase(part, glob) for part in path.parts for glob in ignored)
            or not readers.get(path.suffix[1:], path.suffix != ".mdx")
        ):
            return visibility.EXCLUDED
        is_dated = is_page or fields.has("date") or self.settings.get("DEFAULT_DATE")
        if not (fields.has("title") and is_dated):
            return Withheld("Pelican builds no file without a title and a date")
        switches = ((fields, "save_as"), (self.settings, f"{kind}_SAVE_AS"))
        if any(owner.has(key) and not owner.get(key) for owner, key in switches):
            return visibility.NO_PAGE
        return None

    def is_page(self, page: Page, date: datetime | None) -> bool:
        return self._is_in(page.path, "PAGE_PATHS")

    def topics(self, page: Page) -> list[str]:
        if self.settings.flag("USE_FOLDER_AS_CATEGORY") is False:
            return []
        return super().topics(replace(page, folders=page.folders[::-1]))

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        default = self.settings.text("DEFAULT_LANG").lower() or "en"
        language = page.fields.text("lang").lower() or default
        kind = "PAGE" if entry.kind == "page" else "ARTICLE"
        kind += "" if language == default else "_LANG"
        part = partial(self._part, page, entry.date, language)
        return [
            page.fields.text(key)
            or permalinks.fill(self.settings.text(f"{kind}_{key}") or URLS[kind], part, _FIELD)
            for key in (("save_as", "url") if page.fields.has("save_as") else ("url", "save_as"))
        ]

    def feed_id(self, url: str, date: datetime) -> str:
        return f"tag:{split(url).netloc},{date:%Y-%m-%d}:{split(url).path}"

    def label_addresses(self, page: Page, kind: str, name: str) -> list[str]:
        slug, settings = {"slug": slugify(name, self.settings, kind)}, self.settings
        pattern = settings.text(f"{kind}_URL") or URLS[kind.upper()]
        feeds = [settings.text(f"{kind}_FEED_{format}") for format in ("ATOM", "RSS")]
        paths = [permalinks.fill(each, slug.get, _FIELD) for each in (pattern, *feeds)]
        return paths if paths[0] else []

    def feeds(self, page: Page) -> list[str]:
        keys = ("FEED_ATOM", "FEED_RSS", "FEED_ALL_ATOM", "FEED_ALL_RSS")
        return list(filter(None, map(self.settings.text, keys)))

    def _is_in(self, path: PurePosixPath, key: str) -> bool:
        return any(within(path, place(folder)) for folder in self.settings.texts(key))

    def _part(self, page: Page, date: datetime | None, language: str, token: str) -> str | None:
        name, _, layout = token.partition(":")
        fields, settings, path = page.fields, self.settings, page.path
        if name == "date":
            return date.strftime(layout) if date else None
        if name == "slug" and not fields.text("slug"):
            by_file = settings.text("SLUGIFY_SOURCE") == "basename"
            return slugify(path.stem if by_file else fields.text("title"), settings)
        if name == "category":
            folder = "" if settings.flag("USE_FOLDER_AS_CATEGORY") is False else path.parent.name
            default = settings.text("DEFAULT_CATEGORY") or "misc"
            return slugify(fields.text(name) or folder or default, settings, name)
        if name == "author":
            authors = fields.names("author", "authors") or [settings.text(name)]
            return slugify(authors[0], settings, name)
        return {"lang": language, "path": str(path)}.get(name) or fields.text(name) or None
