"""Categories as a blog grows and its author steers."""

import pytest

from blog.content import settings
from blog.content.categories import explanations, proposals, steering, undo
from blog.content.posts import writing
from blog.indexer.categories import arranging
from blog.store.category_tables import fits
from tests.subjects import WORDS, Blog, write

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture
def blog(db):
    return Blog(db).add(bread=8, bicycle=8, telescope=8)


def identities(blog):
    return {(c.id, c.name, c.slug) for c in blog.categories.values()}


def test_categories_begin_at_twelve_posts(db):
    blog = Blog(db).add(bread=4, bicycle=4, telescope=3)
    assert not blog.categories
    blog.add(telescope=1)
    assert [blog.homes(s) for s in list(WORDS)[:3]] == [{"Bread"}, {"Bicycle"}, {"Telescope"}]


def test_a_set_number_starts_them_sooner(db):
    blog = Blog(db).add(bread=4, bicycle=4)
    blog.do(settings.change, {"category_count": "2"})
    assert len(blog.categories) == 2


def test_a_seed_starts_them_sooner(db):
    blog = Blog(db).add(bread=4, bicycle=4)
    blog.do(steering.pin, "Baking", blog.on["bread"][:2])
    assert (blog.homes("bread"), blog.homes("bicycle")) == ({"Baking"}, {"Bicycle"})


@pytest.mark.parametrize("count", [0, 1, 2, 13])
@pytest.mark.parametrize("body", ["", "The very same words."])
def test_posts_with_nothing_to_tell_them_apart_stay_unfiled(db, count, body):
    blog = Blog(db)
    ids = blog.store([("Same", body)] * count)
    blog.do(settings.change, {"category_count": "3"})
    assert blog.job("refit") == {"categories": 0, "moved": 0}
    if ids:
        blog.do(steering.pin, "Mine", ids[:1])
        assert list(blog.places.values()) == ["Mine"] + [None] * (count - 1)


def test_a_new_post_is_filed_and_moves_no_other(blog):
    before, named = blog.places, identities(blog)
    blog.add(bicycle=1)
    assert blog.places == before | {blog.on["bicycle"][-1]: "Bicycle"}
    assert identities(blog) == named


def test_a_rewritten_post_follows_its_new_subject(blog):
    post_id = blog.on["bread"][0]
    writing.edit(blog.db, post_id, dict(zip(("title", "body"), write("bicycle", 99), strict=True)))
    blog.index()
    assert blog.places[post_id] == "Bicycle"


def test_a_new_subject_gets_a_category_and_the_old_ones_stay(blog):
    before, named = blog.places, identities(blog)
    for _ in range(6):
        blog.add(garden=1)
    assert blog.homes("garden") == {"Garden"}
    assert blog.places.items() >= before.items()
    assert identities(blog) > named


def test_new_posts_join_the_authors_few_large_categories(db):
    blog = Blog(db).add(index=False, bread=60, chess=60)
    with db.write() as conn:
        for subject in "bread", "chess":
            steering.move(conn, subject, blog.on[subject])
    blog.add(bread=5, chess=5)
    blog.add(bread=4, chess=4)
    assert (blog.homes("bread"), blog.homes("chess")) == ({"bread"}, {"chess"})


def test_names_and_addresses_survive_a_refit_and_so_does_a_rename(blog):
    blog.do(steering.edit, blog.categories["Bread"].id, "Baking")
    named, before = identities(blog), blog.places
    assert blog.job("refit", seed=7, init="random") == {"categories": 3, "moved": 0}
    assert (identities(blog), blog.places) == (named, before)


def test_a_moved_post_stays_through_a_refit_until_it_is_released(blog):
    post_id = blog.on["bread"][0]
    blog.do(steering.move, "Bicycle", [post_id])
    blog.job("refit")
    assert blog.places[post_id] == "Bicycle"
    blog.do(steering.release, [post_id])
    assert blog.places[post_id] == "Bread"


