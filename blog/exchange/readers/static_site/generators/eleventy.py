"""Eleventy builds every template in its input folder, at its path there or its `permalink`."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from blog.exchange.readers.static_site import javascript, patterns, visibility
from blog.exchange.readers.static_site.body.dialect import Dialect
from blog.exchange.readers.static_site.generators import eleventy_data
from blog.exchange.readers.static_site.generators.eleventy_addresses import decided, permalink
from blog.exchange.readers.static_site.site_config import Page, SiteConfig
from blog.exchange.readers.static_site.tree import TOP, Tree, Unreadable, Values, place, within
from blog.exchange.readers.static_site.visibility import Withheld
from blog.exchange.record import Entry

CONFIGS = (
    ".eleventy.js",
    ".eleventy.cjs",
    *(f"eleventy.config.{end}" for end in ("js", "mjs", "cjs", "ts")),
)


def find(tree: Tree) -> SiteConfig | None:
    package = tree.text("package.json")
    if tree.existing(*CONFIGS, ".eleventyignore") or '"@11ty/eleventy"' in package:
        commands = " ".join(re.findall(r'eleventy [^"&|;]*', package))
        return Eleventy(tree, dict(re.findall(r"--(\w+)[= ]'?([^\s']+)", commands)))
    return None


class Eleventy(SiteConfig):
    name = "Eleventy"

    def __init__(self, tree: Tree, options: dict[str, str]) -> None:
        """`options` are those of the commands in package.json, which win over the settings."""
        self._tree = tree
        self._config = (tree.existing(options.get("config", ""), *CONFIGS) or [CONFIGS[0]])[0]
        self._code = code = javascript.read(tree, self._config)
        self.content = place(options.get("input") or self._folder("input", ""))
        prefix = javascript.constant(code, javascript.setting(code, "pathPrefix") or "")
        self.url = f"/{(options.get('pathprefix') or prefix or '').strip('/')}"
        includes = self._folder("includes", "_includes")
        layouts = self._in_content(self._folder("layouts", includes))
        data = self._in_content(self._folder("data", "_data"))
        output = place(options.get("output") or self._folder("output", "_site"))
        self._machinery = [output, layouts, data, self._in_content(includes)]
        self._ignored = list(self._ignores())
        self._formats = _formats(code, options.get("formats", ""))
        self._engines = {".md": _engine(code, "markdown"), ".html": _engine(code, "html")}
        callbacks = javascript.callbacks(code, "addPreprocessor|addGlobalData")
        self._is_by_code = any(map(eleventy_data.drops_unknown, callbacks))
        self._cascade = eleventy_data.Cascade(tree, code, self.content, layouts, data)

    def is_machinery(self, file: PurePosixPath) -> bool:
        if any(within(file, each) and not within(self.content, each) for each in self._machinery):
            return True
        # Where the whole folder is the input, Markdown is built wherever it lies.
        return super().is_machinery(file) and (bool(self.content.parts) or file.suffix != ".md")

    def values(self, file: PurePosixPath, header: Values) -> Values:
        return self._cascade.values(file, header)

    def withheld(self, page: Page) -> Withheld | None:
        if patterns.matches(self._ignored, page.file) or page.file.suffix[1:] not in self._formats:
            return visibility.EXCLUDED
        address, is_unsure = decided(page)
        if address == "false" or (page.fields.text("permalink") and not address and not is_unsure):
            return visibility.NO_PAGE
        if is_unsure or self._is_by_code or page.fields.flag(eleventy_data.BY_CODE):
            return visibility.doubt("Code in the site's settings decides whether it is built")
        return None

    def dialect_of(self, page: Page) -> Dialect:
        usual = self._engines.get(page.file.suffix, "")
        engine = page.fields.text("templateEngineOverride") or usual
        runs = bool(re.search("liquid|njk", engine))
        obsidian = self._tree.is_vault
        return Dialect(liquid=runs, nunjucks="njk" in engine, runs_in_code=True, obsidian=obsidian)

    def addresses(self, page: Page, entry: Entry) -> list[str]:
        path = page.path
        if own := permalink(page, entry):
            return [own]
        stands_for_folder = path.stem in ("index", path.parent.name)
        return [f"{path.parent if stands_for_folder else path.with_suffix('')}/"]

    def _in_content(self, folder: str) -> PurePosixPath:
        return place(posixpath.normpath(self.content / (folder or "_includes")))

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


def _formats(code: str, on_command_line: str) -> list[str]:
    """The endings of the files that are built."""
    setting = javascript.setting(code, "templateFormats") or ""
    given = javascript.strings(" ".join([*javascript.calls(code, "setTemplateFormats"), setting]))
    chosen = on_command_line or " ".join(given) or "md html"
    return re.findall(r"\w+", " ".join([chosen, *javascript.calls(code, "addTemplateFormats")]))


def _engine(code: str, format: str) -> str:
    calls = javascript.calls(code, f"set{format.title()}TemplateEngine")
    return javascript.setting(code, f"{format}TemplateEngine") or next(calls, "liquid")
