"""The author's steps against the real engine: each one sticks, and so does undoing it."""

import json

import pytest

from blog.content import jobs, redirects, settings
from blog.content.categories import decisions, proposals, steering, undo
from blog.content.posts import reading, writing
from blog.errors import Conflict, Invalid, Stale
from blog.exchange.export.writer import to_folder
from blog.exchange.importing.importer import import_path
from blog.store import tables
from blog.store.database import Database
from blog.store.index_tables import index_state
from tests.subjects import Blog, write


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
    blog.do(undo.take_back)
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
            moved = undo.moved_since(conn, undo.last(conn))
        assert moved == dict.fromkeys(blog.on["bread"], "Garden")
        blog.do(undo.take_back)


def test_undo_takes_back_a_pin_made_in_the_editor_before_an_earlier_one(blog):
    STEPS["pin"](blog)
    before = standing(blog)
    writing.edit(blog.db, blog.on["garden"][0], {"category": "Outdoors", "seed": True})
    blog.index()
    assert blog.do(undo.take_back).label == "Pin 1 post to “Outdoors”"
    assert standing(blog) == before
    assert blog.do(undo.take_back).label == "Pin 3 posts to “Baking”"


@pytest.mark.parametrize(
    "arguments", [("index", "--k", "2"), ("config", "set", "category_count", "2")]
)
def test_a_setting_changed_on_the_command_line_can_be_undone(blog, command, arguments):
    before = standing(blog)
    command(*arguments)
    command("config", "set", "title", "Mine")
    command("config", "set", "title", before[2].title)
    blog.index()
    assert len(blog.categories) == 2
    blog.do(undo.take_back)
    assert standing(blog) == before


def test_a_pin_made_before_the_engine_saw_an_undo_still_draws_posts(blog):
    STEPS["pin"](blog)
    with blog.db.write() as conn:
        undo.take_back(conn)
        steering.pin(conn, "Outdoors", blog.on["garden"][:3])
    blog.index()
    assert blog.homes("bread") == {"Bread"}
    assert list(blog.places.values()).count("Outdoors") > 3


def test_undoing_the_second_of_two_quick_pins_leaves_the_first_its_followers(blog):
    with blog.db.write() as conn:
        steering.pin(conn, "Baking", blog.on["bread"][:3])
        steering.pin(conn, "Outdoors", blog.on["garden"][:3])
    blog.index()
    blog.do(undo.take_back)
    assert blog.homes("garden") == {"Garden"}
    assert list(blog.places.values()).count("Baking") > 3


def test_undo_leaves_the_indexers_state_alone(blog):
    STEPS["pin"](blog)
    with blog.db.write() as conn:
        before = conn.execute(index_state.select()).all()
        undo.take_back(conn)
        assert conn.execute(index_state.select()).all() == before


def test_a_deletion_outlasts_the_steps_that_can_be_undone(blog):
    STEPS["delete"](blog)
    with blog.db.write() as conn:
        for number in range(undo.STEPS_KEPT):
            steering.create(conn, f"Empty {number}")
        for _ in range(undo.STEPS_KEPT):
            undo.take_back(conn)
        assert undo.last(conn) is None
        assert [each.post_ids for each in decisions.standing(conn).deletions] == [blog.on["bread"]]


@pytest.mark.parametrize("first", ["nothing", "rename", "move in"])
def test_a_deleted_category_stays_away_here_and_after_an_export(blog, first, tmp_path):
    bread = of(blog, "Bread")
    if first == "rename":
        STEPS["rename"](blog)
    elif first == "move in":
        blog.do(steering.move, bread, blog.on["garden"][:1])
    blog.do(steering.delete, bread)
    blog.add(telescope=8)
    assert set(blog.categories) == {"Bicycle", "Telescope", "Garden"}
    to_folder(blog.db, tmp_path / "export")
    with Database(tmp_path / "new") as new:
        import_path(new, tmp_path / "export")
        Blog(new).job("rebuild")
        assert set(Blog(new).categories) == set(blog.categories)


def test_the_record_is_imported_once_with_the_new_blogs_ids(blog, tmp_path):
    blog.do(steering.refuse, of(blog, "Garden"), blog.on["bread"][:2])
    blog.do(steering.delete, of(blog, "Bicycle"))
    blog.add(garden=1)
    to_folder(blog.db, tmp_path / "export")
    with Database(tmp_path / "new") as db:
        new = Blog(db).add(index=False, chess=3)
        new.do(steering.create, "Notes")
        for _ in range(2):
            import_path(db, tmp_path / "export")
        actions = [each.action for each in new.do(decisions.everything)]
        assert actions == ["create", "refuse", "delete", "import"]
        assert new.do(decisions.refusals) == {of(new, "Garden"): [4, 5]}
        (deletion,) = new.do(decisions.standing).deletions
        assert (deletion.post_ids, deletion.newest_id) == ([i + 3 for i in blog.on["bicycle"]], 35)


