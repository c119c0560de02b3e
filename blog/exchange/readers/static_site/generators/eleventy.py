"""Eleventy builds every template in its input folder, at its path there or its `permalink`."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import PurePosixPath

from blog.exchange.readers.fields import Fields, json_in
from blog.exchange.readers.static_site import front_matter, javascript, patterns, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.generators.eleventy_addresses import decided, permalink
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import (
    TOP,
    Tree,
    Unreadable,
    Values,
    merged,
    place,
    within,
)
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

CONFIGS = (
    ".eleventy.js",
    ".eleventy.cjs",
    *(f"eleventy.config.{end}" for end in ("js", "mjs", "cjs", "ts")),
)
DATA = (".json", ".11tydata.json", ".11tydata.cjs", ".11tydata.mjs", ".11tydata.js")
BY_CODE = visibility.doubt("Code in the site's settings decides whether it is built")


def find(tree: Tree) -> SiteConfig | None:
    package = tree.text("package.json")
    if tree.existing(*CONFIGS, ".eleventyignore") or '"@11ty/eleventy"' in package:
        return Eleventy(tree, " ".join(re.findall(r'eleventy [^"&|;]*', package)))
    return None


class Eleventy(SiteConfig):
    name = "Eleventy"

    def __init__(self, tree: Tree, commands: str) -> None:
        self._tree = tree
        options = dict(re.findall(r"--(\w+)[= ]'?([^\s']+)", commands))
        self._config = (tree.existing(options.get("config", ""), *CONFIGS) or [CONFIGS[0]])[0]
        self._code = code = javascript.read(tree, self._config)
        self.content = place(options.get("input") or self._folder("input", ""))
        self._output = place(options.get("output") or self._folder("output", "_site"))
        includes = self._folder("includes", "_includes")
        self._own = [
            place(posixpath.normpath(self.content / (folder or "_includes")))
            for folder in (
                self._folder("layouts", includes),
                self._folder("data", "_data"),
                includes,
            )
        ]
        self._ignored = list(self._ignores())
        formats = [
            *javascript.calls(code, "setTemplateFormats"),
            javascript.setting(code, "templateFormats") or "",
        ]
        added = " ".join(javascript.calls(code, "addTemplateFormats"))
        chosen = (
            options.get("formats") or " ".join(javascript.strings(" ".join(formats))) or "md html"
        )
        self._formats = re.findall(r"\w+", f"{chosen} {added}")
        self._engines = {
            suffix: javascript.setting(code, f"{name}TemplateEngine")
            or next(javascript.calls(code, f"set{name.title()}TemplateEngine"), "liquid")
            for suffix, name in ((".md", "markdown"), (".html", "html"))
        }
        self._is_by_code = any(
            map(_drops_unknown, javascript.callbacks(code, "addPreprocessor|addGlobalData"))
        )
        self._data = cache(partial(data_files, tree))
        self._globals = self._read_globals()

    def is_machinery(self, file: PurePosixPath) -> bool:
        own = (folder for folder in (self._output, *self._own) if not within(self.content, folder))
        is_own = any(within(file, folder) for folder in own)
        return is_own or (
            super().is_machinery(file) and (bool(self.content.parts) or file.suffix != ".md")
        )

    def values(self, file: PurePosixPath, header: Values) -> Values:
        """Layouts give way to data files, those to front matter, and all to computed data."""
        stems = [
            folder / folder.name
            for folder in reversed(file.parents)
            if folder.name and within(folder, self.content)
        ]
        layers = [self._data(stem) for stem in (*stems, file.with_suffix(""))]
        layouts: dict[str, Values] = {}
        name = Fields(merged([*layers, header])).text("layout")
        while name and name not in layouts:
            names = (
                f"{self._own[0] / name}{end}" for end in ("", ".njk", ".liquid", ".html", ".md")
            )
            layouts[name] = merged(map(self._tree.header, self._tree.existing(*names)[:1]))
            name = Fields(layouts[name]).text("layout")
        inherited = merged([self._globals, *reversed(layouts.values()), *layers])
        # Tags from a folder name a collection, such as "posts", and a layout's title is the site's.
        kept = {
            key: value
            for key, value in inherited.items()
            if key not in ("tags", "title", "description")
        }
        values = merged([kept, header])
        computed = Fields(json_in(values.get("eleventycomputed"), dict))
        return values | {
            key: computed.get(key) for key in ("permalink", "draft") if computed.has(key)
        }

    def withheld(self, page: Page) -> Withheld | None:
        if patterns.matches(self._ignored, page.file) or page.file.suffix[1:] not in self._formats:
            return visibility.EXCLUDED
        address, is_unsure = decided(page)
        if address == "false" or (page.fields.text("permalink") and not address and not is_unsure):
            return visibility.NO_PAGE
        return (
            BY_CODE
            if is_unsure or self._is_by_code or page.fields.flag("decided by code")
            else None
        )

    def dialect_of(self, page: Page) -> Dialect:
        engine = page.fields.text("templateEngineOverride") or self._engines.get(
            page.file.suffix, ""
        )
        runs = bool(re.search("liquid|njk", engine))
        obsidian = self._tree.has_folder(".obsidian")
        return Dialect(liquid=runs, nunjucks="njk" in engine, runs_in_code=True, obsidian=obsidian)

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        path = page.path
        if own := permalink(page, entry):
            return [own]
        return [
            f"{path.parent if path.stem in ('index', path.parent.name) else path.with_suffix('')}/"
        ]

    def _folder(self, key: str, default: str) -> str:
        given = next(javascript.calls(self._code, f"set{key.title()}Directory"), None)
        for table in javascript.expressions(self._code, r"""\bdirs?["']?\s*[:=]\s*(?=\{)"""):
            shorthand = re.search(rf"[{{,]\s*({key})\s*[,}}]", table)
            given = given or javascript.setting(table, key) or (shorthand and shorthand[1])
        if given is None and key == "input" and re.search(r"\bdir\s*(?::\s*\w|[,}])", self._code):
            given = javascript.setting(self._code, key) or "unknown()"
        folder = default if given is None else javascript.constant(self._code, given)
        if folder is None and key == "input":
            raise Unreadable(self._config)
        return default if folder is None else folder

    def _ignores(self) -> Iterator[str]:
        files = {TOP / ".eleventyignore", self.content / ".eleventyignore"}
        if "false" not in javascript.calls(self._code, "setUseGitIgnore"):
            files.add(TOP / ".gitignore")
        for file in files:
            lines = map(str.strip, self._tree.text(file).splitlines())
            yield from (str(file.parent / place(line)) for line in lines if line[:1] not in "#!")
        for argument in javascript.calls(self._code, r"ignores\.add"):
            if (glob := javascript.constant(self._code, argument)) is None:
                raise Unreadable(self._config)
            yield glob

    def _read_globals(self) -> Values:
        values = dict(self._data(self._own[1] / "eleventyComputed"))
        for call in javascript.calls(self._code, "addGlobalData"):
            if found := re.fullmatch(
                r"""\s*["']permalink["']\s*,\s*(?:\(\)\s*=>\s*)?(.*)""", call, re.S
            ):
                values |= _script_data(f"permalink: {found[1]}")
        return values


