"""Splits a file into its front matter and its body: YAML, TOML, JSON, Org or bare lines."""

import json
import re
import tomllib
from typing import Any

import yaml

from blog.errors import Invalid
from blog.exchange.readers.dates import date_or_none

# Bare `Key: value` lines are front matter only with one of these: a note may well begin "Todo: ".
TELLING_KEYS = {
    "title", "date", "slug", "tags", "category", "categories", "layout", "status", "draft",
    "published", "password",
}  # fmt: skip
# The C loader recurses without a limit; no honest header opens this many brackets.
MAX_BRACKETS = 500
# Ten lines of aliases to aliases can stand for a billion values.
MAX_GROWTH = 20

_FENCED = re.compile(
    r"\s*(<!--(?:(?!-->).)*+-->\s*)?(---|\+\+\+|;;;)-*[ \t]*(yaml|toml|json|js|node)?[ \t]*\n"
    r"(|.*?\n)(?:\2|\.\.\.)-*[ \t]*(?:\n|\Z)",
    re.DOTALL,
)
_UNCLOSED = re.compile(r"\s*(?:---|\+\+\+)[ \t]*\n\s*\"?(\w+)\"?\s*[:=]")
_KEY_LINE = re.compile(r"([A-Za-z][\w-]*)[ \t]*:(?!//)[ \t]*(.*)")
_INDENTED_FLAG = re.compile(r" +(draft|published|private) *: *(true|false) *", re.IGNORECASE)
_IN_COMMENT = re.compile(r"\s*+<!--\s*+((?:\.\. .*\n\s*+)++)-->")  # Nikola's
_ORG_LINES = re.compile(r"\s*+((?:#\+\w+(?:\[\])?:.*(?:\n|\Z))+)")
_BARE_LINES = re.compile(rf"\s*+((?:{_KEY_LINE.pattern}(?:\n|\Z)(?:(?:[ \t]+|- )\S.*\n)*)+)")
# Hexo needs no rule above its YAML, only the one below. Prose ends Pelican's lines at an empty
# one, so only a key in lower case carries a header past that.
_UNOPENED = re.compile(
    r"""\s*+((?:["']?[\w-]+["']?[ \t]*:(?!//).*\n|[ \t]++\S.*\n|- .*\n|#.*\n"""
    r"""|(?:[ \t]*\n)++(?=(?:#.*\n)*+[a-z_][\w-]*:\s|---|;;;))++)(-{3,}|;{3,})[ \t]*(?:\n|\Z)"""
)
_LITERAL = re.compile(
    r"""\b(\w+)["']?[ \t]*[:=][ \t]*"""
    r"""(?:(["'])((?:\\.|(?!\2)[^\\\n])*+)\2|(true|false|\d[\w:.+-]*)\b|\[([^\[\]]*)\])"""
)
_SENTENCE = re.compile(r"(?!.*(?:draft|publish|private|hidden))(?:(?:\S+ ){3}.*|.* .*[.!?])", re.I)
_HASH_IN_TITLE = re.compile(r"^title:[ \t]*([^\"'\s>|#].* #.*)$", re.IGNORECASE | re.MULTILINE)


def split(text: str) -> tuple[dict[str, Any], str]:
    if fenced := _FENCED.match(text):
        before, mark, language, header = fenced.groups()
        language = language or {"---": "yaml", "+++": "toml", ";;;": "json"}[mark]
        if (values := _parse(header, language)) is not None:
            return values, (before or "") + text[fenced.end() :]
    elif (opening := _UNCLOSED.match(text)) and opening[1].lower() in TELLING_KEYS:
        raise Invalid("The front matter is never closed. End it with the line that opens it.")
    elif re.match(r'\s*\{\s*"', text):
        return _json(text.lstrip())
    elif comment := _IN_COMMENT.match(text):
        return _key_lines(re.sub(r"(?m)^\.\. ", "", comment[1])), text[comment.end() :]
    elif org := _ORG_LINES.match(text):
        return _org(org[1]), text[org.end() :]
    elif found := _unopened(text):
        return found
    elif bare := _BARE_LINES.match(text):
        values = _key_lines(bare[1])
        if _is_telling(values):
            return values, text[bare.end() :]
    return {}, text


def literals(script: str) -> dict[str, Any]:
    """The constants that a script assigns. It is read as text, and never run."""
    return {
        key: re.findall(r"[\"']([^\"']+)[\"']", items) or word or re.sub(r"\\(.)", r"\1", text)
        for key, _, text, word, items in reversed(_LITERAL.findall(script))
    }


def load_yaml(text: str) -> Any:
    """Parse YAML, keeping every scalar but null as text: `no` is not false, nor `3.10` 3.1."""
    is_deep = text.count("[") + text.count("{") + text.count("- - ") > MAX_BRACKETS
    values = yaml.load(text, _SlowLoader if is_deep else _Loader)
    if "*" in text and _outgrows(values, MAX_GROWTH * len(text)):
        raise yaml.YAMLError("Its aliases repeat too much.")
    return values


