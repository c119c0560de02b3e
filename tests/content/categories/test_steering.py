"""The author's steps against the real engine: each one sticks, and so does undoing it."""

import pytest

from blog.content import jobs, redirects, settings
from blog.content.categories import history, placement, proposals, steering
from blog.content.posts import reading
from blog.errors import Conflict, Invalid, Stale
from blog.store import tables
from tests.subjects import Blog


@pytest.fixture
def blog(db):
    return Blog(db).add(bread=8, bicycle=8, telescope=8, garden=8)


def standing(blog):
    with blog.db.read() as conn:
        places = conn.execute(tables.posts.select()).all()
        return (
            conn.execute(tables.categories.select()).all(),
            [(post.id, post.category_id, post.placed_by) for post in places],
            settings.load(conn),
        )


def of(blog, name):
    return blog.categories[name].id


def apply(blog, k):
    return blog.do(proposals.apply, blog.do(proposals.queue, k))


def split(blog, name):
    return blog.do(proposals.apply, blog.do(proposals.queue_split, of(blog, name)))


STEPS = {
    "create": lambda blog: blog.do(steering.create, "Notes"),
    "pin": lambda blog: blog.do(steering.pin, "Baking", blog.on["bread"][:3]),
    "move": lambda blog: blog.do(steering.move, "Garden", blog.on["bread"][:2]),
    "rename": lambda blog: blog.do(steering.edit, of(blog, "Bread"), "Baking", "Loaves."),
    "merge": lambda blog: blog.do(steering.merge, of(blog, "Bread"), of(blog, "Garden")),
    "delete": lambda blog: blog.do(steering.delete, of(blog, "Bread")),
    "ignore": lambda blog: blog.do(steering.set_ignored, "bread"),
    "count": lambda blog: blog.do(steering.configure, {"category_count": "2"}),
    "only mine": lambda blog: blog.do(steering.configure, {"only_my_categories": "true"}),
    "fewer": lambda blog: apply(blog, 2),
    "more": lambda blog: apply(blog, 6),
    "split": lambda blog: split(blog, "Bread"),
    "release all": lambda blog: blog.do(steering.release_everything),
}


@pytest.mark.parametrize(
    ("step", "count"), [*((step, "auto") for step in STEPS), ("merge", "4"), ("split", "4")]
)
def test_a_step_sticks_and_undo_restores_everything(blog, step, count):
    blog.do(steering.pin, "Telescope", blog.on["telescope"][:1])
    blog.do(steering.configure, {"category_count": count})
    before = standing(blog)
    STEPS[step](blog)
    after = standing(blog)
    blog.index()
    assert standing(blog) == after != before
    blog.do(history.undo)
    assert standing(blog) == before


def test_merge_delete_and_split_outlast_new_posts(blog):
    blog.do(steering.merge, of(blog, "Bread"), of(blog, "Garden"))
    split(blog, "Bicycle")
    blog.do(steering.delete, of(blog, "Telescope"))
    names = blog.categories.keys()
    for subject in ["bread", "garden", "bicycle"] * 3:
        blog.add(**{subject: 1})
    assert blog.categories.keys() == names
    assert blog.homes("bread") == {"Garden"}


def test_pinning_again_after_undo_draws_the_same_posts(blog):
    blog.do(steering.merge, of(blog, "Bread"), of(blog, "Garden"))
    for _ in range(2):
        STEPS["pin"](blog)
        assert blog.homes("bread") == {"Baking"}
        with blog.db.read() as conn:
            moved = history.moved_since(conn, history.last(conn))
        assert moved == dict.fromkeys(blog.on["bread"], "Garden")
        blog.do(history.undo)


def test_undo_spares_what_the_author_decided_since_by_other_means(blog):
    STEPS["pin"](blog)
    stray = blog.on["garden"][0]
    blog.do(placement.place, [stray], of(blog, "Baking"), "author")
    blog.do(settings.change, {"ignored_words": "coffee"})
    blog.do(history.undo)
    assert (blog.places[stray], blog.homes("bread")) == ("Baking", {"Bread"})
    assert standing(blog)[2].ignored_words == ("coffee",)


