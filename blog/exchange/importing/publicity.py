"""Whether an entry becomes public, and the reason that the report gives if it does not."""

from blog.exchange.record import Entry, Status
from blog.exchange.report import Report

NOT_LISTED = "Not in the old site's sitemap"
UNCLEAR = "It cannot be told which of the sitemap's addresses is its own"

_PLAIN_REASONS: dict[Status, str] = {
    "published": "",
    "scheduled": "Scheduled for later",
    "draft": "A draft",
    "private": "Private",
}


def settle(entry: Entry) -> None:
    """A reason to withhold an entry counts for more than its status."""
    if (entry.withheld or entry.in_doubt) and entry.status != "draft":
        entry.status = "private"
        entry.withheld = entry.withheld or "Nothing shows that it was public"


def reason(entry: Entry, status: Status) -> str:
    """Why an entry that is stored with this status is not public, or nothing if it is."""
    return "In the trash" if entry.trashed else entry.withheld or _PLAIN_REASONS[status]


def count(report: Report, entry: Entry, status: Status) -> None:
    report.count(entry.kind, "in the trash" if entry.trashed else status)
    if why := reason(entry, status):
        report.withheld(why, entry.label)
