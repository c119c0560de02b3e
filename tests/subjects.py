"""Made-up posts on known subjects, and a blog to publish them on."""

import random

import numpy as np
from scipy.sparse import csr_array

from blog.analysis.clustering.space import CategorySpace
from blog.analysis.text.counts import Document, count_terms
from blog.content.categories import records as categories
from blog.content.posts import manuscript, writing
from blog.content.posts.manuscript import Manuscript
from blog.indexer import command
from blog.store import tables

WORDS = {
    "bread": "dough flour oven crust yeast loaf starter crumb rye salt",
    "bicycle": "chain wheel brake saddle pedal spoke tyre gear frame pump",
    "telescope": "moon star orbit eyepiece planet comet sky nebula lens galaxy",
    "garden": "soil compost seedling weed spade mulch slug hedge root harvest",
    "violin": "bow string rosin scale tune bridge chord sonata peg tempo",
    "chess": "pawn rook bishop knight gambit opening endgame queen castle board",
}
COMMON = "morning friend kitchen window table street weather coffee paper letter train evening"


def write(subject, number):
    """(title, body). The same arguments always give the same post."""
    rng = random.Random(f"{subject}{number}")
    own = WORDS[subject].split()
    words = (
        [subject] * 3 + rng.choices(rng.sample(own, 7), k=24) + rng.choices(COMMON.split(), k=12)
    )
    rng.shuffle(words)
    return f"The {subject} and its {rng.choice(own)}", " ".join(f"The {word}." for word in words)


def vectors_of(sizes):
    """Vectors for so many posts on each subject in turn, and each post's subject by number."""
    written = [
        write(subject, n) for subject, size in zip(WORDS, sizes, strict=False) for n in range(size)
    ]
    counts = count_terms(Document(*post) for post in written).matrix
    no_cues = csr_array((counts.shape[1], 0), dtype=np.float32)
    return CategorySpace.of(counts, no_cues).vectors(counts), np.repeat(
        np.arange(len(sizes)), sizes
    )


class Blog:
    def __init__(self, db):
        self.db = db
        self.on = {subject: [] for subject in WORDS}  # post ids

    def add(self, index=True, **sizes):
        for subject, size in sizes.items():
            first = len(self.on[subject])
            self.on[subject] += self.store([write(subject, first + n) for n in range(size)])
        if index:
            self.index()
        return self

    def store(self, written, **fields):
        with self.db.write() as conn:
            first = conn.exec_driver_sql("SELECT coalesce(max(id), 0) FROM posts").scalar()
            made = (Manuscript(*post, **{"status": "published"} | fields) for post in written)
            arrivals = [
                writing.Arrival(manuscript.prepare(post), f"p{first + n}")
                for n, post in enumerate(made, 1)
            ]
            return writing.add(conn, arrivals)

    def index(self):
        command.catch_up(self.db)

    def do(self, action, *arguments):
        """One of the author's operations, and the indexing that follows it."""
        with self.db.write() as conn:
            result = action(conn, *arguments)
        self.index()
        return result

    def job(self, kind, **params):
        return command.run_job(self.db, kind, params)

    @property
    def categories(self):
        with self.db.read() as conn:
            return {category.name: category for category in categories.everything(conn, owner=True)}

    @property
    def places(self):
        """Each post's category by name, or None."""
        names = {category.id: name for name, category in self.categories.items()}
        with self.db.read() as conn:
            return {
                row.id: names.get(row.category_id) for row in conn.execute(tables.posts.select())
            }

    def homes(self, subject):
        places = self.places
        return {places[post_id] for post_id in self.on[subject]}
