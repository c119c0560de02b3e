"""Measuring the engine against the author's own categories and tags. Nothing is stored."""

from dataclasses import replace

from sqlalchemy import select

from blog.analysis.clustering.evaluation import LEAST_POSTS, Evaluation, evaluate, sole_tags
from blog.analysis.naming.lexicon import cues_for
from blog.analysis.text.corpus import Dated
from blog.analysis.text.counts import Document, count_terms
from blog.content import settings
from blog.content.jobs import Progress
from blog.errors import Invalid
from blog.indexer.related.sources import visible_posts
from blog.store.database import Database
from blog.store.tables import categories, posts


def against_author(db: Database, random_seed: int, progress: Progress) -> dict[str, Evaluation]:
    """An evaluation by "categories", by "tags" or by both, as far as the blog has them."""
    by_hand = select(posts.c.id, categories.c.name).join_from(posts, categories)
    tags: dict[int, tuple[str, ...]] = {}

    def without_tags(post: Dated) -> Document:
        tags[post[0]] = post[2].tags
        return replace(post[2], tags=())

    with db.read() as conn:
        site = settings.load(conn)
        filed = dict(conn.execute(by_hand.where(posts.c.placed_by != "engine")).all())
        documents = map(without_tags, visible_posts(conn, progress=progress))
        counted = count_terms(documents, site.language, site.ignored_words)
    cues = cues_for({term: n for n, term in enumerate(counted.terms)}, site.language)
    progress("Fitting categories", 0.9)
    groupings = {"categories": list(map(filed.get, tags)), "tags": sole_tags(list(tags.values()))}
    tried = {
        kind: evaluate(counted.matrix, cues, names, random_seed)
        for kind, names in groupings.items()
    }
    if found := {kind: result for kind, result in tried.items() if result}:
        return found
    raise Invalid(
        "There is nothing to compare with. It takes two categories that you filed yourself,"
        f" or two tags, with {LEAST_POSTS} published posts each."
    )
