"""Why a file was not public. Each generator and theme has its own way to say so."""

import re
import time
from dataclasses import dataclass

from blog.exchange.readers.dates import parse_date
from blog.exchange.readers.fields import STATUSES, Fields, keyword
from blog.exchange.record import Status

DATE_KEYS = (
    "publishDate", "pubDate", "pubDatetime", "published_at", "published_date", "published_on",
    "published_time", "publish_at", "publish_on", "date_published", "publication_date", "date",
    "published", "post_date", "posted", "created", "created_at", "date_created",
    "scheduled", "scheduled_at", "embargo",
)  # fmt: skip
DRAFT = ("draft", "is_draft", "wip", "unpublished", "headless")
SHOWN = ("published", "is_published", "publish", "dg-publish", "render")
UNLISTED = ("hidden", "hide", "unlisted", "eleventyExcludeFromCollections")
PRIVATE = ("private", "is_private")
OPEN_TO_ALL = {"", "public", "all", "everyone", "free"}
EXPIRY = ("expiryDate", "unpublishdate")
KEYS = (
    *DRAFT, *SHOWN, *UNLISTED, *PRIVATE, *EXPIRY, "status", "build", "public", "visible",
    "listed", "visibility", "access",
)  # fmt: skip

# The keys and tags of the many plugins that lock a page.
LOCK = re.compile(
    r"passw(?:or)?d|passphrase|passcode|^pwd$|crypt(?:ed|or|ion)?(?:key)?$|encrypt"
    r"|^(?:is)?(?:protect|lock)(?:ed)?$|^secret(?:key)?$|paywall|^premium$|(?:member|subscriber)s?only",
    re.IGNORECASE,
)

_KNOWN = Fields(dict.fromkeys((*KEYS, *DATE_KEYS), True))


@dataclass(frozen=True, slots=True)
class Withheld:
    """`in_doubt` means that nothing says no either, so that the old sitemap may decide."""

    reason: str
    status: Status = "draft"
    in_doubt: bool = False


def doubt(reason: str) -> Withheld:
    return Withheld(reason, "private", in_doubt=True)


def perhaps_draft(reason: str, is_site: bool) -> Withheld:
    """A sign of a draft that generators ignore, so that a site may have shown the post anyway."""
    return doubt(reason) if is_site else Withheld(reason)


LOCKED = Withheld("Behind a password or encrypted", "private")
OUTSIDE = Withheld("Outside the folders that the site is built from")
EXCLUDED = Withheld("Left out by the site's settings")
IN_DRAFTS = Withheld("In a folder of drafts")
NO_PAGE = Withheld("Set to have no page of its own")
UNDERSCORED = Withheld("Not built, because its name or its folder's begins with _")


def is_known(key: str) -> bool:
    return _KNOWN.has(key)


def withheld(fields: Fields, *, is_site: bool) -> Withheld | None:
    """What the front matter says. Any value but a plain "no" sets a flag, to be safe."""
    word = _status_word(fields)
    stated = STATUSES.get(word)
    shown = map(fields.flag, SHOWN)
    if stated == "draft" or _is_set(fields, *DRAFT) or False in shown:
        return Withheld("")
    render = fields.table("build").text("render").lower()
    if fields.flag("permalink") is False or render in ("never", "link", "false"):
        return NO_PAGE
    unknown = None if stated else perhaps_draft(f"Its status is “{word}”", is_site)
    return _restriction(fields, stated) or unknown


def _status_word(fields: Fields) -> str:
    state = keyword(fields.text("state"))  # it may as well be Texas
    word = keyword(fields.text("status", "post_status"))
    return word or (state if state in STATUSES else "published")


def _restriction(fields: Fields, stated: Status | None) -> Withheld | None:
    if _is_set(fields, *filter(LOCK.search, fields.unread())):
        return LOCKED
    if (
        _is_set(fields, *PRIVATE)
        or False in map(fields.flag, ("public", "visible", "listed"))
        or {fields.text(key).lower() for key in ("visibility", "access")} - OPEN_TO_ALL
    ):
        return Withheld("", "private")
    # As a list, `hide` and its like name parts of the theme, or single collections.
    flags = (key for key in UNLISTED if fields.text(key))
    never_listed = fields.table("build").text("list").lower() in ("never", "false")
    if stated == "private" or never_listed or _is_set(fields, *flags):
        return Withheld("Hidden from the old site's lists", "private")
    expiry = parse_date(fields.get(*EXPIRY))
    if expiry and expiry.timestamp() < time.time():
        return Withheld("Its expiry date has passed", "private")
    return Withheld("", stated) if stated == "scheduled" else None


def _is_set(fields: Fields, *keys: str) -> bool:
    return any(fields.get(key) and fields.flag(key) is not False for key in keys)
