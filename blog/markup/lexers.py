"""Pygments' lexers by name. Each takes up to 40 ms to load, so that waits for its first use."""

from functools import cache

from pygments.lexer import Lexer

_OTHER_NAMES = {"yml": "yaml", "svg": "xml", "jsonc": "json", "shell-script": "bash"}


def lexer_for(language: str) -> Lexer | None:
    """The lexer for the language that a code block names. None is ever guessed."""
    if not language:
        return None
    language = language.lower()
    name = _known_names().get(_OTHER_NAMES.get(language, language))
    return _load(name) if name else None


@cache
def _known_names() -> dict[str, str]:
    """Pygments' built-in lexer names. Asking for another makes it search for plugins."""
    from pygments.lexers import get_all_lexers

    return {alias: aliases[0] for _, aliases, *_ in get_all_lexers(False) for alias in aliases}


@cache
def _load(name: str) -> Lexer:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(name, startinline=True)  # PHP snippets seldom open with "<?php"
