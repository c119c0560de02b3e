"""JSON Lines: one post a line."""

import json
from collections.abc import Iterator
from pathlib import Path

from blog.errors import Invalid
from blog.exchange.decoding import mend, open_text
from blog.exchange.readers.dates import parse_date
from blog.exchange.readers.fields import FORMATS, STATUSES, Fields
from blog.exchange.record import Entry, Source
from blog.exchange.report import located

# Numbers stay as typed, so the tag 3.10 is not read as 3.1; a raw tab inside a string is let by.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)


def read(path: Path, source: Source) -> Iterator[Entry]:
    source.has_default_category = False
    with open_text(path, source.report) as file:
        for number, line in enumerate(file, 1):
            where = f"{path.name}, line {number}"
            # Files joined with `cat` keep each part's byte order mark.
            if line := mend(line, source.report, where).strip().strip("\ufeff\x1a"):
                with located(where):
                    yield _entry(_fields(line), where)


def _fields(line: str) -> Fields:
    if line in ("[", "{"):
        raise Invalid("JSON Lines has each post on one line, and no brackets around them.")
    try:
        value = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        raise Invalid(f"This is not valid JSON ({problem} at column {error.colno}).") from None
    except RecursionError:
        raise Invalid("This JSON is nested too deeply.") from None
    if not isinstance(value, dict):
        raise Invalid('Each line must be one object, like {"title": "...", "body": "..."}.')
    fields = Fields(value)
    for key in ("title", "body"):
        if not fields.has(key):
            raise Invalid(f"The post has no “{key}”.")
    for key in ("title", "body", "slug", "category", "lang"):
        if not isinstance(fields.get(key), str | None):
            raise Invalid(f"The post's “{key}” must be text.")
    return fields


def _entry(fields: Fields, where: str) -> Entry:
    category = fields.text("category")
    return Entry(
        where=where,
        title=fields.text("title"),
        body=fields.get("body") or "",
        format=fields.choice("format", FORMATS, "markdown"),
        status=fields.choice("status", STATUSES, "published"),
        slug=fields.text("slug") or None,
        date=parse_date(fields.get("date")),
        categories=[category] if category else [],
        placed_by="seed" if fields.flag("seed") else "author",
        tags=fields.names("tags"),
        lang=fields.text("lang"),
    )
