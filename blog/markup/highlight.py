"""Code blocks: coloured by the language their author named, and reachable by keyboard."""

import re
from functools import cache
from html import escape

from pygments.lexer import Lexer
from pygments.token import Comment, Generic, Keyword, Literal, Name, Operator, String, _TokenType

from blog.markup.lexers import lexer_for
from blog.markup.patience import Patience
from blog.markup.tags import text_of

# Colouring costs about a second a megabyte, and every lexer has some text that takes it minutes.
# Code past these limits is shown plain.
MAX_BLOCK = 30_000
MAX_PER_POST = 200_000
SECONDS_PER_POST = 0.5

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
# Stand-ins for the spans' brackets, so that a block is escaped in one call and not token by token.
_LESS, _GREATER = "\x01", "\x02"


def highlight(html: str, code: list[str]) -> str:
    """Colour the code blocks of sanitised HTML, and list the text of each in `code`."""
    allowance, patience = MAX_PER_POST, Patience(SECONDS_PER_POST)

    def block(found: re.Match[str]) -> str:
        nonlocal allowance
        text = text_of(found[2].replace("<br>", "\n"))
        code.append(text.strip("\n"))
        language = _language(found[1], found[2])
        if len(text) > min(MAX_BLOCK, allowance) or not (lexer := lexer_for(language)):
            return found[0]
        allowance -= len(text)
        spans = patience.attempt(lambda: _spans(lexer, text)) or escape(text, quote=False)
        return f'<pre{found[1]}><code class="language-{language}">{spans}</code></pre>'

    return CODE_BLOCK.sub(block, html).replace("<pre", '<pre tabindex="0"')


def _language(pre_attributes: str, content: str) -> str:
    """The language named by a class of the <pre>, or of the <code> that opens it."""
    code_tag = content.partition(">")[0] if content.startswith("<code") else ""
    named = _LANGUAGE.search(code_tag + pre_attributes)
    return named[1] if named else ""


@cache
def _css_class(kind: _TokenType) -> str:
    return _CLASSES.get(kind, _css_class(kind.parent) if kind.parent else "")


def _spans(lexer: Lexer, text: str) -> str | None:
    """One span for each run of a colour. None if the lexer would drop some of the code."""
    ended = text if text.endswith("\n") else text + "\n"
    parts: list[str] = []
    current, length = "", 0
    for _, kind, value in lexer.get_tokens_unprocessed(ended):
        if (name := _css_class(kind)) != current:
            parts.append(_switch(current, name))
            current = name
        parts.append(value)
        length += len(value)
    if length != len(ended):
        return None
    parts.append(_switch(current, ""))
    return escape("".join(parts), quote=False).replace(_LESS, "<").replace(_GREATER, ">")


@cache
def _switch(old: str, new: str) -> str:
    closing = f"{_LESS}/span{_GREATER}" if old else ""
    return closing + (f'{_LESS}span class="{new}"{_GREATER}' if new else "")