def test_undoing_an_import_leaves_its_posts_to_the_engine(db, tmp_path):
    written = [(subject, *write(subject, n)) for subject in ("bread", "chess") for n in range(8)]
    rows = [{"category": f"Old {s}", "title": title, "body": body} for s, title, body in written]
    (tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, rows)))
    import_path(db, tmp_path / "old.jsonl")
    blog = Blog(db)
    blog.index()
    assert blog.do(undo.take_back).label == "Import categories"
    assert set(blog.places.values()) == {"Bread", "Chess"}


def test_a_refusal_holds_until_the_post_is_put_there_and_each_can_be_undone(blog):
    bread, (inside, *_), (outside, *_) = of(blog, "Bread"), blog.on["bread"], blog.on["garden"]
    with blog.db.write() as conn:
        steering.refuse(conn, bread, [inside, outside])
        homes = [reading.by_id(conn, i).category for i in (inside, outside)]
        assert [home and home.name for home in homes] == [None, "Garden"]
        steering.refuse(conn, bread, [inside, outside])
        steering.move(conn, bread, [inside])
        assert decisions.refusals(conn) == {bread: [outside]}
        undo.take_back(conn)
        assert decisions.refusals(conn) == {bread: [inside, outside]}
        undo.take_back(conn)
        assert decisions.refusals(conn) == {}
        assert reading.by_id(conn, inside).category.id == bread


def test_released_posts_are_filed_afresh_even_if_no_other_post_is_filed(db):
    blog = Blog(db).add(index=False, bread=8, chess=8)
    everything = blog.on["bread"] + blog.on["chess"]
    blog.do(steering.move, "Old", everything)
    blog.do(steering.release, everything)
    assert (blog.homes("bread"), blog.homes("chess")) == ({"Bread"}, {"Chess"})


def test_doing_the_same_again_makes_no_second_decision(blog):
    post_id, bread = blog.on["bread"][0], of(blog, "Bread")
    for action, *arguments in [
        (steering.edit, bread, "Baking"),
        (steering.move, "Garden", [post_id]),
        (steering.release, [post_id]),
        (steering.pin, "Baking", [post_id]),
        (steering.set_ignored, "coffee"),
        (steering.release_category, bread),
    ]:
        count = len(blog.do(decisions.everything))
        blog.do(action, *arguments)
        blog.do(action, *arguments)
        assert len(blog.do(decisions.everything)) == count + 1


def test_a_save_that_keeps_the_category_makes_no_decision(db, publish):
    post = publish(category="Bread", seed=True)
    writing.edit(db, post.id, {"title": "Rye", "category": "Bread", "seed": True})
    writing.edit(db, publish("Other").id, {"category": None})
    with db.read() as conn:
        assert [each.label for each in decisions.everything(conn)] == ["Pin 1 post to “Bread”"]


def test_an_undone_name_still_leads_to_its_category(blog):
    STEPS["rename"](blog)
    blog.do(undo.take_back)
    assert blog.do(redirects.resolve, "/categories/baking") == "/categories/bread"


def test_undo_refuses_a_step_that_is_not_the_last(blog):
    with pytest.raises(Conflict, match="nothing to undo"):
        blog.do(undo.take_back)
    STEPS["create"](blog)
    first = blog.do(undo.last)
    STEPS["move"](blog)
    with pytest.raises(Stale, match="Move 2 posts"):
        blog.do(undo.take_back, first.id)


def test_a_rerun_can_be_undone_once_it_has_finished(blog):
    blog.do(steering.merge, of(blog, "Bread"), of(blog, "Garden"))
    blog.do(steering.release_everything)
    assert blog.homes("bread") == {"Garden"}
    before = standing(blog)
    with blog.db.write() as conn:
        steering.rerun(conn)
        with pytest.raises(Conflict, match="once it has finished"):
            undo.take_back(conn)
    blog.index()
    assert blog.homes("bread") == {"Bread"}
    blog.do(undo.take_back)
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
    blog.do(undo.take_back)
    blog.do(proposals.apply, job_id)
    with pytest.raises(Stale):
        blog.do(proposals.apply, job_id)


def test_a_proposal_never_overrides_a_setting_changed_since(blog):
    job_id = blog.do(proposals.queue, 2)
    blog.do(steering.configure, {"category_count": "4"})
    with pytest.raises(Stale):
        blog.do(proposals.apply, job_id)


def test_a_split_at_once_is_one_step(blog):
    STEPS["merge"](blog)
    job_id = blog.do(lambda conn: proposals.queue_split(conn, of(blog, "Garden"), at_once=True))
    assert len(blog.do(jobs.get, job_id).result["categories"]) == 2
    assert blog.homes("bread").isdisjoint(blog.homes("garden"))
    assert blog.do(undo.take_back).label == "Split “Garden”"


def test_a_refused_step_or_one_that_changes_nothing_leaves_no_history(blog):
    with pytest.raises(Invalid):
        blog.do(steering.merge, of(blog, "Bread"), of(blog, "Bread"))
    with pytest.raises(Conflict):
        blog.do(steering.create, "BREAD")
    blog.do(steering.configure, {"category_count": "auto"})
    assert blog.do(undo.last) is None
