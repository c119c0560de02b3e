"""Stores imported comments, and tells which of a post's comments have come since."""

import itertools
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, func, insert, select

from blog.content.posts.reading import Post
from blog.exchange.importing.traces import Trace
from blog.exchange.record import Comment
from blog.exchange.report import Report
from blog.store.columns import among, now
from blog.store.database import Database, last_id
from blog.store.tables import comments

DELETED = 0  # the id in a trace of a comment that went before its id could be noted
# Name, date and text. One may have been corrected since, or be read in another way today.
_ALIKE = ((0, 1, 2), (0, 1), (1, 2), (0, 2))


def add(
    conn: Connection, threads: Mapping[int, list[Comment]], traces: Mapping[int, Trace]
) -> None:
    """Insert the comments, and note their ids. The write lock makes it safe to choose them."""
    free_ids = itertools.count(last_id(conn, comments) + 1)
    living = set(conn.scalars(select(comments.c.id).where(among(comments.c.post_id, threads))))
    rows = []
    for post_id, thread in threads.items():
        ids = traces[post_id].comments
        for each in thread:
            parent_id, ids[each.key] = ids.get(each.parent or ""), next(free_ids)
            living.add(ids[each.key])
            rows.append(
                {
                    "id": ids[each.key],
                    "post_id": post_id,
                    "parent_id": parent_id if parent_id in living else None,
                    "status": each.status,
                    "created_at": each.date or now(),
                    "by_owner": each.by_owner,
                    "name": each.author,
                    "email": each.email,
                    "website": each.url,
                    "body": each.body,
                }
            )
    if rows:
        conn.execute(insert(comments), rows)


class Latecomers:
    """Collects the comments that are missing from posts that are already here."""

    def __init__(self, db: Database, report: Report) -> None:
        self._db, self._report = db, report
        self._missing: list[tuple[int, Trace, Comment]] = []
        self._untraced: list[tuple[datetime, Trace, Comment, str]] = []
        self._known_until: datetime | None = None

    def offer(self, post: Post, trace: Trace, thread: list[Comment], *, is_traced: bool) -> None:
        known = [trace.comments[each.key] for each in thread if each.key in trace.comments]
        unknown = [each for each in thread if each.key not in trace.comments]
        if trace.comments and not known:  # another kind of export, with keys of its own
            is_traced = False
        for each in self._not_stored(post.id, trace, unknown, set(known)) if unknown else ():
            self._missing.append((post.id, trace, each))
            if not is_traced:
                self._untraced.append((each.date or now(), trace, each, post.heading))

    def threads(self) -> dict[int, list[Comment]]:
        """The comments to add, by their post."""
        self._spare_deleted()
        found = defaultdict(list)
        for post_id, trace, each in self._missing:
            if each.key not in trace.comments:
                found[post_id].append(each)
                self._report.count("comment", each.status)
        return found

    def _not_stored(
        self, post_id: int, trace: Trace, given: Sequence[Comment], claimed: set[int]
    ) -> Sequence[Comment]:
        """Those that are like no stored comment. The others are noted in the trace."""
        listed = select(*comments.c["name", "created_at", "body", "id"]).filter_by(post_id=post_id)
        with self._db.read() as conn:
            stored = conn.execute(listed.order_by(comments.c.id)).all()
        for fields in _ALIKE:
            free = defaultdict[object, deque[int]](deque)
            for row in (row for row in stored if row.id not in claimed):
                free[tuple(row[field] for field in fields)].append(row.id)
            for each in given:
                values = (each.author, each.date, each.body)
                if same := free.get(tuple(values[field] for field in fields)):
                    trace.comments[each.key] = same.popleft()
                    claimed.add(trace.comments[each.key])
                    dates = filter(None, (self._known_until, each.date))
                    self._known_until = max(dates, default=None)
            given = [each for each in given if each.key not in trace.comments]
        return given

    def _spare_deleted(self) -> None:
        """Where no trace says which comments the owner deleted, go by their number and age.

        They are older than any that came since, and no more than this blog has ever lost.
        """
        with self._db.read() as conn:
            lost = last_id(conn, comments) - (conn.scalar(select(func.count(comments.c.id))) or 0)
        for date, trace, each, label in sorted(self._untraced, key=lambda late: late[0])[:lost]:
            name = f"{each.author} on {label}"
            if self._known_until and date <= self._known_until:
                trace.comments[each.key] = DELETED
                self._report.skipped("Comments that were deleted here", name)
            elif each.status == "approved":
                each.status = "held"
                self._report.changed("Comments that you may have deleted here are held", name)
