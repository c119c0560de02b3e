"""Zola builds the Markdown in `content/`, at its folder and its slug."""

import re
from pathlib import PurePosixPath

from blog.exchange.readers.fields import Fields
from blog.exchange.readers.static_site import patterns, permalinks, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.generators.sections import Sections
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import Tree, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

_OWN_KEYS = re.compile(r"^[ \t]*(?:base_url|ignored_content)\s*=", re.MULTILINE)
_DATED = re.compile(r"^\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?\s?[-_](?=.)")


def find(tree: Tree) -> SiteConfig | None:
    for name in tree.existing("zola.toml", "config.toml"):
        if name == "zola.toml" or _OWN_KEYS.search(tree.text(name)):
            return Zola(tree, Fields(tree.table(name)))
    return None


class Zola(SiteConfig):
    name = "Zola"
    content = PurePosixPath("content")

    def __init__(self, tree: Tree, settings: Fields) -> None:
        self._tree, self.settings, self.url = tree, settings, settings.text("base_url")
        self._default = settings.text("default_language") or "en"
        self.dialect = Dialect(obsidian=tree.is_vault, hides=self._hides)
        self._sections = Sections(tree, self.locate)

    def locate(self, file: PurePosixPath) -> tuple[PurePosixPath | None, str]:
        path = within(file, self.content) if file.suffix == ".md" else None
        stem, _, language = file.stem.rpartition(".")
        is_known = language == self._default or self.settings.table("languages").has(language)
        if path and stem and is_known:
            return path.with_name(f"{stem}.md"), language
        return path, ""

    def withheld(self, page: Page) -> Withheld | None:
        ignored = self.settings.texts("ignored_content")
        # Zola's `*` crosses folders, and its patterns meet the whole path.
        globs = [re.sub(r"\*+/?", "**", f"*{glob}") for glob in ignored]
        if patterns.matches(globs, page.file):
            return visibility.EXCLUDED
        if not page.has_header:
            return Withheld("Zola builds no file without front matter")
        return self._sections.withheld(page.path, page.language)

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        if own := page.fields.text("path"):
            return [f"{own}/"]
        rules, language = self.settings.table("slugify"), page.language
        name = page.name if rules.flag("paths_keep_dates") else _DATED.sub("", page.name)
        slug = page.fields.text("slug") or name
        if rules.text("paths") in ("", "on"):
            slug = "-".join(re.findall("[a-z0-9]+", permalinks.in_ascii(slug)))
        elif rules.text("paths") == "safe":
            slug = re.sub(r'[<>:"/\\|?*]', "", slug.rstrip(" ."))
        return ["/".join(("" if language == self._default else language, *page.folders, slug, ""))]

    def _hides(self, shortcode: str) -> bool | None:
        names = (f"templates/shortcodes/{shortcode}.{suffix}" for suffix in ("html", "md"))
        for template in map(self._tree.text, self._tree.existing(*names)):
            return "body" not in re.sub(r"\{#.*?#\}|<!--.*?-->", "", template, flags=re.DOTALL)
        return None
