"""Decides, before anything is written, which entries are new and what address each will have."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, select

from blog.content import redirects, urls
from blog.content.posts.manuscript import Manuscript
from blog.content.urls import post_path
from blog.exchange.importing.traces import digest
from blog.exchange.record import Entry, Source, Status
from blog.store import tables
from blog.store.tables import posts


@dataclass(slots=True)
class Slot:
    """What planning needs of an entry, small enough to keep for a whole blog, and its outcome."""

    label: str
    kind: str
    title: str
    slug: str
    identity: str
    named: bool
    """The source itself gave it an id or a slug."""
    mark: str
    """Tells it from others that claim the same identity."""
    text: str
    """A digest of what `--update` would take."""
    size: int
    feed_id: str | None
    file: str | None
    old_urls: list[str]
    categories: list[str]
    tags: list[str]
    date: datetime | None
    lang: str
    trashed: bool
    status: Status
    withheld: str
    in_doubt: bool
    is_new: bool = True
    written_here: bool = False
    """The post that it was taken for came from no import."""
    has_twins: bool = False
    """Other entries claim the same identity."""
    post_id: int | None = None
    is_public: bool = False
    """Readers see its post once the import is done."""

    @property
    def path(self) -> str:
        return post_path(self.slug, self.kind)


def slot_for(entry: Entry) -> Slot:
    given = urls.tidy(entry.slug or "")
    slug = Manuscript(entry.title, entry.body, kind=entry.kind, slug=given).wanted_slug
    mark = digest(entry.title, str(entry.date))
    # A slug made from the title says too little: "Weekly notes" may come again next week.
    by_slug = f"slug:{slug}" if given else f"title:{slug}:{mark}"
    return Slot(
        label=entry.label,
        kind=entry.kind,
        title=entry.title,
        slug=slug,
        identity=entry.source_id or by_slug,
        named=bool(entry.source_id or given),
        mark=mark,
        text=digest(entry.title, entry.body, entry.format, entry.excerpt, entry.cover),
        size=len(entry.body),
        feed_id=entry.feed_id,
        file=entry.file,
        old_urls=entry.old_urls,
        categories=entry.categories,
        tags=entry.tags,
        date=entry.date,
        lang=entry.lang,
        status=entry.status,
        withheld=entry.withheld,
        in_doubt=entry.in_doubt,
        trashed=entry.trashed is not None,
    )


def decide(conn: Connection, distinct: Sequence[Slot], source: Source) -> None:
    """Mark the slots that are here already, and find the rest a free slug."""
    columns = posts.c["id", "kind", "slug", "title", "source_id", "feed_id", "trashed_at"]
    stored = conn.execute(select(*columns)).all()
    _recognise(distinct, stored, source)
    new = [slot for slot in distinct if slot.is_new]
    taken = {row.slug for row in stored if row.trashed_at is None}
    old = set(conn.scalars(select(tables.redirects.c.path)))

    def is_spoken_for(slug: str, kind: str) -> bool:
        """By the engine, or as the old address of a renamed post."""
        path = post_path(slug, kind)
        is_old = redirects.normal_form(path) in old and redirects.in_use(conn, path)
        return is_old or urls.is_reserved(slug, kind)

    _assign_slugs(new, taken, is_spoken_for, source)
    feed_ids = {row.feed_id for row in stored}
    for slot in new:  # a feed reader would show only one of two posts with the same id
        slot.feed_id = None if slot.feed_id in feed_ids else slot.feed_id
        feed_ids.add(slot.feed_id)


def without_repeats(slots: Sequence[Slot], source: Source) -> list[Slot]:
    seen: set[tuple[str, ...]] = set()
    for slot in slots:
        whole = (slot.identity, slot.mark, slot.text, slot.status)
        if slot.named and not source.exact and whole in seen:
            source.report.skipped("Given twice, and imported once", slot.label)
            slot.is_new, slot.old_urls, slot.file = False, [], None
        seen.add(whole)
    return [slot for slot in slots if slot.is_new]


def _recognise(slots: Sequence[Slot], stored: Sequence[Row[Any]], source: Source) -> None:
    by_identity = {row.source_id: row for row in stored}
    by_feed_id = {row.feed_id: row for row in stored}
    by_slug = {row.slug: row for row in stored}
    claims = Counter(slot.identity for slot in slots)
    twins: Counter[str] = Counter()
    for slot in slots:
        # Exports do reuse ids, and two folders can each hold an install.md.
        specific = f"{slot.identity}#{slot.mark}"
        twins[specific] += 1
        specific += f"#{twins[specific]}"
        alone = claims[slot.identity] == 1
        slot.has_twins = not alone
        sure = [by_identity.get(specific), by_identity.get(slot.identity) if alone else None]
        if source.exact:
            sure = [by_feed_id.get(slot.feed_id)]
        likely = [by_identity.get(slot.identity), by_feed_id.get(slot.feed_id)]
        if slot.identity.startswith("slug:") and not source.exact:
            likely.append(by_slug.get(slot.slug))
        matches = sure + [row for row in likely if row and row.title == slot.title]
        if row := next(filter(None, matches), None):
            _already_here(slot, row, source)
        elif not alone and not source.exact:
            slot.identity = specific


def _already_here(slot: Slot, row: Row[Any], source: Source) -> None:
    slot.is_new, slot.post_id, slot.slug, slot.kind = False, row.id, row.slug, row.kind
    slot.written_here = row.source_id is None and not source.exact
    source.report.already_here += 1


def _assign_slugs(
    slots: Sequence[Slot],
    taken: set[str],
    is_spoken_for: Callable[[str, str], bool],
    source: Source,
) -> None:
    """Give each slot the slug it asks for if that is free, then number the others."""
    clashing: dict[tuple[str, str], list[Slot]] = {}
    for slot in sorted(
        slots, key=lambda slot: (slot.status == "draft", bool(slot.withheld), not slot.named)
    ):
        if slot.trashed:
            continue
        if slot.slug in taken or is_spoken_for(slot.slug, slot.kind):
            clashing.setdefault((slot.slug, slot.kind), []).append(slot)
        else:
            taken.add(slot.slug)
    for (wanted, kind), rivals in clashing.items():
        free = (
            slug
            for slug in urls.numbered(wanted)
            if not (slug in taken or is_spoken_for(slug, kind))
        )
        for slot, slug in zip(rivals, free, strict=False):
            taken.add(slug)
            slot.slug = slug
            if slot.named:
                source.report.changed(
                    "The slug was taken, so it has a number", f"{slot.label}: {slug}"
                )