def data_files(tree: Tree, stem: PurePosixPath) -> Values:
    """The data beside a template or a folder, such as `posts/posts.json` for `posts/posts`."""
    endings = (*DATA, ".js") if stem.name == "eleventyComputed" else DATA
    return merged(
        tree.table(name) if name.endswith(".json") else _script_data(javascript.read(tree, name))
        for name in tree.existing(*(f"{stem}{ending}" for ending in endings))
    )


def _script_data(code: str) -> Values:
    """The constants of a data file, with the pattern that its `permalink` function returns."""
    values = front_matter.literals(code)
    function = next(javascript.expressions(code, r"\bpermalink\s*(?::|(?=\())"), "")
    if function and function != "false" and javascript.constant(code, function) is None:
        paths = [text for text in javascript.strings(function) if "/" in text and "${" in text]
        pattern = re.sub(r"\$\{(?:this\.)?(\w+)\(([\w.]+)\)\}", r"${\2 | \1}", "".join(paths[-1:]))
        values["permalink"] = re.sub(r"\$\{(?:data\.)?(.*?)\}", r"{{\1}}", pattern)
        values["decided by code"] = _drops_unknown(function)
    if "=>" in code or "return" in code:  # what a function sets, it sets for some posts only
        values.pop("eleventyExcludeFromCollections", None)
    return values


def _drops_unknown(code: str) -> bool:
    """Whether the code can drop a page for a reason other than a flag or a date that we know."""
    if not re.search(r"(?:return|=>|[?:])\s*\(?false\b", code):
        return False
    is_known = any(map(visibility.is_known, re.findall(r"\w+", code)))
    by_path = re.search(r"inputPath|\.(?:includes|startsWith|endsWith|match)\(", code)
    return not is_known or bool(by_path) or javascript.tests_unknown_keys(code)