def test_undo_spares_a_post_of_its_own_step_that_was_filed_again_since(blog):
    STEPS["pin"](blog)
    refiled, other = blog.on["bread"][:2]
    blog.do(placement.place, [refiled], of(blog, "Garden"), "author")
    blog.do(history.undo)
    assert (blog.places[refiled], blog.places[other]) == ("Garden", "Bread")


def test_an_undone_name_still_leads_to_its_category(blog):
    STEPS["rename"](blog)
    blog.do(history.undo)
    assert blog.do(redirects.resolve, "/categories/baking") == "/categories/bread"


def test_undo_refuses_a_step_that_is_not_the_last(blog):
    with pytest.raises(Conflict, match="nothing to undo"):
        blog.do(history.undo)
    STEPS["create"](blog)
    first = blog.do(history.last)
    STEPS["move"](blog)
    with pytest.raises(Stale, match="Move 2 posts"):
        blog.do(history.undo, first.id)


def test_a_rerun_can_be_undone_once_it_has_finished(blog):
    blog.do(steering.merge, of(blog, "Bread"), of(blog, "Garden"))
    blog.do(steering.release_everything)
    assert blog.homes("bread") == {"Garden"}
    before = standing(blog)
    with blog.db.write() as conn:
        steering.rerun(conn)
        with pytest.raises(Conflict, match="once it has finished"):
            history.undo(conn)
    blog.index()
    assert blog.homes("bread") == {"Bread"}
    blog.do(history.undo)
    assert standing(blog) == before


def test_an_applied_proposal_is_what_was_shown(blog):
    job_id = blog.do(proposals.queue, 6)
    shown = blog.do(jobs.get, job_id).result["categories"]
    blog.do(proposals.apply, job_id)
    homes = list(blog.places.values())
    assert {name: homes.count(name) for name in homes} == {c["name"]: c["size"] for c in shown}


def test_a_proposal_is_refused_after_a_step_and_cannot_be_applied_twice(blog):
    job_id = blog.do(proposals.queue, 2)
    STEPS["rename"](blog)
    with pytest.raises(Stale):
        blog.do(proposals.apply, job_id)
    blog.do(history.undo)
    blog.do(proposals.apply, job_id)
    with pytest.raises(Stale):
        blog.do(proposals.apply, job_id)


def test_a_proposal_never_overrides_a_setting_changed_since(blog):
    job_id = blog.do(proposals.queue, 2)
    blog.do(settings.change, {"category_count": "4"})
    with pytest.raises(Stale):
        blog.do(proposals.apply, job_id)


def test_a_proposal_leaves_a_post_that_was_filed_in_the_editor_since(blog):
    job_id = blog.do(proposals.queue, 3)
    result = blog.do(jobs.get, job_id).result
    post_id = next(i for category in result["categories"] for i in category["arriving"])
    home = blog.do(reading.by_id, post_id).category
    blog.do(placement.place, [post_id], home.id, "author")
    blog.do(proposals.apply, job_id)
    assert blog.do(reading.by_id, post_id).category.id == home.id


def test_a_split_at_once_is_one_step(blog):
    STEPS["merge"](blog)
    job_id = blog.do(lambda conn: proposals.queue_split(conn, of(blog, "Garden"), at_once=True))
    assert len(blog.do(jobs.get, job_id).result["categories"]) == 2
    assert blog.homes("bread").isdisjoint(blog.homes("garden"))
    assert blog.do(history.undo).label == "Split “Garden”"


def test_a_refused_step_or_one_that_changes_nothing_leaves_no_history(blog):
    with pytest.raises(Invalid):
        blog.do(steering.merge, of(blog, "Bread"), of(blog, "Bread"))
    with pytest.raises(Conflict):
        blog.do(steering.create, "BREAD")
    blog.do(steering.configure, {"category_count": "auto"})
    assert blog.do(history.last) is None
