"""The languages that a generator reads in a post besides Markdown."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Dialect:
    """The defaults are for a file whose generator is not known, and hide what any would hide."""

    liquid: bool = True
    """`{% comment %}` and conditions, as Liquid and Nunjucks write them."""
    nunjucks: bool = True
    """`{# remarks #}`"""
    runs_in_code: bool = False
    """Templates are run before Markdown is read, so a code block does not protect their tags."""
    obsidian: bool = True
    """`%%remarks%%`"""
    mdx: bool = False
    """`import` and `export` lines."""
    hides: Callable[[str], bool | None] = lambda shortcode: None
    """Whether the site's own shortcode hides its content. None if the site does not define it."""
