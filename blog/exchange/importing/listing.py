"""Which of a sitemap's addresses each entry had, and so whether it was public.

An entry is matched first by the addresses that its reader gave it, then by its name. Either way
the address and the entry must each be the other's one best fit.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PurePosixPath

from anyascii import anyascii

from blog.content.redirects import normal_form
from blog.errors import Invalid
from blog.exchange.importing import publicity
from blog.exchange.importing.plan import Slot
from blog.exchange.readers.dates import in_zone
from blog.exchange.record import Source
from blog.exchange.urls import split
from blog.store.columns import now

TAG_FOLDERS = {"tag", "tags", "label"}
CATEGORY_FOLDERS = {"category", "categories"}
# What lies in these is a list of posts, though it may be named like one.
LIST_FOLDERS = {*TAG_FOLDERS, *CATEGORY_FOLDERS, "author", "authors", "series", "topic", "topics"}
# With more entries or addresses of one name than this, comparing every pair would take too long.
MAX_PAIRS = 250_000

_FILE_END = re.compile(r"(?:/index)?\.(?:html?|php|aspx?)$")
_DATE = re.compile(r"/((?:19|20)\d\d)(?:[/-](\d\d?))?(?:[/-](\d\d?))?(?=[/-])")
_DATE_IN_NAME = re.compile(r"^\d{4}-\d\d?-\d\d?-(?=.)")


@dataclass(frozen=True, slots=True)
class Fit:
    """An entry, by its number, and an address that may be its own. A higher score is better."""

    entry: int
    url: str
    score: tuple[int, ...]


def apply(urls: Sequence[str], slots: Sequence[Slot], source: Source) -> None:
    """Give each slot its listed address, and withhold those that have none."""
    stated = list(_by_address(urls, slots, source))
    found = _best(stated)
    rest = _rest(urls, slots, found, {fit.url for fit in stated})
    named = list(_by_name(*rest, {_shape(url) for url in found.values()}))
    found |= _best(named)
    kinds = {"post"} & {slot.kind for slot in slots if slot.status == "published"}
    if slots and not (found and kinds <= {slots[number].kind for number in found}):
        raise Invalid(
            f"None of the sitemap's {len(urls):,} addresses, such as {urls[len(urls) // 2]}, is "
            "that of a post in this export, so every post would be hidden. Give the sitemap "
            "that lists this blog's posts, or import without one."
        )

    taken = {key(url) for url in found.values()}
    contested = {fit.entry for fit in stated + named if key(fit.url) not in taken}
    for number, slot in enumerate(slots):
        own = found.get(number)
        _settle(slot, bool(own), number in contested)
        if own and key(own) not in map(key, slot.old_urls):
            source.report.changed("The sitemap gave its old address", f"{slot.label}: {own}")
        others = [url for url in slot.old_urls if key(url) not in taken]
        same = [url for url in slot.old_urls if own and key(url) == key(own)]
        slot.old_urls = [own, *same, *others] if own else others
    _name_lists([url for url in urls if key(url) not in taken], slots, source)


def key(url: str) -> str:
    """What the spellings of one address have in common."""
    address = split(url)
    path = unicodedata.normalize("NFC", normal_form(address.path))
    return (_FILE_END.sub("", path) or "/") + (f"?{address.query}" if address.query else "")


def _settle(slot: Slot, is_listed: bool, is_contested: bool) -> None:
    date = in_zone(slot.date, now().tzinfo)
    if is_listed and slot.in_doubt and (slot.status != "draft" or _is_stated(slot)):
        slot.status, slot.withheld = "published", ""
    elif not is_listed and slot.status == "published" and not (date and date > now()):
        slot.status = "private"  # one that is still to come could not be listed yet
        slot.withheld = publicity.UNCLEAR if is_contested else publicity.NOT_LISTED
    slot.in_doubt = False


def _best(fits: Sequence[Fit]) -> dict[int, str]:
    """The pairs in which neither side has another fit as good."""
    by_side: dict[int | str, list[tuple[int, ...]]] = defaultdict(list)
    for fit in fits:
        by_side[fit.entry].append(fit.score)
        by_side[fit.url].append(fit.score)
    tops = {side: max(scores) for side, scores in by_side.items()}
    sure = {side: top for side, top in tops.items() if by_side[side].count(top) == 1}
    return {f.entry: f.url for f in fits if sure.get(f.entry) == f.score == sure.get(f.url)}


def _by_address(urls: Sequence[str], slots: Sequence[Slot], source: Source) -> Iterator[Fit]:
    """A public post counts before a hidden one, and a post's own address before an alias."""
    prefix = key(source.url).rstrip("/") or key(source.prefix).rstrip("/")
    listed = {key(url): url for url in reversed(urls)}
    for number, slot in enumerate(slots):
        ranks: dict[str, int] = {}
        for rank, own in enumerate(map(key, [slot.path] * source.exact + slot.old_urls)):
            if url := listed.get(own) or listed.get(prefix + own):
                ranks.setdefault(url, rank)
        # A guess at the address of a draft is more likely that of a post of the same name.
        if ranks and (slot.status != "draft" or _is_stated(slot)):
            url = min(ranks, key=ranks.__getitem__)
            yield Fit(number, url, (_is_live(slot), ranks[url] == 0))


