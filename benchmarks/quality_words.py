"""The measures of `benchmarks.quality` for suggested tags and for search."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from sqlalchemy import select

from benchmarks.labelled import Labelled, Unlabelled
from benchmarks.trial import GIVEN
from blog.analysis.related.draft import read
from blog.analysis.related.model import Model
from blog.analysis.related.tagging import Tagger
from blog.analysis.text.corpus import Corpus
from blog.analysis.text.counts import Document
from blog.analysis.text.vocabulary import Vocabulary
from blog.content import settings
from blog.content.categories import records as categories
from blog.content.posts.selection import Selection
from blog.content.posts.tag_review import SURE
from blog.content.search import forgiving, queries, ranking
from blog.exchange.importing.importer import import_path
from blog.indexer.command import catch_up
from blog.indexer.related import sources
from blog.store.database import Database
from blog.store.tables import post_search

TOP_TAGS = 3
SLIPS = 300
SHORTEST_WORD = 5


def tags(blog: Labelled) -> dict[str, float]:
    """Of the first three places (fewer where the author gave fewer), the share with their own tags.

    Each tagged post in turn is taken out of the model, and comes back as a draft without tags.
    `ticked_right` is the share of the tags ticked in the review list that the author chose.
    """
    with _imported(blog, "tags") as db, db.read() as conn:
        posts = list(sources.visible_posts(conn))
    uses = Counter(name for _, _, document in posts for name in document.tags)
    if not uses:
        raise Unlabelled
    whole = Model.build(Corpus.count(posts, Vocabulary(blog.language)))

    def suggested(model: Model, document: Document, day: float) -> dict[str, float]:
        reading = read(model, replace(document, tags=()), day)
        return dict(Tagger.of(model.corpus, uses).for_text(reading, day))

    commonest = [name for name, _ in uses.most_common(TOP_TAGS)]
    shares, ticked = [], []
    for post_id, day, document in posts:
        if own := set(document.tags):
            found = suggested(whole.update([post_id], [])[0], document, day)
            hits = [len(own & set(names)) for names in (list(found)[:TOP_TAGS], commonest)]
            shares.append(np.divide(hits, min(TOP_TAGS, len(own))))
            ticked += [name in own for name, score in found.items() if score >= SURE]
    today = whole.corpus.days.max()
    strays = Labelled.read(Path(__file__).with_name("strays.jsonl")).posts
    offers = [len(suggested(whole, Document(p["title"], p["body"]), today)) for p in strays]
    ours, baseline = np.mean(shares, axis=0)
    return {
        "top_three": ours,
        "commonest": baseline,
        "ticked_right": sum(ticked) / max(len(ticked), 1),
        "tags_per_stray": float(np.mean(offers)),
    }


def slips(blog: Labelled) -> dict[str, float]:
    """A word of a random post is typed with one slip, or cut short. Is that post found?

    Each of a post's different words, of five letters from a to z or more, is as likely as another.
    """
    rng, found = random.Random(0), Counter[str]()
    with _imported(blog) as db, db.read() as conn:
        words = [
            (post_id, word)
            for post_id, body in conn.execute(select(post_search.c.rowid, post_search.c.body))
            for word in sorted(set(body.split()))
            if len(word) >= SHORTEST_WORD and word.isascii() and word.isalpha()
        ]
        for post_id, word in rng.choices(words, k=SLIPS):
            cut = word[: rng.randrange(SHORTEST_WORD - 1, len(word))]
            for kind, typed in (("slip", _slip(word, rng)), ("beginning", cut)):
                answer = forgiving.search(conn, typed, blog.language, Selection(), len(blog.posts))
                hit = post_id in {post.id for post in answer.found.posts}
                found[kind] += hit
                found[f"{kind}_unaided"] += hit and not answer.missing_words
    return {name: hits / SLIPS for name, hits in found.items()}


def key_words(blog: Labelled) -> dict[str, float]:
    """How many links from a category's key words there are, and how many find nothing in it."""
    with _imported(blog) as db:
        catch_up(db)
        with db.read() as conn:
            totals = [
                ranking.find(conn, queries.parse(word, blog.language), within, 1).total
                for category in categories.everything(conn)
                for within in [Selection(category_id=category.id)]
                for word in category.key_words
            ]
    return {"links": len(totals), "dead": totals.count(0)}


def _slip(word: str, rng: random.Random) -> str:
    """The word with a letter left out, added, replaced, or swapped with the next."""
    place, letter = rng.randrange(len(word)), rng.choice(ascii_lowercase)
    head, tail = word[:place], word[place:]
    slipped = rng.choice([tail[1:], letter + tail, letter + tail[1:], tail[1::-1] + tail[2:]])
    return head + slipped if slipped != tail else _slip(word, rng)


@contextmanager
def _imported(blog: Labelled, *labels: str) -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "blog")) as db:
        with db.write() as conn:
            settings.change(conn, {"language": blog.language})
        given = ({key: post.get(key) for key in (*GIVEN, *labels)} for post in blog.posts)
        lines = (json.dumps(post | {"slug": f"p{row}"}) for row, post in enumerate(given))
        (path := Path(folder, "posts.jsonl")).write_text("\n".join(lines))
        import_path(db, path)
        yield db
