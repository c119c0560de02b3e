"""A scratch blog that is given a labelled blog's posts without their labels."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np
from sqlalchemy import select

from benchmarks.labelled import Labelled
from blog.analysis.sparse import Indices
from blog.content import settings
from blog.content.categories import decisions, steering, undo
from blog.content.categories import records as categories
from blog.content.posts import reading, related
from blog.exchange.importing.importer import import_path
from blog.indexer.command import catch_up, wait_for
from blog.store.category_tables import category_summaries
from blog.store.database import Database
from blog.store.tables import posts

GIVEN = "title", "date", "body", "format", "lang"


class Trial:
    """Posts are known by their row in the labelled blog, and categories by their id."""

    def __init__(self, blog: Labelled) -> None:
        self._blog, self._folder = blog, tempfile.TemporaryDirectory()
        self._db = Database(Path(self._folder.name, "blog"))
        self._ids: list[int] = []
        with self._db.write() as conn:
            settings.change(conn, {"language": blog.language})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._db.close()
        self._folder.cleanup()

    def add(self, up_to: int, *, index: bool = True) -> Indices:
        """Import the next posts, and return every post's place."""
        path = Path(self._folder.name, "posts.jsonl")
        with path.open("w", encoding="utf-8") as lines:
            for row in range(len(self._ids), up_to):
                given = {key: self._blog.posts[row].get(key) for key in GIVEN}
                print(json.dumps(given | {"slug": f"p{row}"}), file=lines)
        import_path(self._db, path)
        with self._db.read() as conn:
            id_of = dict(conn.execute(select(posts.c.slug, posts.c.id)).all())
        self._ids = [id_of[f"p{row}"] for row in range(up_to)]
        if index:
            catch_up(self._db)
        return self.places()

    def places(self) -> Indices:
        """Each post's category, or 0."""
        with self._db.read() as conn:
            homes = dict(conn.execute(select(posts.c.id, posts.c.category_id)).all())
        return np.array([homes[post_id] or 0 for post_id in self._ids])

    def related(self) -> list[list[int]]:
        with self._db.read() as conn:
            found = reading.by_ids(conn, self._ids)
            return [[int(kin.post.slug[1:]) for kin in related.of_post(conn, p)] for p in found]

    def refit(self, k: int, random_seed: int) -> Indices:
        with self._db.write() as conn:
            steering.configure(conn, {"category_count": str(k)})
            job_id = steering.rerun(conn, seed=random_seed, rebuild=True)
        wait_for(self._db, job_id)
        return self.places()

    def unused(self, name: str) -> str:
        with self._db.read() as conn:
            return f"{name} 1" if categories.by_name(conn, name) else name

    def pin(self, category: int | str, rows: Iterable[int], *, index: bool = True) -> int:
        with self._db.write() as conn:
            category_id = steering.pin(conn, category, [self._ids[row] for row in rows])
        if index:
            catch_up(self._db)
        return category_id

    def asked_about(self, category_id: int, *, inside: bool) -> int | None:
        """The weakest post that followed the pins, if `inside` and any did, or else the nearest."""
        with self._db.read() as conn:
            row = conn.execute(select(category_summaries).filter_by(category_id=category_id)).one()
        asked = (inside and row.weakest) or row.nearby
        return self._ids.index(asked[0]) if asked else None

    def answer(self, category_id: int, row: int, yes: bool) -> None:
        with self._db.write() as conn:
            (steering.pin if yes else steering.refuse)(conn, category_id, [self._ids[row]])
        catch_up(self._db)

    @contextmanager
    def undone(self) -> Iterator[None]:
        """Take back every decision made inside."""
        with self._db.read() as conn:
            last = decisions.last_id(conn)
        yield
        with self._db.write() as conn:
            while decisions.last_id(conn) > last:
                undo.take_back(conn)
        catch_up(self._db)