def _rest(
    urls: Sequence[str], slots: Sequence[Slot], found: dict[int, str], claimed: set[str]
) -> tuple[list[str], dict[int, Slot]]:
    """The addresses and the entries that are left to match by name."""
    owned = {key(url) for number in found for url in slots[number].old_urls} | set(
        map(key, claimed)
    )
    free = {key(url): url for url in reversed(urls) if key(url) not in owned}
    # Where the export states addresses and the sitemap agrees, none of them was a guess.
    are_stated = any(_is_stated(slots[number]) for number in found)
    return (
        [url for path, url in free.items() if LIST_FOLDERS.isdisjoint(path.split("/")[:-1])],
        {
            number: slot
            for number, slot in enumerate(slots)
            if number not in found and not (are_stated and _is_stated(slot))
        },
    )


def _by_name(urls: Sequence[str], slots: dict[int, Slot], shapes: set[str]) -> Iterator[Fit]:
    """`shapes` are those that the addresses of posts are already known to have."""
    entries: dict[str, dict[int, bool]] = defaultdict(dict)
    for number, slot in slots.items():
        entries[_plain(slot.title)][number] = False
        for path in (slot.slug, *map(key, slot.old_urls[:1]), _without_suffix(slot.file or "")):
            entries[_name(path)][number] = True
    entries.pop("", None)
    names = {url: _name(key(url)) for url in urls}
    rivals, sizes = Counter(names.values()), Counter(map(_shape, urls))
    hits = Counter(_shape(url) for url in urls if names[url] in entries)
    for url, name in names.items():
        candidates, shape = entries.get(name, {}), _shape(url)
        # Among pages that are mostly no posts, one that is named like a post is none either.
        is_likely = shape in shapes or 2 * hits[shape] >= sizes[shape]
        if not is_likely or len(candidates) * rivals[name] > MAX_PAIRS:
            continue
        path = key(url)
        folders = set(map(_plain, path.split("/")[:-1]))
        for number, is_slug in candidates.items():
            slot = slots[number]
            if (agreement := _date_agreement(path, slot)) is not None:
                shared = len(folders & _folders(slot))
                yield Fit(number, url, (agreement, is_slug, shared, _is_live(slot)))


def _name_lists(urls: Iterable[str], slots: Sequence[Slot], source: Source) -> None:
    """Have the listed pages of tags and categories lead to ours."""
    names = {_plain(name): name for slot in slots for name in slot.tags + slot.categories}
    for url in urls:
        folder, last = ["", *key(url).split("/")][-2:]
        if (name := names.get(_plain(last))) and folder in TAG_FOLDERS | CATEGORY_FOLDERS:
            known = source.tag_urls if folder in TAG_FOLDERS else source.category_urls
            known.setdefault(url, name)


def _date_agreement(path: str, slot: Slot) -> int | None:
    """How many parts of a date the address shares with the entry, or None if they differ."""
    if not (slot.date and (found := _DATE.search(path))):
        return 0
    written = [int(part) for part in found.groups() if part]
    near = (slot.date + timedelta(hours=hours) for hours in (-14, 0, 14))  # in any time zone
    is_near = any([day.year, day.month, day.day][: len(written)] == written for day in near)
    return len(written) if is_near else None


def _folders(slot: Slot) -> set[str]:
    return set(
        map(_plain, [*PurePosixPath(slot.file or "").parent.parts, *slot.categories, slot.lang])
    ) - {""}


def _is_live(slot: Slot) -> bool:
    return slot.status == "published" and not slot.trashed


def _is_stated(slot: Slot) -> bool:
    return any(split(url).netloc and not split(url).query for url in slot.old_urls[:1])


def _shape(url: str) -> str:
    """Its folder, whatever the numbers in it."""
    return re.sub(r"\d+", "0", key(url).rpartition("/")[0])


def _without_suffix(file: str) -> str:
    return file.rpartition(".")[0].removesuffix("/index")


def _name(path: str) -> str:
    return "" if "?" in path else _plain(_DATE_IN_NAME.sub("", path.rpartition("/")[2]))


def _plain(name: str) -> str:
    """Without what generators' slugs differ in: letter case, accents and punctuation."""
    return "".join(filter(str.isalnum, anyascii("".join(filter(str.isalnum, name))))).lower()
