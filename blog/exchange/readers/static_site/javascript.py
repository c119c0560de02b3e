"""Settings that are JavaScript. It is read as text, and never run."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

from blog.exchange.readers.static_site import permalinks, visibility
from blog.exchange.readers.static_site.tree import Tree, Unreadable

SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".jsx", ".tsx", ".astro", ".svelte", ".vue")
# What code sorts and groups posts by. A test of any other key may be what keeps a post back.
HARMLESS = {
    "title", "slug", "tags", "tag", "category", "categories", "series", "author", "lang", "locale",
    "featured", "page", "permalink", "layout", "length", "description", "pagination",
}  # fmt: skip
# Far beyond any author's code: how often one thing is called, and how deep inside itself.
MAX_MATCHES = 1000
MAX_READINGS = 10

_STRING = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`(?:\\.|[^`\\])*+`"""
_COMMENT = re.compile(rf"({_STRING}|\\.)|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_PIECE = re.compile(rf"{_STRING}|[()\[\]{{}},;]")
_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["']([.@~][^"'\n]*)["']""")
_KEY = re.compile(r"\b(?:data|front[mM]atter|meta|attributes)(?:\??\.|\s*:\s*\{\s*|\[[\"'])(\w+)")


def read(tree: Tree, *files: str | PurePosixPath) -> str:
    """The code of these files and of the site's own modules that they import, without comments."""
    waiting, code = tree.existing(*map(str, files)), {}
    for name in waiting:
        if name not in code:
            code[name] = _COMMENT.sub(lambda found: found[1] or "", tree.text(name))
            waiting += (
                path
                for module in _IMPORT.findall(code[name])
                for path in _module(tree, name, module)
            )
    return "\n;".join(code.values())


def expressions(code: str, opening: str) -> Iterator[str]:
    """What follows each match of `opening`, up to a comma or an end that is not its own."""
    return map(str.strip, _after(code, opening, ",;"))


def calls(code: str, name: str) -> Iterator[str]:
    """The arguments of each call of `name`."""
    return _after(code, rf"\b(?:{name})\s*\(", "")


def setting(code: str, key: str) -> str | None:
    """The expression that an object gives `key`."""
    return next(expressions(code, rf"""(?<![\w.])["']?{key}["']?\s*:"""), None)


def constant(code: str, expression: str | None, depth: int = 0) -> str | None:
    """The value of a string, or of a name that `code` sets to one."""
    text = (expression or "").strip()
    if name := re.fullmatch(r"(\w+\.)?(\w+)", text):
        found = re.search(
            rf"\b{name[2]}\s*{':' if name[1] else '='}\s*({_STRING})\s*(?:[,;}}\n]|$)", code
        )
        text = found[1] if found else ""
    if not re.fullmatch(_STRING, text) or depth > 1:
        return None
    return permalinks.fill(
        text[1:-1], lambda inner: constant(code, inner, depth + 1), r"\$\{(.*?)\}"
    ) or (None if "${" in text else "")


def callbacks(code: str, name: str) -> Iterator[str]:
    """The arguments of each call of `name`, with the function that the last of them names."""
    for arguments in calls(code, name):
        last = arguments.rstrip(", \n").rpartition(",")[2].strip()
        opening = rf"\bfunction\s+{last}\b|\b{last}\s*=(?![=>])"
        yield " ".join(
            [arguments, *(islice(expressions(code, opening), 1) if last.isidentifier() else ())]
        )


def strings(code: str) -> list[str]:
    return [found[1:-1] for found in re.findall(_STRING, code)]


def tests_unknown_keys(code: str) -> bool:
    """Whether code that chooses posts looks at front matter whose meaning is not known here."""
    return any(map(is_unknown, _KEY.findall(code)))


def is_unknown(key: str) -> bool:
    return key.lower() not in HARMLESS and not visibility.is_known(key)


def _after(code: str, opening: str, stops: str) -> Iterator[str]:
    allowance = MAX_READINGS * len(code)
    for count, found in enumerate(re.finditer(opening, code)):
        text = _up_to(code, found.end(), stops)
        allowance -= len(text)
        if allowance < 0 or count > MAX_MATCHES:
            raise Unreadable("the site's scripts")
        yield text


def _up_to(code: str, start: int, stops: str) -> str:
    depth = 0
    for piece in _PIECE.finditer(code, start):
        depth += (piece[0] in ("(", "[", "{")) - (piece[0] in (")", "]", "}"))
        if depth < 0 or (depth == 0 and len(piece[0]) == 1 and piece[0] in stops):
            return code[start : piece.start()]
    return code[start:]


def _module(tree: Tree, importer: str, module: str) -> list[str]:
    """The file that an import means. `@/lib` and `@lib` are the usual aliases for `src/lib`."""
    if module[0] == ".":
        path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
    else:
        path = f"src/{module[1:].lstrip('/')}"
    endings = ("", ".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts")
    return [
        name
        for name in tree.existing(*(path + end for end in endings))
        if name.endswith(SUFFIXES[:5])
    ][:1]
