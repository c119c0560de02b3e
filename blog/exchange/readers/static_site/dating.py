"""A post's date: from its front matter or its file's name, or else the best evidence left."""

import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath

from blog.errors import Invalid
from blog.exchange.readers.dates import AmbiguousDate, date_or_none, in_zone, parse_date
from blog.exchange.readers.fields import Fields
from blog.exchange.readers.static_site.git import History
from blog.exchange.readers.static_site.site_config import Page
from blog.exchange.record import Entry
from blog.exchange.report import Report

DATED_NAME = re.compile(r"(\d{4})[-_.](\d\d?)[-_.](\d\d?)(?:[-_. ]+(.*))?")
# A clone or a download gives files the time of the copy, so a recent time proves nothing.
SETTLED = timedelta(days=365)
LONG_AGO = datetime(2000, 1, 1, 12, tzinfo=UTC)

_DATED_FOLDERS = re.compile(r"(?:^|/)(\d{4})[/-](\d\d?)[/-](\d\d?)[/-]")
_FROM_FILE = re.compile(r"(?:git )?(?:created|last modified)", re.IGNORECASE)  # Eleventy's


def stated(page: Page, keys: Sequence[str], entry: Entry, report: Report) -> datetime | None:
    """The first of `keys` that has a date, unless another's is in the future."""
    given = [page.fields.get(key) for key in keys if page.fields.flag(key) is None]
    given = [Fields.of(value).get("created") or value for value in given]  # MkDocs's table
    written = [value for value in given if value and not _FROM_FILE.fullmatch(str(value))]
    for date in filter(None, map(date_or_none, written)):
        if date.timestamp() > time.time():
            return date
    dated = DATED_NAME.fullmatch(page.name) or _DATED_FOLDERS.search(str(page.file))
    named = date_or_none("-".join(dated.groups()[:3])) if dated else None
    try:
        return parse_date(written[0] if written else None) or named
    except Invalid as error:
        if named is None and entry.status != "draft":
            raise
        problem = "is ambiguous" if isinstance(error, AmbiguousDate) else "cannot be read"
        outcome = "the one in the file's name was used" if named else "the draft has none"
        report.changed(f"The date {problem}, so {outcome}", f"“{written[0]}” in {entry.label}")
        return named


def supply(entries: Sequence[Entry], root: Path, history: History, report: Report) -> None:
    """Date the entries that have no date, so that none of them passes for new."""
    undated = [entry for entry in entries if entry.date is None and entry.status != "draft"]
    for entry in undated:
        entry.date = history.added(PurePosixPath(entry.label))
        if entry.date:
            report.changed("No date was given, so that of its first commit was used", entry.label)
        elif entry.updated:
            entry.date = entry.updated
            report.changed("No date was given, so that of its last change was used", entry.label)
    known = [date for entry in entries if (date := in_zone(entry.date, UTC))]
    now = datetime.now(UTC)
    past = [date - timedelta(days=1) for date in known if LONG_AGO < date < now]
    limit = min([now - SETTLED, *past])
    for entry in (entry for entry in undated if entry.date is None):
        saved = datetime.fromtimestamp((root / entry.label).stat().st_mtime, UTC)
        if LONG_AGO < saved < limit:
            entry.date, how = saved, "the file's own time was used"
        elif past:
            entry.date, how = min(past), "it is dated the day before the oldest post"
        else:
            entry.date, how = LONG_AGO, "it is dated 1 January 2000"
        report.changed(f"No date was given, so {how}", entry.label)
