"""Where Hugo puts a page. Its releases spell a few characters differently, so each way is given."""

import posixpath
import re
from collections.abc import Callable, Container
from datetime import datetime
from functools import partial
from pathlib import PurePosixPath

import regex

from blog.exchange.readers.dates import date_or_none
from blog.exchange.readers.fields import Fields, json_in
from blog.exchange.readers.static_site import permalinks
from blog.exchange.readers.static_site.dating import DATED_NAME
from blog.exchange.readers.static_site.generators.sections import targets
from blog.exchange.readers.static_site.site_config import Page
from blog.exchange.readers.static_site.tree import Values, merged
from blog.exchange.record import Entry

# A date's tokens by name, and as parts of Go's reference date.
DATES = {
    "year": "%Y", "month": "%m", "monthname": "%B", "day": "%d", "weekday": "%w",
    "weekdayname": "%A", "yearday": "%-j", "2006": "%Y", "06": "%y", "01": "%m", "1": "%-m",
    "Jan": "%b", "January": "%B", "02": "%d", "2": "%-d", "Mon": "%a", "Monday": "%A", "15": "%H",
    "04": "%M", "05": "%S",
}  # fmt: skip

_TOKEN = r":(\w+(?:\[[\w:]+\])?)"
_REFERENCE = re.compile("2006|0[124-6]|15")
_DROPPED = regex.compile(r"[^\p{L}\p{M}\p{N}\s./\\_#+~@-]")


def urlize(text: str) -> str:
    """Spaces become a hyphen, unless one is there already."""
    return re.sub(r"\s*-\s*|\s+", "-", _DROPPED.sub("", text).strip())


SPELLINGS: tuple[Callable[[str], str], ...] = (
    lambda text: urlize(text).replace("/", "-"),
    urlize,
    lambda text: urlize(urlize(text).replace("+", " ").removesuffix("#")),
    lambda text: _DROPPED.sub("", text.replace(" ", "-")),
    lambda text: "-".join(_DROPPED.sub("", text).split()),
)


class Addresses:
    def __init__(
        self, values: Values, languages: Values, default: str, sections: Container[PurePosixPath]
    ) -> None:
        self._values, self._sections = values, sections
        self._languages, self._default = languages, default

    def start(self, language: str) -> str:
        """Where the language's addresses begin."""
        if language != self._default:
            return f"/{language}/"
        has_own_host = Fields.of(self._languages.get(language)).has("baseURL")
        in_folder = self._settings(language).flag("defaultContentLanguageInSubdir")
        return f"/{language}/" if in_folder and not has_own_host else "/"

    def of(self, page: Page, entry: Entry, language: str) -> list[str]:
        settings, prefix = self._settings(language), self.start(language)
        section = "".join(page.folders[:1])
        url = page.fields.text("url")
        pattern = url or self._permalink(settings, section, page.path, language)
        date, slug = self._date_and_slug(page, entry, settings.table("frontmatter").names("date"))
        found = []
        for spell in SPELLINGS:
            part = partial(self._part, page, date, slug, spell)
            default = "/".join((*map(spell, page.folders), urlize(slug) or spell(page.name))) + "/"
            made = permalinks.fill(pattern, part, _TOKEN) if pattern else default
            if made and not url:
                made = _finished(made, settings, section)
            found.append(made and (made if url.startswith("/") else prefix + made))
        beside = posixpath.dirname(found[0].rstrip("/"))
        for alias in page.fields.names("aliases"):
            found.append(posixpath.normpath(posixpath.join(beside, alias)))
            found.append(prefix + alias if url or alias.startswith("/") else "")
        return found

    def of_list(self, taxonomy: str, name: str, language: str) -> str:
        table = self._settings(language).table("permalinks")
        pattern = table.table("term").text(taxonomy) or table.text(taxonomy) or f"{taxonomy}/:slug/"
        path = permalinks.fill(pattern, dict.fromkeys(("slug", "title"), urlize(name).lower()).get)
        return path and self.start(language) + path

    def _settings(self, language: str) -> Fields:
        return Fields(merged([self._values, json_in(self._languages.get(language), dict)]))

    def _permalink(self, settings: Fields, section: str, path: PurePosixPath, language: str) -> str:
        if isinstance(settings.get("permalinks"), list):
            rules = (
                rule for rule in settings.tables("permalinks") if targets(rule, path, language)
            )
            return next((rule.text("pattern") for rule in rules), "")
        table = settings.table("permalinks")
        return table.table("page").text(section or "/") or table.text(section or "/")

    def _date_and_slug(
        self, page: Page, entry: Entry, keys: list[str]
    ) -> tuple[datetime | None, str]:
        """An address has the post's `date`, even if another says when it was published."""
        slug, named = page.fields.text("slug"), DATED_NAME.fullmatch(page.name)
        for key in keys or ["date"]:
            if key.lower() == ":filename" and named:
                return date_or_none("-".join(named.groups()[:3])), slug or named[4] or ""
            if date := date_or_none(page.fields.get("date" if key == ":default" else key)):
                return date, slug
        return entry.date, slug

    def _part(
        self, page: Page, date: datetime | None, slug: str, spell: Callable[[str], str], token: str
    ) -> str | None:
        name, _, cut = token.rstrip("]").partition("[")
        if name in DATES or name.isdigit():
            layout = DATES.get(name) or _REFERENCE.sub(lambda found: DATES[found[0]], name)
            return date.strftime(layout) if date else {"%Y": "0001"}.get(layout, "01")
        folders = page.folders
        while len(folders) > 1 and PurePosixPath(*folders) not in self._sections:
            folders = folders[:-1]
        file, title, slug = spell(page.name), spell(page.fields.text("title")), urlize(slug)
        return {
            **dict.fromkeys(("filename", "contentbasename"), file),
            **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or file),
            **dict.fromkeys(("section", "sectionslug"), urlize("".join(folders[:1]))),
            **dict.fromkeys(("sections", "sectionslugs"), urlize("/".join(_sliced(folders, cut)))),
            "slug": slug or title,
            "title": title,
        }.get(name)


def _finished(path: str, settings: Fields, section: str) -> str:
    """The path with the letters and the ending that the settings ask for."""
    if settings.flag("removePathAccents"):
        path = permalinks.unaccented(path)
    if not settings.flag("disablePathToLower"):
        path = path.lower()
    if path.endswith(".html"):
        return path
    is_ugly = settings.flag("uglyURLs") or settings.table("uglyURLs").flag(section)
    return path.rstrip("/") + (".html" if is_ugly else "/")


def _sliced(folders: tuple[str, ...], cut: str) -> tuple[str, ...]:
    """`:sections[1:]`, `:sections[last]` and the like."""
    ends = [
        len(folders) - 1 if end == "last" else int(end) if end.isdecimal() else None
        for end in cut.split(":")
    ]
    return folders[ends[0] : ends[1]] if len(ends) > 1 else folders[ends[0] :][: 1 if cut else None]
