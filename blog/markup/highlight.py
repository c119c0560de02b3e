"""Code blocks: coloured by the language their author named, and reachable by keyboard."""

import re
from functools import cache
from html import escape

from pygments.lexer import Lexer
from pygments.token import Comment, Generic, Keyword, Literal, Name, Operator, String, _TokenType

from blog.markup.tags import text_of

# Colouring costs about a second a megabyte and some lexers are quadratic in a line's length, so
# code past these limits is shown plain.
MAX_BLOCK = 30_000
MAX_LINE = 2_000
MAX_PER_POST = 200_000

CODE_BLOCK = re.compile(r"<pre\b([^>]*)>((?:[^<]++|<(?!/?pre\b))*+)</pre>")
_LANGUAGE = re.compile(r'class="(?:[^"]* )?lang(?:uage)?-([\w+#.-]+)')

# Pygments' own short names, but few of them: static/code.css has a colour for each.
_CLASSES = {
    Comment: "c",
    Comment.Preproc: "k",
    Comment.PreprocFile: "s",
    Keyword: "k",
    Keyword.Constant: "m",
    Keyword.Type: "nb",
    Operator.Word: "k",
    Literal: "m",
    Literal.Scalar: "",
    String: "s",
    Name.Attribute: "nf",
    Name.Builtin: "nb",
    Name.Class: "nf",
    Name.Constant: "m",
    Name.Decorator: "nf",
    Name.Exception: "nb",
    Name.Function: "nf",
    Name.Tag: "nt",
    Name.Variable: "nb",
    Generic.Deleted: "gd",
    Generic.Error: "gd",
    Generic.Heading: "nf",
    Generic.Inserted: "gi",
    Generic.Prompt: "c",
    Generic.Subheading: "nf",
}
_OTHER_NAMES = {"yml": "yaml", "svg": "xml", "jsonc": "json", "shell-script": "bash"}


def highlight(html: str, code: list[str]) -> str:
    """Colour the code blocks of sanitised HTML, and list the text of each in `code`."""
    allowance = MAX_PER_POST

    def block(found: re.Match[str]) -> str:
        nonlocal allowance
        text = text_of(found[2].replace("<br>", "\n"))
        code.append(text.strip("\n"))
        named = _LANGUAGE.search(found[1] + found[2].partition(">")[0]) if "<" in found[2] else None
        named = named or _LANGUAGE.search(found[1])
        if not named or not _worth_colouring(text, allowance) or not (lexer := _lexer(named[1])):
            return found[0]
        allowance -= len(text)
        return (
            f'<pre{found[1]}><code class="language-{named[1]}">{_spans(lexer, text)}</code></pre>'
        )

    return CODE_BLOCK.sub(block, html).replace("<pre", '<pre tabindex="0"')


def _worth_colouring(text: str, allowance: int) -> bool:
    return len(text) <= min(MAX_BLOCK, allowance) and max(map(len, text.split("\n"))) <= MAX_LINE


def _lexer(language: str) -> Lexer | None:
    language = language.lower()
    name = _lexer_names().get(_OTHER_NAMES.get(language, language))
    return _load(name) if name else None


@cache
def _lexer_names() -> dict[str, str]:
    """Asking Pygments for a name it lacks makes it search every installed package for plugins."""
    from pygments.lexers import get_all_lexers

    return {alias: aliases[0] for _, aliases, *_ in get_all_lexers(False) for alias in aliases}


@cache
def _load(name: str) -> Lexer:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(name, startinline=True)  # PHP snippets seldom open with "<?php"


@cache
def _css_class(kind: _TokenType) -> str:
    return _CLASSES.get(kind, _css_class(kind.parent) if kind.parent else "")


def _spans(lexer: Lexer, text: str) -> str:
    """One span for each run of a colour. Text that the lexer would alter is left plain."""
    ended = text if text.endswith("\n") else text + "\n"
    runs: list[tuple[str, list[str]]] = []
    current = None
    for _, kind, value in lexer.get_tokens_unprocessed(ended):
        if (name := _css_class(kind)) != current:
            current, values = name, []
            runs.append((name, values))
        values.append(value)
    texts = ["".join(values) for _, values in runs]
    if "".join(texts) != ended:
        return escape(text, quote=False)
    return "".join(
        f'<span class="{name}">{escape(run, False)}</span>' if name else escape(run, False)
        for (name, _), run in zip(runs, texts, strict=True)
    )
