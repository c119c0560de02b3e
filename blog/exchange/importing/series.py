"""The series that posts arrive in. What the author has decided on this blog stays as it is."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf

from sqlalchemy import Connection, select

from blog.content import text
from blog.content.series import deciding
from blog.exchange.importing.plan import Slot
from blog.exchange.record import Entry, Source
from blog.store.series_tables import series, series_parts


class SeriesKeeper:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._named: dict[str, list[tuple[tuple[float, float], str, Slot]]] = defaultdict(list)

    def note(self, entry: Entry, slot: Slot) -> None:
        limit = deciding.MAX_NAME_LENGTH
        if entry.kind == "post" and (name := text.line(entry.series[:limit], "series", limit)):
            place = inf if entry.series_place is None else entry.series_place
            moment = entry.date.timestamp() if entry.date else inf
            self._named[text.name_key(name)].append(((place, moment), name, slot))

    def store(self, conn: Connection, slots: Sequence[Slot]) -> None:
        names = conn.execute(select(series.c.name, series.c.id))
        by_name = {text.name_key(name): series_id for name, series_id in names}
        self._restore(conn, slots, by_name)
        for key, parts in self._named.items():
            parts.sort(key=lambda part: part[0])
            post_ids = [slot.post_id for *_, slot in parts if slot.post_id]
            if key in by_name:
                deciding.add(conn, by_name[key], post_ids)
            else:
                deciding.create(conn, parts[0][1], post_ids)

    def _restore(self, conn: Connection, slots: Sequence[Slot], by_name: dict[str, int]) -> None:
        """Those of our own export."""
        ids = {slot.file: slot.post_id for slot in slots if slot.post_id and slot.kind == "post"}
        placed = select(*series_parts.c["post_id", "series_id"]).filter_by(placed_by="author")
        decided: dict[int, int | None] = dict(conn.execute(placed).all())
        apart = [ids[file] for file in self._source.outside_series if file in ids]
        deciding.keep_out(conn, [post_id for post_id in apart if post_id not in decided])
        for each in self._source.series:
            known = list(dict.fromkeys(ids[file] for file in each.posts if file in ids))
            free = [post_id for post_id in known if post_id not in decided]
            home = next(filter(None, map(decided.get, known)), None)
            if home and free:
                deciding.add(conn, home, free)
            elif free or not (each.posts or text.name_key(each.name) in by_name):
                series_id = deciding.create(conn, each.name, free, each.named_by)
                if each.dissolved:
                    deciding.dissolve(conn, series_id)
