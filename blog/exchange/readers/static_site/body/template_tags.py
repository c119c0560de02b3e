"""Liquid tags, Hugo and Zola shortcodes and wiki links, turned into Markdown or HTML.

A reference to another post becomes a link to its file, which the importer then resolves.
"""

import re
import textwrap
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial
from html import escape
from urllib.parse import quote

from blog.exchange.readers import snippets
from blog.exchange.readers.code import Code
from blog.exchange.report import Report

_OPEN = r"(?:\{%-?|\{\{[<%])\s*"  # Liquid's or Hugo's
_CLOSE = r"\s*(?:-?%\}|/?[>%]\}\})"


def _pair(tag: str, content: str, arguments: str = "") -> str:
    """A pattern for a tag, its content and its end tag. It stops at the next opening tag."""
    return (
        rf"{_OPEN}{tag}\b{arguments}{_CLOSE}(?P<{content}>(?:(?!{_OPEN}{tag}\b).)*?)"
        rf"{_OPEN}(?:end|/\s*){tag}{_CLOSE}"
    )


_RAW = _pair("raw", "raw")
_FORMS = (
    _RAW,
    _pair("(?:highlight|codeblock)", "code", r"(?P<language>[^{}]*?)"),
    # {{</* shown */>}}, Hugo's way to write a shortcode without running it
    r"\{\{(?P<bracket>[<%])/\*(?P<escaped>.{0,1000}?)\*/(?P<closing>[>%])\}\}",
    # {% name arguments %} or {{< name arguments >}}
    _OPEN + rf"(?P<name>/?\w[\w./-]*)(?P<arguments>(?:(?!{_OPEN}).){{0,2000}}?)" + _CLOSE,
    # {{ output }}
    r"\{\{-?\s*(?P<output>[^{}]{1,1000}?)\s*-?\}\}",
    # [[Note#heading|shown]] or ![[image.png]]
    r"(?P<bang>!?)\[\[(?P<note>[^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|(?P<shown>[^\[\]\n]*))?\]\]",
    # {: .class} or {:target="_blank"}
    r"(?P<attributes>\{:\s*(?:[.#][\w-]|[\w-]+=[\"']|toc\b|no_toc\b)[^{}\n]*\})",
)
_TAG = re.compile("(?=[{!\\[])(?:" + "|".join(_FORMS) + ")", re.DOTALL)
# Pelican's way to name the language of an indented block.
_MARKED_CODE = re.compile(r"^(?: {4}|\t):::(\w+).*((?:\n+(?: {4}|\t).*)+)", re.MULTILINE)
_RAW_PAIR = re.compile(_RAW, re.DOTALL)
_SITE_ROOT = re.compile(r"site\.(?:base_?url|url)(?:\s*\|\s*\w+)?")
_FILTERED_URL = re.compile(
    r"""(["'])(.*?)\1(?:\s*\|\s*(?:(?:relative_|absolute_)?url|prepend:\s*site\.\w+))+"""
)
_CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)$", re.IGNORECASE)

Arguments = dict[str, str]


@dataclass(frozen=True, slots=True)
class Converter:
    """`notes` are the case-folded names of the folder's files, which a wiki link may point to."""

    format: str
    page: Callable[[str], str]
    notes: Container[str]
    report: Report
    label: str

    def convert(self, text: str) -> str:
        if self.format == "markdown" and ":::" in text:
            text = _MARKED_CODE.sub(partial(_fenced, Code(text, self.format)), text)
        code = Code(text, self.format)
        parts, position = [], 0
        while found := _TAG.search(text, position):
            span = code.span_at(found.start())
            # In code, drop the raw tags and escapes: the generator did not show them either.
            guards_it = span and found["raw"] is not None and found.end() <= span[1]
            if span and not (guards_it or found["escaped"]):
                parts.append(text[position : found.start() + 1])
                position = found.start() + 1
            else:
                parts += text[position : found.start()], self._replace(found)
                position = found.end()
        return "".join(parts) + text[position:]

    def _replace(self, found: re.Match[str]) -> str:
        if found["raw"] is not None:
            return _unguarded(found)
        if found["escaped"]:
            return f"{{{{{found['bracket']}{found['escaped']}{found['closing']}}}}}"
        if found["code"] is not None:
            return self._code(found)
        if found["note"]:
            return self._wiki_link(found)
        if found["attributes"]:
            self.report.changed("Styling marks like {: .note} were removed", self.label)
            return ""
        if found["output"]:
            converted = self._output(found)
        else:
            converted = self._tag(found["name"], found["arguments"])
        if converted is not None:
            return converted
        place = f"{found[0][:50]} in {self.label}"
        self.report.changed("Unknown template tags were left as typed", place)
        return found[0]

    def _code(self, found: re.Match[str]) -> str:
        language = snippets.arguments(found["language"]).get("0", "").removeprefix("lang:")
        code = _RAW_PAIR.sub(_unguarded, found["code"]).strip("\n").rstrip()
        if self.format == "html":
            return snippets.code_block(code, language)
        before = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
        indent, start = ("", "\n") if before.strip() else (before, "")
        fence = _fence_for(code)
        lines = textwrap.indent(textwrap.dedent(code), indent) if indent else code
        end = "" if _after(found) in "\n" else "\n"
        return f"{start}{fence}{language}\n{lines}\n{indent}{fence}{end}"

    def _output(self, found: re.Match[str]) -> str | None:
        expression = found["output"]
        if _SITE_ROOT.fullmatch(expression):
            return "" if _after(found) in ("/", "{") else "/"
        if address := _FILTERED_URL.fullmatch(expression):
            return "/" + address[2].lstrip("/") if "://" not in address[2] else address[2]
        if call := _CALL.fullmatch(expression):
            return self._tag(call[1], call[2])
        return self.page(expression[5:]) or None if expression.startswith("page.") else None

    def _tag(self, name: str, arguments: str) -> str | None:
        convert = _TAGS.get(name.lower())
        return convert(snippets.arguments(arguments)) if convert else None

    def _wiki_link(self, found: re.Match[str]) -> str:
        name = found["note"].strip()
        if found["bang"] and _PICTURE.search(name):
            return f"![]({quote(name)})"
        if self.format == "markdown" and name.rpartition("/")[2].casefold() in self.notes:
            return f"[{found['shown'] or name}]({quote(name)}.md)"
        return found[0]