def _outgrows(values: Any, size: int) -> bool:
    """Whether `values`, with every alias written out, is longer than `size`."""
    waiting = [values]
    while waiting and size >= 0:
        value = waiting.pop()
        size -= len(value or "") + 1
        if isinstance(value, list | dict):
            waiting += value.values() if isinstance(value, dict) else value
    return size < 0


class _Text(yaml.constructor.BaseConstructor):
    def construct_scalar(self, node: Any) -> Any:
        return None if not node.style and node.value in ("null", "~") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        values: Any = super().construct_mapping(node, deep)
        shared = values.pop("<<", [])
        for table in shared if isinstance(shared, list) else [shared]:
            values = table | values if isinstance(table, dict) else values
        return values


class _Loader(_Text, yaml.CBaseLoader):
    pass


class _SlowLoader(_Text, yaml.BaseLoader):
    pass


def _parse(header: str, language: str) -> dict[str, Any] | None:
    """Parse the block between the two rules. None if it is prose."""
    if language == "json":
        return _json(header if header.lstrip().startswith("{") else f"{{{header}}}")[0]
    if language in ("js", "node"):
        return literals(header)
    if language == "toml":
        try:
            return tomllib.loads(header, parse_float=str)
        except (ValueError, RecursionError) as error:
            raise Invalid(f"The TOML front matter is broken: {error}.") from None
    try:
        values = load_yaml(header)
    except (yaml.YAMLError, RecursionError):
        values = header
    if values is None:
        return {}
    if not isinstance(values, dict):
        assigned = literals(header)  # TOML between YAML's rules
        return _key_lines(header, yaml_values=True) or (assigned if _is_telling(assigned) else None)
    if title := _HASH_IN_TITLE.search(header):  # to YAML, the end of "Notes #3" is a comment
        values |= {key: title[1].strip() for key in values if str(key).lower() == "title"}
    return values


def _unopened(text: str) -> tuple[dict[str, Any], str] | None:
    if not (found := _UNOPENED.match(text)):
        return None
    if found[2][0] == ";":
        return _json(f"{{{found[1]}}}")[0], text[found.end() :]
    values = _key_lines(found[1], yaml_values=True)
    is_header = "title" in values if found[1][0] == "#" else _is_telling(values)  # or a heading
    return (values, text[found.end() :]) if is_header else None


def _is_telling(values: dict[str, Any]) -> bool:
    return any(
        key.lower() in TELLING_KEYS and not _is_prose(key.lower(), str(value))
        for key, value in values.items()
    )


def _is_prose(key: str, value: str) -> bool:
    """A note may also begin "Status: the oven is nearly built."."""
    return (
        key in ("status", "date") and bool(_SENTENCE.fullmatch(value)) and not date_or_none(value)
    )


def _org(header: str) -> dict[str, Any]:
    """Hugo reads Org's header in any file. `#+tags[]:` is a list, and a date is in brackets."""
    lines = re.findall(r"(?m)^#\+(\w+)(\[\])?:(.*)", header)
    return {
        key: value.split() if is_list else re.sub(r"^[<\[](\d{4}-.*)[>\]]$", r"\1", value.strip())
        for key, is_list, value in lines
    }


def _json(text: str) -> tuple[dict[str, Any], str]:
    try:
        values, end = json.JSONDecoder(parse_float=str).raw_decode(text.lstrip())
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The JSON front matter is broken: {error}.") from None
    return values, text.lstrip()[end:]


def _key_lines(header: str, *, yaml_values: bool = False) -> dict[str, Any]:
    """Parse each key alone, so that an unquoted colon in the title loses no other key."""
    blocks: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in header.expandtabs(2).splitlines():
        if found := _KEY_LINE.match(line) or _INDENTED_FLAG.fullmatch(line):
            lines = blocks[found[1]] = [found[2]]
        elif not line.startswith("#"):
            lines.append(line)
    return {key: _value(key, lines, yaml_values) for key, lines in blocks.items()}


def _value(key: str, lines: list[str], yaml_values: bool) -> Any:
    is_list = key.lower() in ("tags", "categories", "authors")
    typed = (", " if is_list else " ").join(filter(None, map(str.strip, lines)))
    if not yaml_values and not (is_list and typed.startswith(("[", "- "))):
        return typed
    try:
        value = load_yaml("value: " + "\n".join(lines))["value"]
    except (yaml.YAMLError, RecursionError):
        return typed[1:-1] if len(typed) > 1 and typed[0] == typed[-1] in "\"'" else typed
    return typed if key.lower() == "title" and typed[:1] not in "\"'>|" else value
