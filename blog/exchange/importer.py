"""An import from start to finish. It is all or nothing, and never holds up another writer.

Entries are read once into a spool file, so memory stays flat while the whole blog is surveyed:
which posts are new, what their addresses will be, which categories were really chosen. Then each
is relinked, rendered and stored hidden, and one commit reveals them.
"""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import select

from blog.content import categories, manuscript, media, settings, text
from blog.content.visibility import status_of
from blog.errors import Invalid
from blog.exchange import convert, files, formats, plan, site_settings, workspace
from blog.exchange.addresses import Addresses
from blog.exchange.attachments import Attachments
from blog.exchange.filing import Filing
from blog.exchange.links import Relinker
from blog.exchange.plan import Slot
from blog.exchange.record import Entry, Options, Source
from blog.exchange.report import Report
from blog.exchange.writer import Ready, Writer
from blog.markup.elements import Picture
from blog.store import tables
from blog.store.database import Database

Progress = Callable[[str, float], None]


def import_path(
    db: Database, path: Path, options: Options | None = None, progress: Progress | None = None
) -> Report:
    """Import a file, a folder or a zip, whatever its format. It does not index."""
    options, progress = options or Options(), progress or (lambda step, fraction: None)
    source = Source(Report(dry_run=options.dry_run), url=settings.parse("url", options.old_url))
    with workspace.opened(db) as space, (space.folder / "spool").open("w+b") as spool:
        progress("Reading", 0)
        try:
            if files.is_zip(path):
                path = files.unpack(path, space.folder / "files" / path.stem, source.report)
            slots = _spool(path, source, spool)
        except OSError as error:
            raise Invalid(f"{error.filename or path}: {error.strerror}.") from None
        _Import(space, path, options, source, slots).run(spool, progress)
    return source.report


def _spool(path: Path, source: Source, spool: BinaryIO) -> list[Slot]:
    slots = []
    for entry in formats.read(path, source):
        slots.append(plan.slot_for(entry))
        pickle.dump(entry, spool)
    if not slots and not source.exact:
        problems = source.report.names("bad")
        raise Invalid(problems[0] if problems else f"{path.name}: There are no posts in it.")
    spool.seek(0)
    return slots


class _Import:
    def __init__(
        self,
        space: workspace.Workspace,
        path: Path,
        options: Options,
        source: Source,
        slots: list[Slot],
    ) -> None:
        self.space, self.options, self.source, self.slots = space, options, source, slots
        self.is_folder = path.is_dir()
        with space.db.read() as conn:
            plan.decide(conn, slots, source)
            redirected = set(conn.scalars(select(tables.redirects.c.path)))
            self.settings, self.zone = site_settings.adopt(settings.load(conn), source)
            known = categories.everything(conn, owner=True)
        self.category_keys = {text.name_key(each.name) for each in known}
        self.addresses = Addresses(slots, source, redirected)
        self.attachments = Attachments(space, path, options, source)
        self.relinker = Relinker(self.addresses, self.attachments, source)
        self.filing = Filing(slots, source, options.categories_as_tags)
        if options.categories_as_tags:
            source.categories.clear()

    def run(self, spool: BinaryIO, progress: Progress) -> None:
        for number, item in enumerate(self.source.media):
            progress("Storing media", number / len(self.source.media))
            self.attachments.restore(item.path, item.name, item.alt)
        writer, is_real = Writer(self.space.db, self.source), not self.options.dry_run
        for number, slot in enumerate(self.slots):
            progress("Importing" if is_real else "Checking", number / len(self.slots))
            entry = pickle.load(spool)
            if slot.is_new and (ready := self._ready(entry, slot)):
                self._count(ready)
                if is_real:
                    writer.add(ready)
        if is_real:
            writer.flush()
            self.addresses.add_fixed(self.attachments.moved)
            with self.space.db.write() as conn:
                writer.reveal(conn, self.addresses)
                settings.change(conn, self.settings)
                self.space.keep_media()

    def _ready(self, entry: Entry, slot: Slot) -> Ready | None:
        """None for a bad file in a folder. A bad entry in one file refuses the whole file."""
        try:
            self.filing.file(entry)
            if not self.source.exact:
                self.relinker.relink(entry, slot)
            given = convert.to_manuscript(entry, self.source, self.zone)
            prepared = manuscript.prepare(given, self._picture)
            comments = convert.tidy_comments(entry, self.source.report, self.zone)
        except Invalid as error:
            if not (entry.file and self.is_folder):
                raise type(error)(f"{entry.where}: {error}") from None
            self.source.report.bad_file(entry.file, str(error))
            return None
        updated = convert.in_zone(entry.updated, self.zone)
        return Ready(
            slot, prepared, entry.placed_by, updated, entry.trashed, comments, entry.related
        )

    def _picture(self, url: str) -> Picture | None:
        """From a fresh snapshot each time, since the library grows as the import goes."""
        with self.space.db.read() as conn:
            return media.pictures(conn)(url)

    def _count(self, ready: Ready) -> None:
        given, report = ready.prepared.manuscript, self.source.report
        status = status_of(ready.prepared.manuscript.status, given.published_at)
        report.count(given.kind, "in the trash" if ready.trashed else status)
        for comment in ready.comments:
            report.count("comment", comment.status)
        if given.category and (key := text.name_key(given.category)) not in self.category_keys:
            self.category_keys.add(key)
            report.count("category")
        for element in ready.prepared.rendered.hidden:
            report.note("hidden", element, ready.slot.label)
