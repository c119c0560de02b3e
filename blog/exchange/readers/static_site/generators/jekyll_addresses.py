"""Jekyll's permalinks."""

import re
from datetime import datetime

import regex

from blog.exchange.readers.static_site import permalinks
from blog.exchange.readers.static_site.site_config import Page

STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
DATES = {
    "year": "%Y", "short_year": "%y", "month": "%m", "i_month": "%-m", "short_month": "%b",
    "long_month": "%B", "day": "%d", "i_day": "%-d", "y_day": "%j", "w_year": "%G", "week": "%V",
    "w_day": "%u", "short_day": "%a", "long_day": "%A", "hour": "%H", "minute": "%M",
    "second": "%S",
}  # fmt: skip


POST_NAME = re.compile(r"\d{2,4}-\d\d?-\d\d?-(.*)")
_WORD = regex.compile(r"[\p{M}\p{L}\p{Nd}]+")
_PRETTY_WORD = regex.compile(r"[\p{M}\p{L}\p{Nd}._~!$&'()+,;=@]+")


def address(
    pattern: str, page: Page, date: datetime | None, categories: list[str], **more: str
) -> str:
    """Fill in a permalink. `more` are the tokens that depend on the file's collection."""
    stem = page.file.stem
    slug = page.fields.text("slug") or (dated[1] if (dated := POST_NAME.match(stem)) else stem)
    parts = {
        "title": "-".join(_PRETTY_WORD.findall(slug)).rstrip("."),
        "slug": _slugify(slug),
        "name": _slugify(stem),
        "basename": stem,
        "categories": "/".join(dict.fromkeys(map(str.lower, categories))),
        "slugified_categories": "/".join(dict.fromkeys(map(_slugify, categories))),
        "output_ext": ".html",
        **more,
    }

    def part(token: str) -> str | None:
        name = token.removesuffix("_")
        value = date.strftime(DATES[name]) if date and name in DATES else parts.get(name)
        return None if value is None else value + token[len(name) :]

    return permalinks.fill(STYLES.get(pattern, pattern), part)


def _slugify(text: str) -> str:
    return "-".join(_WORD.findall(text)).lower()