def test_a_pin_made_during_a_refit_is_not_overwritten(blog, monkeypatch):
    afresh, waiting = arranging.afresh, [blog.on["bread"][0]]

    def interrupted(*arguments):
        if waiting:
            with blog.db.write() as conn:
                steering.pin(conn, "Mine", [waiting.pop()])
        return afresh(*arguments)

    monkeypatch.setattr(arranging, "afresh", interrupted)
    blog.job("refit")
    assert blog.places[blog.on["bread"][0]] == "Mine"


def test_a_set_number_counts_the_authors_categories_and_holds_as_the_blog_grows(blog):
    blog.do(steering.pin, "Baking", blog.on["bread"][:3])
    blog.do(settings.change, {"category_count": "2"})
    blog.add(garden=8)
    assert len(blog.categories) == 2
    assert "Baking" in blog.categories


def test_only_my_categories_stops_discovery_until_it_is_turned_off(blog):
    blog.do(steering.pin, "Baking", blog.on["bread"][:3])
    blog.do(steering.pin, "Cycling", blog.on["bicycle"][:3])
    blog.do(settings.change, {"only_my_categories": "true"})
    blog.add(garden=8)
    assert set(blog.places.values()) == {"Baking", "Cycling", None}
    blog.do(settings.change, {"only_my_categories": "false"})
    assert (blog.homes("garden"), blog.homes("bread")) == ({"Garden"}, {"Baking"})


def test_only_my_categories_without_any_leaves_the_posts_unfiled(blog):
    blog.do(settings.change, {"only_my_categories": "true"})
    blog.add(bread=3)
    assert (blog.categories, set(blog.places.values())) == ({}, {None})


def test_the_posts_of_a_deleted_category_join_another_if_they_fit_it(blog):
    (torn,) = blog.store([("Bread", f"{write('bread', 50)[1]} Bicycle {WORDS['bicycle']}.")])
    blog.index()
    assert blog.places[torn] == "Bread"
    blog.do(steering.delete, blog.categories["Bread"].id)
    assert (blog.places[torn], blog.homes("bread")) == ("Bicycle", {None})


@pytest.mark.parametrize("later", [{"telescope": 8}, {"bread": 12}, {"garden": 8}])
def test_a_deleted_category_is_not_found_again(blog, later):
    blog.do(steering.delete, blog.categories["Bread"].id)
    expected = {"Bicycle", "Telescope"} | ({"Garden"} if "garden" in later else set())
    blog.add(**later)
    assert set(blog.categories) == expected
    blog.job("refit")
    assert set(blog.categories) == expected


def test_deleting_the_only_automatic_category_does_not_start_a_fresh_fit(db):
    blog = Blog(db).add(index=False, bread=30, chess=30)
    blog.do(steering.move, "Games", blog.on["chess"])
    blog.add(bread=1)
    for category in blog.categories.values():
        if category.named_by == "engine":
            blog.do(steering.delete, category.id)
    assert set(blog.categories) == {"Games"}


def test_a_deletion_that_is_undone_is_forgotten(blog):
    blog.do(steering.delete, blog.categories["Bread"].id)
    blog.do(undo.take_back)
    blog.job("refit")
    assert blog.homes("bread") == {"Bread"}


def test_deleting_a_category_of_ones_own_leaves_its_subject_to_the_engine(blog):
    blog.do(steering.delete, blog.do(steering.move, "Old stuff", blog.on["bread"]))
    blog.job("refit")
    assert blog.homes("bread") == {"Bread"}


@pytest.mark.parametrize("place", [steering.pin, steering.move])
def test_a_new_category_of_the_authors_raises_the_set_number_and_closes_no_other(blog, place):
    blog.do(settings.change, {"category_count": "3"})
    blog.do(place, "Mine", blog.on["bread"][:1])
    blog.do(steering.create, "Empty")
    assert set(blog.categories) == {"Bread", "Bicycle", "Telescope", "Mine", "Empty"}
    assert blog.do(settings.load).category_count == 5


