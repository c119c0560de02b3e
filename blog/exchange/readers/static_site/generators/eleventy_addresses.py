"""Where Eleventy puts a page that has a `permalink`, which is itself a template."""

import re
from datetime import UTC
from functools import partial

from anyascii import anyascii

from blog.exchange.readers.code import Code
from blog.exchange.readers.static_site import javascript, permalinks
from blog.exchange.readers.static_site.body import conditions
from blog.exchange.readers.static_site.site_config import Page
from blog.exchange.record import Entry

DATE_PARTS = {"yyyy": "%Y", "YYYY": "%Y", "MM": "%m", "LL": "%m", "dd": "%d", "DD": "%d"}
# The slug filter's spellings, where they are not the plain letter.
SPELLINGS = str.maketrans(
    {
        "ä": "ae", "ö": "oe", "ü": "ue", "ё": "yo", "щ": "sch", "ъ": "", "ь": "", "ї": "yi",
        "є": "ye", "ξ": "ks", "χ": "x", "&": " and ",
    }
)  # fmt: skip

_DATED = re.compile(r".*?\d{4}-\d\d-\d\d-")


def permalink(page: Page, entry: Entry) -> str:
    """The page's `permalink` with its variables filled in, or nothing."""
    return permalinks.fill(decided(page)[0], partial(_output, page, entry), r"\{\{-?(.*?)-?\}\}")


def decided(page: Page) -> tuple[str, bool]:
    """The `permalink` without its conditions, and whether one of them could not be decided."""
    text, is_unsure = conditions.run(
        page.fields.text("permalink"),
        Code("", "html"),
        lambda name: page.fields.get(name) or (None if "." in name else False),
    )
    return ("" if is_unsure else text.strip()), is_unsure


def _output(page: Page, entry: Entry, expression: str) -> str | None:
    """The value of `{{ title | slugify }}` and the like."""
    name, *filters = map(str.strip, expression.split("|"))
    if name in ("date", "page.date"):
        layout = "".join(javascript.strings("".join(filters))[:1])
        layout = re.sub("|".join(DATE_PARTS), lambda found: DATE_PARTS[found[0]], layout)
        date = entry.date.astimezone(UTC) if entry.date and entry.date.tzinfo else entry.date
        return date.strftime(layout) if date and layout else None
    value = {
        "page.fileSlug": _DATED.sub("", page.name, 1),
        "page.filePathStem": f"/{page.path.parent / _DATED.sub('', page.path.stem, 1)}",
        "page.outputFileExtension": "html",
    }.get(name) or page.fields.text(name)
    for each in filters:
        if each in ("slugify", "slug"):
            words = re.sub(r"(?<=\w)'(?=[st]\b)", "", value.lower()).translate(SPELLINGS)
            words = re.sub("[À-ۿḀ-ỿ]+", lambda run: anyascii(run[0]).lower(), words)
            value = "-".join(re.findall("[a-z0-9]+", words))
        elif each.startswith(("replace", "remove")) and (texts := javascript.strings(each)):
            value = value.replace(texts[0], "".join(texts[1:2]))
        elif each not in ("lower", "downcase", "safe", "url"):
            return None
    return value or None
