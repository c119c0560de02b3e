"""Whatever the author does, in any order, the engine keeps its promises."""

import random
from contextlib import suppress

import pytest

from blog.content.categories import decisions, proposals, steering, undo
from blog.content.posts import writing
from blog.errors import Conflict, Invalid
from blog.store import tables
from blog.store.queue_tables import jobs
from tests.subjects import WORDS, Blog

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def placed_by_hand(blog):
    with blog.db.read() as conn:
        rows = conn.execute(tables.posts.select().where(tables.posts.c.placed_by != "engine"))
        return {row.id: row.category_id for row in rows}


def any_decision(blog, rng):
    some = rng.sample(rng.choice([ids for ids in blog.on.values() if len(ids) > 2]), 3)
    one, other = rng.choices([category.id for category in blog.categories.values()] or [0], k=2)
    name = rng.choice(["Mine", "Yours", *blog.categories])
    return rng.choice(
        [
            *[(steering.pin, name, some)] * 3,
            (steering.move, name, some[:1]),
            (steering.release, some),
            (steering.configure, {"category_count": rng.choice(["auto", "1", "4", "9"])}),
            (steering.configure, {"only_my_categories": rng.choice(["true", "false", "false"])}),
            (steering.rerun, rng.choice(["auto", "pins", "random"])),
            (steering.release_everything,),
            (writing.set_published, some, rng.random() < 0.5),
            (undo.take_back,),
            *[
                (steering.refuse, one, some),
                (steering.merge, one, other),
                (steering.delete, one),
                (proposals.queue_split, one),
            ]
            * bool(one),
        ]
    )


@pytest.mark.parametrize("random_seed", [0, 1, 2, 36])
def test_placements_and_refusals_hold(db, random_seed):
    rng = random.Random(random_seed)
    blog = Blog(db).add(bread=rng.randint(3, 12), bicycle=6, telescope=4)
    for _ in range(20):
        decide, *arguments = any_decision(blog, rng)
        with suppress(Conflict, Invalid), db.write() as conn:
            decide(conn, *arguments)
        decided = placed_by_hand(blog)
        blog.add(**{rng.choice(list(WORDS)): rng.choice([0, 0, 1, 4])})
        assert placed_by_hand(blog) == decided
        places, names = blog.places, {c.id: name for name, c in blog.categories.items()}
        for category_id, refused in blog.do(decisions.refusals).items():
            assert names[category_id] not in map(places.get, refused)
        with db.read() as conn:
            errors = conn.scalars(jobs.select().with_only_columns(jobs.c.error)).all()
        assert [error for error in errors if error and "Error" in error] == []
