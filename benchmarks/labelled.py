"""A blog with its author's labels, and the right answers that follow from them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer

from blog.analysis.sparse import Indices, Mask
from blog.markup.render import render

# A label on more of the blog than this is no topic within it.
WIDEST = 1 / 4
# Categories are scored on this many labels at most, of this many posts at least.
MOST_CATEGORIES, MOST_TAGS, FEWEST_POSTS = 20, 12, 10
# A niche has at least this many posts, and at most a twelfth of the blog or twelve posts.
NICHE_POSTS, NICHES = 8, 8

_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]+")


class Unlabelled(Exception):
    """The blog lacks the labels that a measure needs."""


@dataclass(frozen=True)
class Labelled:
    posts: list[dict[str, Any]]

    @classmethod
    def read(cls, path: Path) -> Self:
        with path.open(encoding="utf-8-sig") as lines:
            return cls([json.loads(line) for line in lines if line.strip()])

    @property
    def language(self) -> str:
        return Counter(post.get("lang") or "en" for post in self.posts).most_common(1)[0][0]

    def by_date(self) -> Self:
        return type(self)(sorted(self.posts, key=lambda post: post.get("date") or ""))

    def same_topic(self) -> list[set[int]]:
        """For each post, the others that share a category or a tag with it."""
        found: list[set[int]] = [set() for _ in self.posts]
        for rows in self._members().values():
            for row in rows if len(rows) <= WIDEST * len(found) else ():
                found[row] |= set(rows) - {row}
        return found

    def linked(self) -> list[set[int]]:
        """For each post, the others that it links to or that link to it."""
        row_of = {post.get("slug"): row for row, post in enumerate(self.posts)}
        found: list[set[int]] = [set() for _ in self.posts]
        for row, post in enumerate(self.posts):
            for other in (row_of[slug] for slug in post.get("links", ()) if slug in row_of):
                found[row].add(other)
                found[other].add(row)
        return found

    def grouped(self) -> tuple[Self, Indices]:
        """The posts of the largest categories, and the number of each one's category.

        Without categories, a post is grouped by its tag if it has just one of the commonest.
        """
        names = [post.get("category") for post in self.posts]
        if not any(names):
            uses = Counter(tag for post in self.posts for tag in post.get("tags", ()))
            common = [tag for tag, n in uses.most_common() if n <= WIDEST * len(names)][:MOST_TAGS]
            own = ([tag for tag in post.get("tags", ()) if tag in common] for post in self.posts)
            names = [tags[0] if len(tags) == 1 else None for tags in own]
        largest = Counter(filter(None, names)).most_common(MOST_CATEGORIES)
        kept = [name for name, posts in largest if posts >= FEWEST_POSTS]
        if len(kept) < 2:
            raise Unlabelled
        rows = [row for row, name in enumerate(names) if name in kept]
        numbers = np.array([kept.index(names[row]) for row in rows])
        return type(self)([self.posts[row] for row in rows]), numbers

    def niches(self, pins: int) -> Iterator[tuple[str, Mask, Indices]]:
        """Small subjects drawn at random: the name, which posts have it, and some to pin."""
        members, rng = self._members(), np.random.default_rng(0)
        largest = max(12, len(self.posts) / 12)
        small = sorted(
            name for name, rows in members.items() if NICHE_POSTS <= len(rows) <= largest
        )
        for name in rng.permutation(small)[:NICHES].tolist():
            right = np.isin(np.arange(len(self.posts)), members[name])
            yield name, right, rng.choice(members[name], pins, replace=False)

    def tfidf(self) -> csr_matrix:
        """scikit-learn's vectors, with English stop words and pairs of Chinese characters."""

        def plain(post: dict[str, Any]) -> str:
            body = render(post["body"], post.get("format", "markdown"))
            text = f"{post['title']} {body.text} {body.code}"
            return _UNSPACED.sub(lambda run: f" {' '.join(map(''.join, pairwise(run[0])))} ", text)

        return TfidfVectorizer(stop_words="english").fit_transform(map(plain, self.posts))

    def _members(self) -> dict[str, list[int]]:
        members: dict[str, list[int]] = {}
        for row, post in enumerate(self.posts):
            for name in set(filter(None, [*post.get("tags", ()), post.get("category")])):
                members.setdefault(name, []).append(row)
        return members
