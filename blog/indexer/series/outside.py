"""Storing related posts from outside each series that is long enough to crowd out the others."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import delete, select

from blog.analysis.related.model import Model
from blog.analysis.related.ranking import LISTED
from blog.analysis.series import outside
from blog.content.posts.related import SHOWN
from blog.indexer.related import storage
from blog.store import bulk
from blog.store.columns import among
from blog.store.database import Database
from blog.store.series_tables import series, series_parts, series_related

# With no more parts than this, a post's own list has enough others left.
SHORT = LISTED - SHOWN


def refresh(db: Database, model: Model, changed: Collection[int] | None = None) -> None:
    """Make the lists that are missing, and those of a series near a changed post. None: all."""
    corpus, members = model.corpus, defaultdict(list)
    standing = select(*series_parts.c["series_id", "post_id"]).join(series)
    with db.read() as conn:
        for series_id, post_id in conn.execute(standing.where(series.c.state != "dissolved")):
            members[series_id].append(post_id)
        stored = set(conn.scalars(select(series_related.c.post_id)))
    long = [post_ids for post_ids in members.values() if len(post_ids) > SHORT]
    wanted = set(corpus.ids[corpus.rows_of(i for post_ids in long for i in post_ids)].tolist())
    due = wanted
    if changed is not None:
        near = model.neighbours[corpus.rows_of(changed)].rows
        due = (wanted - stored).union(changed, corpus.ids[near[near >= 0]].tolist()) & wanted
    lists = [
        row
        for post_ids in long
        if not due.isdisjoint(post_ids)
        for row in storage.related_rows(outside.related(model, corpus.rows_of(post_ids)))
    ]
    if lists or stored - wanted:
        with db.write() as conn:
            bulk.save(conn, series_related, lists)
            unwanted = among(series_related.c.post_id, stored - wanted)
            conn.execute(delete(series_related).where(unwanted))
