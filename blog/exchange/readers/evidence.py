"""An entry is public only if its export says so, in words that are known to mean that."""

from blog.exchange.readers.fields import STATUSES, keyword
from blog.exchange.record import Entry

FOR_MEMBERS = "For members or paying readers"
BY_EMAIL = "Sent by email only"
PRIVATE_BLOG = "The whole blog was private"
PASSWORD = "Protected by a password"


def set_status(entry: Entry, word: str, barrier: str = "") -> None:
    """Apply the export's own word for a status. `barrier` is what else kept readers out."""
    status = STATUSES.get(keyword(word))
    entry.status = status or "draft"
    if barrier and status != "draft":
        entry.status, entry.withheld = "private", barrier
    elif status is None:
        entry.withheld = f"The status “{word}” is not known" if word else "It has no status"
        entry.in_doubt = True