def _fence_for(code: str) -> str:
    return "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))


def _fenced(code: Code, found: re.Match[str]) -> str:
    span, lines = code.span_at(found.start()), textwrap.dedent(found[2])
    if not span or span[0] != found.start():
        return found[0]
    return f"{_fence_for(lines)}{found[1]}{lines}\n{_fence_for(lines)}"


def _unguarded(found: re.Match[str]) -> str:
    """What stood between `raw` and `endraw`, without the lines that those two had to themselves."""
    inner = found["raw"]
    if found.string[found.start() - 1 : found.start()] in "\n":
        inner = inner.removeprefix("\n")
    return inner.removesuffix("\n") if _after(found) in "\n" else inner


def _after(found: re.Match[str]) -> str:
    return found.string[found.end() : found.end() + 1]


def _first(arguments: Arguments, *keys: str) -> str:
    return next((arguments[key] for key in keys if arguments.get(key)), "")


def _reference(arguments: Arguments) -> str | None:
    path, mark, fragment = _first(arguments, "path", "0").partition("#")
    if path and not re.search(r"\.[a-z]\w{1,7}$", path):
        path = path.rstrip("/") + ".md"
    return path.replace(" ", "%20") + mark + fragment or None


def _post_link(arguments: Arguments) -> str | None:
    target = _reference(arguments)
    return target and snippets.link(target, escape(_first(arguments, "1", "0")))


def _figure(arguments: Arguments) -> str | None:
    values = list(arguments.values())
    src = _first(arguments, "src", "path") or next(filter(_PICTURE.search, values), "")
    if not src:
        return None
    following = values[values.index(src) + 1 :] if "0" in arguments else []
    alt = arguments.get("alt") or " ".join(value for value in following if not value.isdigit())
    picture = snippets.image(src, alt)
    if link := arguments.get("link"):
        picture = snippets.link(link, picture)
    caption = " ".join(arguments[key] for key in ("title", "caption", "attr") if key in arguments)
    return snippets.figure(picture, escape(caption)) + "\n" if caption else picture


def _embed(address: str, keys: tuple[str, ...] = ("0", "id")) -> Callable[[Arguments], str | None]:
    def convert(arguments: Arguments) -> str | None:
        if (given := _first(arguments, "url", "id", "0")).startswith("http"):
            return snippets.embed(given)
        parts = [arguments[key] for key in keys if key in arguments]
        return snippets.embed(address.format(id=parts[-1], path="/".join(parts))) if parts else None

    return convert


_TAGS: dict[str, Callable[[Arguments], str | None]] = {
    **dict.fromkeys(("post_url", "post_path", "link", "ref", "relref"), _reference),
    **dict.fromkeys(("figure", "image", "img", "asset_img"), _figure),
    **dict.fromkeys(
        ("tweet", "twitter", "x"), _embed("https://x.com/i/status/{id}", ("0", "1", "id"))
    ),
    "post_link": _post_link,
    "youtube": _embed("https://www.youtube.com/watch?v={id}"),
    "vimeo": _embed("https://vimeo.com/{id}"),
    "gist": _embed("https://gist.github.com/{path}", ("0", "1")),
    "instagram": _embed("https://www.instagram.com/p/{id}/"),
}
