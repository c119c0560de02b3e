"""The stored categories and placements of a snapshot's posts, in the form the analysis takes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sqlalchemy import Connection, func, select

from blog.analysis.clustering.fitting import CategorySpace
from blog.analysis.clustering.partition import NOWHERE, Partition
from blog.analysis.clustering.pins import Pins
from blog.analysis.naming.summary import Summary
from blog.analysis.related.model import Snapshot
from blog.analysis.sparse import Floats, Indices
from blog.content import settings
from blog.content.categories import decisions
from blog.content.categories import records as categories
from blog.content.categories.records import Category
from blog.content.settings import Settings
from blog.store.columns import among
from blog.store.tables import posts

# With fewer posts a grouping says little, unless the author has asked for one.
FIRST_CATEGORIES_AT = 12


@dataclass(frozen=True)
class Filing:
    """A label is a place in `categories`, where the author's own come first."""

    snapshot: Snapshot
    site: Settings
    categories: list[Category]
    labels: Indices
    pins: Pins
    last_decision: int  # its id, or 0
    seen_up_to: int  # the newest post's id when the author last shaped the categories

    @classmethod
    def load(cls, conn: Connection, snapshot: Snapshot, *, partial: bool = False) -> Self:
        """`partial` says that the snapshot holds a few of the posts, so the rest go unread."""
        own = categories.authors_own(conn)
        found = sorted(
            categories.everything(conn, owner=True), key=lambda c: (c.id not in own, c.id)
        )
        label_of = {category.id: label for label, category in enumerate(found)}
        place = posts.c.category_id, posts.c.placed_by
        groups = select(*place, func.json_group_array(posts.c.id)).group_by(*place)
        if partial:
            groups = groups.where(among(posts.c.id, snapshot.ids.tolist()))
        labels, pinned = np.full((2, len(snapshot.ids)), NOWHERE)
        seeds = np.zeros(len(labels), bool)
        for category_id, placed_by, ids in conn.execute(groups):
            if category_id is not None:
                rows = rows_of(snapshot, json.loads(ids))
                labels[rows] = label_of[category_id]
                if placed_by != "engine" and category_id in own:
                    pinned[rows], seeds[rows] = label_of[category_id], placed_by == "seed"
        deleted = tuple(_signs(snapshot, deletion) for deletion in decisions.deletions(conn))
        pins = Pins(pinned, seeds, len(own), deleted)
        decided = decisions.last_id(conn), decisions.seen_up_to(conn)
        return cls(snapshot, settings.load(conn), found, labels, pins, *decided)

    @cached_property
    def space(self) -> CategorySpace:
        return CategorySpace.of(self.snapshot.counts)

    @cached_property
    def vectors(self) -> csr_array:
        return self.space.vectors(self.snapshot.counts)

    @property
    def is_active(self) -> bool:
        """Whether the engine files posts on this blog yet."""
        asked = self.site.category_count or self.site.only_my_categories or self.pins.seeds.any()
        begun = (self.labels[self.pins.free] != NOWHERE).any()
        return bool(asked or begun or len(self.labels) >= FIRST_CATEGORIES_AT)

    def partition(self, labels: Indices | None = None) -> Partition:
        """As stored, or with other labels for the free posts, which may open new clusters."""
        labels = self.labels if labels is None else labels
        k = max(len(self.categories), int(labels.max(initial=NOWHERE)) + 1, 1)
        return self.pins.partition(self.vectors, labels, k)

    def summary(self, partition: Partition) -> Summary:
        spellings = self.snapshot.spellings
        return Summary(partition, [spellings[column] for column in self.space.columns.tolist()])

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each term's column in the snapshot's counts."""
        return {term: column for column, term in enumerate(self.snapshot.terms)}

    def ids(self, rows: Indices) -> list[int]:
        return list(self.snapshot.ids[rows].tolist())


def _signs(snapshot: Snapshot, deletion: decisions.Decision) -> Floats:
    signs = -(snapshot.ids <= deletion.newest_id).astype(np.float32)
    signs[rows_of(snapshot, deletion.post_ids)] = 1
    return signs


def rows_of(snapshot: Snapshot, post_ids: Sequence[int]) -> Indices:
    """The rows of those of the posts that the snapshot has."""
    ids = np.array(post_ids, np.int64)
    rows = np.searchsorted(snapshot.ids, ids)
    inside = rows < len(snapshot.ids)
    return rows[inside][snapshot.ids[rows[inside]] == ids[inside]]
