"""The front matter that Eleventy gives a page from its layouts, data files and settings."""

import re
from functools import cache, partial
from pathlib import PurePosixPath

from blog.exchange.readers.fields import Fields
from blog.exchange.readers.static_site import front_matter, javascript, visibility
from blog.exchange.readers.static_site.tree import Tree, Values, merged, within

DATA = (".json", ".11tydata.json", ".11tydata.cjs", ".11tydata.mjs", ".11tydata.js")
LAYOUTS = ("", ".njk", ".liquid", ".html", ".md")
# Tags from a folder name a collection, such as "posts", and a layout's title is the site's.
NOT_INHERITED = ("tags", "title", "description")
# A key of our own, for a page whose `permalink` is a function that may drop it.
BY_CODE = "decided by code"

_GLOBAL_PERMALINK = re.compile(r"""\s*["']permalink["']\s*,\s*(?:\(\)\s*=>\s*)?(.*)""", re.DOTALL)


class Cascade:
    """Layouts give way to data files, those to front matter, and all to computed data."""

    def __init__(
        self,
        tree: Tree,
        code: str,
        content: PurePosixPath,
        layouts: PurePosixPath,
        data: PurePosixPath,
    ) -> None:
        self._tree, self._content, self._layouts = tree, content, layouts
        self._beside = cache(partial(beside, tree))
        self._globals = beside(tree, data / "eleventyComputed")
        for call in javascript.calls(code, "addGlobalData"):
            if found := _GLOBAL_PERMALINK.fullmatch(call):
                self._globals |= _script_data(f"permalink: {found[1]}")

    def values(self, file: PurePosixPath, header: Values) -> Values:
        folders = (each for each in reversed(file.parents[:-1]) if within(each, self._content))
        stems = [*(folder / folder.name for folder in folders), file.with_suffix("")]
        data = list(map(self._beside, stems))
        layouts = self._chain(Fields(merged([*data, header])).text("layout"))
        inherited = merged([self._globals, *layouts, *data])
        kept = {key: value for key, value in inherited.items() if key not in NOT_INHERITED}
        values = merged([kept, header])
        computed = Fields.of(values.get("eleventycomputed"))
        overridden = filter(computed.has, ("permalink", "draft"))
        return values | {key: computed.get(key) for key in overridden}

    def _chain(self, name: str) -> list[Values]:
        """The front matter of a layout and of those around it, the outermost first."""
        headers: dict[str, Values] = {}
        while name and name not in headers:
            found = self._tree.existing(*(f"{self._layouts / name}{ending}" for ending in LAYOUTS))
            headers[name] = self._tree.header(found[0]) if found else {}
            name = Fields(headers[name]).text("layout")
        return list(reversed(headers.values()))


def beside(tree: Tree, stem: PurePosixPath) -> Values:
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
        values[BY_CODE] = drops_unknown(function)
    if "=>" in code or "return" in code:  # what a function sets, it sets for some posts only
        values.pop("eleventyExcludeFromCollections", None)
    return values


def drops_unknown(code: str) -> bool:
    """Whether the code can drop a page for a reason other than a flag or a date that we know."""
    if not re.search(r"(?:return|=>|[?:])\s*\(?false\b", code):
        return False
    is_known = any(map(visibility.is_known, re.findall(r"\w+", code)))
    by_path = re.search(r"inputPath|\.(?:includes|startsWith|endsWith|match)\(", code)
    return not is_known or bool(by_path) or javascript.tests_unknown_keys(code)
