import pytest

from blog.content import jobs
from blog.content.jobs import JobKind
from blog.content.posts import reading, tag_review, writing
from blog.errors import Conflict, NotFound
from blog.indexer.command import catch_up
from blog.indexer.related import tagging
from blog.indexer.related.index import Index
from blog.indexer.socket import server

BREAD = "Flour, water and yeast make a dough. Knead it, and bake the loaf in a hot oven."
STARS = "The telescope shows a nebula, a comet and the rings of a planet in the night sky."


@pytest.fixture
def old(publish):
    """Posts without tags on a blog that has some."""
    for number in range(3):
        publish(f"Loaf {number}", BREAD, tags=("baking",))
        publish(f"Sky {number}", STARS, tags=("astronomy",))
    publish("Hidden", BREAD, tags=("secret",), status="draft")
    publish("Foreign", "Our cat sleeps beside the radiator.")
    return publish("Loaf", BREAD), publish("Sky", STARS)


@pytest.fixture
def waiting(db):
    """The review list, by title. The indexer works first unless it is down."""

    def listed(down=False):
        if not down:
            catch_up(db)
            with db.write() as conn:
                jobs.queue(conn, JobKind.TAG)
            catch_up(db)
        with db.read() as conn:
            found, _ = tag_review.waiting(conn, 100)
        return {post.title: [tag.name for tag in suggested] for post, suggested in found}

    return listed


def tags_of(db, post):
    with db.read() as conn:
        return [tag.name for tag in reading.by_id(conn, post.id).tags]


def withdraw(db, *post_ids):
    with db.write() as conn:
        writing.set_published(conn, post_ids, False)


def suggest(db, text, post_id=None, index=None):
    if index is None:
        (index := Index(db)).open()
    question = {"document": {"title": "", "text": text}, "tags": [], "post_id": post_id}
    return server.answer(index, question)["tags"]


def test_a_text_gets_the_public_tags_of_posts_like_it_or_none(db, old):
    assert suggest(db, "I knead the dough and bake a loaf, a secret.") == ["baking"]
    assert suggest(db, "Tax returns are due in the spring.") == suggest(db, "") == []


def test_a_blog_without_posts_or_tags_suggests_none(db, publish, waiting):
    assert suggest(db, BREAD) == []
    publish("Loaf", BREAD)
    assert (suggest(db, BREAD), waiting()) == ([], {})


def test_a_tags_name_in_the_text_counts_for_it(db, publish, old):
    publish("Rings", STARS + " Saturn.", tags=("astronomy", "Saturn"))
    publish("Storms", STARS + " Jupiter.", tags=("astronomy", "Jupiter"))
    assert suggest(db, STARS + " Jupiter.")[:2] == ["astronomy", "Jupiter"]


def test_a_post_has_no_say_in_its_own_suggestions(db, publish, old):
    post = publish("Cats", "Purring kittens chase yarn.", tags=("kittens",))
    assert suggest(db, "Purring kittens chase yarn.") == ["kittens"]
    assert suggest(db, "Purring kittens chase yarn.", post.id) == []


def test_a_withdrawn_tag_is_not_offered_even_before_the_indexer_knows(db, old, waiting):
    assert "Loaf" in waiting()
    (index := Index(db)).open()
    withdraw(db, 1, 3, 5)
    assert suggest(db, BREAD, index=index) == []
    assert waiting(down=True) == {"Sky": ["astronomy"]}


def test_posts_are_listed_a_batch_at_a_time_and_none_is_tagged(db, old, waiting, monkeypatch):
    monkeypatch.setattr(tagging, "BATCH", 1)
    assert waiting() == {"Sky": ["astronomy"], "Loaf": ["baking"]}
    assert [tags_of(db, post) for post in old] == [[], []]


def test_an_edited_post_gets_new_suggestions(db, old, waiting):
    waiting()
    writing.edit(db, old[0].id, {"title": "Sky again", "body": STARS})
    assert waiting()["Sky again"] == ["astronomy"]


def test_answers_leave_the_list_and_undo_brings_them_back(db, client, old, waiting):
    before, (loaf, sky) = waiting(), old
    with db.write() as conn:
        review = tag_review.answer(conn, {loaf.id: ["baking"], sky.id: []})
        assert reading.by_id(conn, loaf.id).updated_at == loaf.updated_at
    assert (review.tagged, review.left, tags_of(db, loaf), waiting()) == (1, 1, ["baking"], {})
    assert '/posts/loaf"' in client.get("/search?q=baking").text
    with db.write() as conn:
        tag_review.undo(conn, review.id)
    assert (tags_of(db, loaf), waiting(down=True)) == ([], before)
    assert '/posts/loaf"' not in client.get("/search?q=baking").text
    with pytest.raises(NotFound), db.write() as conn:
        tag_review.undo(conn, review.id)


def test_the_authors_own_tags_outlast_a_stale_answer_and_an_undo(db, old):
    loaf, sky = old
    writing.edit(db, sky.id, {"tags": ("mine",)})
    with db.write() as conn:
        review = tag_review.answer(conn, {loaf.id: ["baking"], sky.id: ["astronomy"]})
    with pytest.raises(Conflict), db.write() as conn:
        tag_review.answer(conn, {sky.id: ["astronomy"]})
    writing.edit(db, loaf.id, {"tags": ("Baking", "rye")})
    with db.write() as conn:
        tag_review.undo(conn, review.id)
    assert [tags_of(db, post) for post in old] == [["rye"], ["mine"]]


def test_the_page_adds_the_ticked_tags_of_the_ticked_posts(db, admin, old, waiting):
    waiting()
    loaf, sky = old
    page = "/admin/upkeep/tags"
    assert 'value="baking" checked' in admin.get(page).text
    form = {"post": loaf.id, f"tags-{loaf.id}": "baking", f"tags-{sky.id}": "astronomy"}
    assert admin.post(page, data=form | {"do": "accept"}).status_code == 303
    assert [tags_of(db, post) for post in old] == [["baking"], []]
    assert "Tagged 1 post." in admin.get(page).text
    assert admin.post(page, data=form | {"do": "leave"}).status_code == 409
    assert admin.post(f"{page}/1/undo").status_code == 303
    assert tags_of(db, loaf) == []
    assert admin.post(f"{page}/{10**30}/undo").status_code < 500
