"""Sample posts, so that a new blog has something to organise."""

import random
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Connection, exists, select

from blog.content.posts import manuscript, writing
from blog.content.posts.manuscript import Manuscript
from blog.store import tables
from blog.store.columns import now
from blog.store.database import Database

SAMPLES = Path(__file__).with_name("samples")
DAYS_APART = 4
_SOURCE = "kindred-sample:"
# A sample that the author has edited, even without saving, has become their own post.
_UNTOUCHED = select(tables.posts.c.id).where(
    tables.posts.c.source_id.between(_SOURCE, _SOURCE + "~"),
    tables.posts.c.version == 1,
    ~exists().where(tables.autosaves.c.post_id == tables.posts.c.id),
)


def add_samples(db: Database) -> None:
    """Add the sample posts, unless the blog has ever had a post."""
    with db.read() as conn:
        if writing.ever_written(conn):
            return
    paths = sorted(SAMPLES.glob("*.md"))
    random.Random(0).shuffle(paths)  # the subjects take turns, as on a real blog
    arrivals = []
    for age, path in enumerate(paths):
        heading, _, body = path.read_text(encoding="utf-8").partition("\n")
        sample = Manuscript(
            title=heading.removeprefix("# "),
            body=body.lstrip(),
            status="published",
            published_at=now() - timedelta(days=DAYS_APART * age),
            lang="en",
        )
        arrivals.append(
            writing.Arrival(manuscript.prepare(sample), path.stem, source_id=_SOURCE + path.stem)
        )
    with db.write() as conn:
        writing.add(conn, arrivals)


def samples(conn: Connection) -> list[int]:
    """The ids of the sample posts that are still as they came."""
    return list(conn.scalars(_UNTOUCHED))


def remove_samples(conn: Connection) -> int:
    found = samples(conn)
    writing.erase(conn, found)
    return len(found)
