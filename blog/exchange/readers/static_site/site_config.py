"""What a static site's configuration says about its address, its time zone and its old URLs."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import yaml

from blog.content.urls import slugify
from blog.errors import Invalid
from blog.exchange.decoding import read_text
from blog.exchange.readers.fields import Fields, json_in
from blog.exchange.readers.static_site.front_matter import load_yaml
from blog.exchange.readers.static_site.visibility import Defaults, add_cascade
from blog.exchange.record import Entry, Source
from blog.exchange.urls import split

CONFIG_FILES = (
    "_config.yml", "_config.yaml", "pelicanconf.py", "publishconf.py", "zola.toml",
    *(
        f"{folder}{name}.{suffix}"
        for folder in ("", "config/_default/")
        for name in ("hugo", "config")
        for suffix in ("toml", "yaml", "yml")
    ),
)  # fmt: skip
FEEDS = ("/index.xml", "/atom.xml", "/rss.xml", "/feed", "/feed/feed.xml", "/feeds/all.atom.xml")
JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title.html",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "none": "/:categories/:title.html",
}

_DRAFT_BY_DEFAULT = re.compile(
    r"""^DEFAULT_METADATA\s*=[^}]*['"]status['"]\s*:\s*['"]draft""", re.M
)
_ASSIGNMENT = re.compile(r"""^([A-Z_]+)\s*=\s*u?(['"])(.*?)\2""", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{date:([^}]*)\}|\{(\w+)\}|:([a-z_]+)")


@dataclass(slots=True)
class SiteConfig:
    values: Fields = field(default_factory=lambda: Fields({}))
    found: bool = False
    is_jekyll: bool = False
    is_hugo: bool = False
    is_pelican: bool = False
    is_eleventy: bool = False
    defaults: Defaults = field(default_factory=dict)

    def old_paths(self, entry: Entry, inside: PurePosixPath, stem: str, own: str) -> list[str]:
        """Its old paths. `inside` is its folder below `content/`; `own`, its permalink."""
        slug = entry.slug or stem
        names = [slug, slugify(slug)]
        if own:
            patterns = [own]
        elif configured := self._pattern(entry, inside):
            patterns = [configured]
        else:
            patterns = self._default_patterns(entry, inside)
        if self.is_hugo or self.is_pelican:  # where no slug is given, these may use the title
            is_first = ":title" in patterns[0]
            names.insert(0 if is_first else len(names), slugify(entry.title))
        parts = {
            **dict.fromkeys(("filename", "contentbasename", "name"), stem),
            **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug),
            **dict.fromkeys(("section", "sections"), "/".join(inside.parts)),
            "categories": "/".join(entry.categories),
            "category": "".join(entry.categories[:1]),
            "output_ext": ".html",
        }
        paths = (
            _fill(pattern, parts | {"slug": name, "title": name}, entry)
            for name in dict.fromkeys(filter(None, names))
            for pattern in patterns
        )
        return list(dict.fromkeys(path for path in paths if path))

    def feed_id(self, entry: Entry, paths: list[str], site: str) -> str | None:
        """The id that the generator's feed gave the post, so that readers do not see it twice."""
        if not (site and paths and entry.date) or "://" in paths[0]:
            return None
        if self.is_pelican:
            address = split(site)
            return (
                f"tag:{address.netloc},{entry.date:%Y-%m-%d}:{address.path.rstrip('/')}{paths[0]}"
            )
        url = site.rstrip("/") + paths[0]
        return url.removesuffix(".html").rstrip("/") if self.is_jekyll else url.lower()

    def _pattern(self, entry: Entry, inside: PurePosixPath) -> str:
        if entry.kind == "page":
            return self.values.text("PAGE_URL")
        section = "".join(inside.parts[:1])
        hugo = self.values.table("permalinks")
        pattern = self.values.text("permalink", "ARTICLE_URL")
        pattern = pattern or hugo.text(section) or hugo.table("page").text(section)
        return JEKYLL_STYLES.get(pattern, pattern)

    def _default_patterns(self, entry: Entry, inside: PurePosixPath) -> list[str]:
        """The generators' defaults. With no configuration to tell which it was, all of them."""
        by_folder = ["/:sections/:slug/", "/:sections/:filename/", "/:sections/:filename.html"]
        if entry.kind == "page":
            return [*by_folder, "/:slug.html", "/pages/:slug.html"]
        dated = [JEKYLL_STYLES["date"], JEKYLL_STYLES["pretty"]]
        if self.is_jekyll:
            return dated
        if self.is_pelican:
            return ["/:slug.html"]
        guessed = [*dated, "/:year/:month/:day/:title/"] if not self.found else []
        return [*by_folder, "/:slug.html", *guessed]


def read(root: Path, source: Source) -> SiteConfig:
    config = SiteConfig(is_jekyll=(root / "_posts").is_dir() or root.name == "_posts")
    values: dict[str, object] = {}
    for name in (name for name in CONFIG_FILES if (root / name).is_file()):
        config.found = True
        config.is_jekyll |= name.startswith("_config")
        try:
            text = read_text(root / name, source.report, name)
            values |= _values(name, text)
        except (Invalid, yaml.YAMLError, ValueError, RecursionError):
            source.report.skipped("Site settings that cannot be read", name)
        else:
            if _DRAFT_BY_DEFAULT.search(text):
                config.defaults[PurePosixPath()] = {"status": "draft"}
    config.values = fields = Fields(values)
    # Jekyll has a `baseurl` too, and Zola a `base_url`.
    config.is_hugo = not config.is_jekyll and "baseurl" in {str(key).lower() for key in values}
    config.is_pelican = (root / "pelicanconf.py").is_file()
    config.is_eleventy = any(root.glob("*eleventy*.*js"))
    add_cascade(config.defaults, fields, PurePosixPath())
    config.defaults |= _jekyll_defaults(fields)
    excluded = fields.names("exclude", "ignored_content")
    for path in (*excluded, *_ignored(root / ".eleventyignore", source)):
        config.defaults[PurePosixPath(path.lstrip("/").replace("**/", "*"))] = {"draft": True}
    url = fields.text("url").rstrip("/") + fields.text("baseurl", "SITEURL")
    source.url = source.url or (url if "://" in url else "")
    source.redirects |= dict.fromkeys(FEEDS, "/feed.xml")
    source.suggest(
        title=fields.text("title", "SITENAME"),
        description=fields.text("description", "SITESUBTITLE"),
        language=fields.text("lang", "languageCode", "default_language", "DEFAULT_LANG"),
        timezone=fields.text("timezone"),
    )
    return config


def _jekyll_defaults(config: Fields) -> Defaults:
    found: Defaults = {}
    for rule in (
        Fields(rule) for rule in json_in(config.get("defaults"), list) if isinstance(rule, dict)
    ):
        scope = rule.table("scope")
        path = scope.text("path") or {"posts": "_posts", "drafts": "_drafts"}.get(
            scope.text("type"), ""
        )
        found.setdefault(PurePosixPath(path), {}).update(json_in(rule.get("values"), dict))
    return found


def _ignored(file: Path, source: Source) -> list[str]:
    lines = read_text(file, source.report, file.name).splitlines() if file.is_file() else []
    return [line for line in map(str.strip, lines) if line and not line.startswith("#")]


def _values(name: str, text: str) -> dict[str, object]:
    if name.endswith(".py"):  # read as text, and never run
        return {key: value for key, _, value in _ASSIGNMENT.findall(text) if value}
    values = tomllib.loads(text) if name.endswith(".toml") else load_yaml(text)
    return values if isinstance(values, dict) else {}


def _fill(pattern: str, parts: dict[str, str], entry: Entry) -> str | None:
    """Fill in a permalink pattern. None if it asks for something that is not known."""
    if date := entry.date:
        parts = parts | {"year": f"{date:%Y}", "month": f"{date:%m}", "day": f"{date:%d}"}
        parts |= {"i_month": str(date.month), "i_day": str(date.day)}

    def part(found: re.Match[str]) -> str:
        return (
            entry.date.strftime(found[1])
            if found[1] and entry.date
            else parts[found[2] or found[3]]
        )

    if "://" in pattern or "{{" in pattern:
        return pattern if "{{" not in pattern else None
    try:
        return re.sub("/+", "/", "/" + _PLACEHOLDER.sub(part, pattern))
    except KeyError:
        return None