def test_an_applied_proposal_holds_without_fixing_the_number(blog):
    job_id = blog.do(proposals.queue, 2)
    blog.do(proposals.apply, job_id)
    named, before = identities(blog), blog.places
    blog.do(steering.create, "Empty")
    blog.add(telescope=4)
    assert blog.do(settings.load).category_count is None
    assert identities(blog) > named
    assert len(blog.categories) == 3
    assert blog.places.items() >= before.items()
    blog.add(garden=6)
    assert blog.homes("garden") == {"Garden"}


def test_a_post_that_fits_nowhere_has_no_category_until_it_has_company(db):
    blog = Blog(db).add(bread=30, bicycle=30, telescope=30)
    blog.add(chess=1)
    assert blog.homes("chess") == {None}
    with db.read() as conn:
        stray = conn.execute(fits.select().filter_by(post_id=blog.on["chess"][0])).one()
    assert set(stray.choices) == {category.id for category in blog.categories.values()}
    blog.job("refit")
    assert blog.homes("chess") == {None}
    blog.add(chess=3, bread=5)
    assert blog.homes("chess") == {"Chess"}


def test_one_familiar_word_does_not_file_a_post_on_something_else(blog):
    text = "Tusks, whiskers, blubber and flippers. It dives under floes for clams, never for bread."
    (walrus,) = blog.store([("The walrus", text)])
    blog.index()
    assert blog.places[walrus] is None


def test_a_merged_category_is_flagged_as_mixed_but_never_split(blog):
    found = blog.categories
    blog.do(steering.merge, found["Bicycle"].id, found["Bread"].id)
    blog.add(telescope=4)
    assert blog.homes("bicycle") == {"Bread"}
    assert {name: c.mixed for name, c in blog.categories.items()} == {
        "Bread": True,
        "Telescope": False,
    }


def test_an_ignored_word_leaves_names_and_key_words(blog):
    old = blog.categories["Bread"]
    blog.do(steering.set_ignored, "bread")
    (new,) = (category for category in blog.categories.values() if category.id == old.id)
    assert "bread" in old.key_words
    assert "bread" not in " ".join([new.name, *new.key_words]).lower()


def test_words_of_withdrawn_posts_and_of_drafts_are_never_shown(db):
    blog = Blog(db).add(index=False, bicycle=8, telescope=8)
    baking = [write("bread", n)[1].replace("bread", "meal") for n in range(12)]
    secret = blog.store([("Zanzibar", f"Zanzibar. {body}") for body in baking[:6]])
    blog.store([(f"Note {n}", body) for n, body in enumerate(baking[6:])])
    blog.store([("Quokka", f"Quokka. {body}") for body in baking], status="draft")
    blog.index()

    def shown():
        with db.read() as conn:
            return f"{blog.categories} {conn.execute(fits.select()).all()}".lower()

    assert "zanzibar" in shown()
    assert "quokka" not in shown()
    blog.do(writing.set_published, secret, False)
    assert "zanzibar" not in shown()


def test_each_category_and_each_place_is_explained(blog):
    (torn,) = blog.store(
        [("Bread by bicycle", f"{write('bread', 51)[1]} {write('bicycle', 51)[1]}")]
    )
    blog.index()
    found = blog.categories
    home, second = sorted(("Bread", "Bicycle"), key=lambda name: name != blog.places[torn])
    own_words = {home.lower(), *WORDS[home.lower()].split()}
    assert len(own_words & set(found[home].key_words)) == 5
    assert set(found[home].typical) == set(blog.on[home.lower()])
    assert found[home].neighbours[0] == found[second].id
    with blog.db.read() as conn:
        fit = conn.execute(fits.select().filter_by(post_id=torn)).one()
        assert explanations.doubtful(conn, found[home].id) == [torn]
    assert fit.runner_up_id == found[second].id
    assert fit.fit > fit.runner_up_fit > 0
    assert own_words >= set(fit.reasons) >= {home.lower()}
