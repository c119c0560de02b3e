from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blog.content import settings
from blog.content.categories import steering
from blog.content.posts import reading, related, revisions, tags, writing
from blog.content.posts.manuscript import Manuscript
from blog.web.admin.editor.form import PostForm, split_tags
from tests.web.admin.forms import Form


@pytest.fixture
def editor(admin):
    return lambda post=None: Form.at(admin, f"/admin/posts/{post.id if post else 'new'}")


@pytest.fixture
def stored(db):
    def read(post_id=1):
        with db.read() as conn:
            post = reading.by_id(conn, post_id)
            return post, reading.body(conn, post).source

    return read


@pytest.fixture
def in_paris(db):
    with db.write() as conn:
        settings.change(conn, {"timezone": "Europe/Paris"})


def test_a_draft_is_hidden_until_it_is_published(editor, client):
    form = editor().again(title="Prices", body="$5 and $10; {{ x }}")
    assert form.text("#toast") == "Draft saved."
    assert client.get("/posts/prices").status_code == 404
    form.send("publish")
    assert "$5 and $10; {{ x }}" in client.get("/posts/prices").text


def test_a_new_page_lives_at_the_top_and_never_takes_the_admins_address(admin, client):
    Form.at(admin, "/admin/posts/new?kind=page").send("publish", title="Admin", body="About me")
    assert "About me" in client.get("/admin-2").text


@pytest.mark.parametrize("title", ["🎉", "你好世界", "Same"])
def test_equal_titles_get_working_addresses_of_their_own(editor, stored, client, title):
    for body in ("first text", "second text"):
        editor().send("publish", title=title, body=body)
    assert "first text" in client.get(stored(1)[0].path).text
    assert "second text" in client.get(stored(2)[0].path).text


def test_a_drafts_slug_follows_its_title_until_it_is_set(editor, stored):
    form = editor().again(title="First").again(title="Second")
    assert stored()[0].slug == "second"
    form.again(slug="mine").again(title="Third")
    assert stored()[0].slug == "mine"


def test_a_published_slug_changes_only_by_hand_and_then_redirects(editor, publish, stored, client):
    post = publish("First")
    form = editor(post).again(title="Second").again("unpublish").again("publish", title="Third")
    assert stored()[0].slug == "first"
    form.send(slug="new")
    moved = client.get("/posts/first")
    assert (moved.status_code, moved.headers["location"]) == (301, "/posts/new")
    assert stored()[0].feed_id == post.feed_id


@pytest.mark.parametrize("format", ["markdown", "html", "text"])
def test_an_untouched_form_changes_nothing(editor, publish, stored, in_paris, format):
    # The second 02:30 of the night on which the clocks went back.
    moment = datetime(2023, 10, 29, 1, 30, 42, 7, tzinfo=UTC)
    body = "\n\r\n<p>one\rtwo\0</p></textarea>&amp;\n"
    post = publish(body=body, format=format, published_at=moment, tags=["Paris, France", '"x"'])
    form = editor(post).again()
    assert stored() == (post, body)
    form.send(title="Another")
    after, source = stored()
    assert (after.title, after.published_at, source) == ("Another", moment, body)
    assert [tag.name for tag in after.tags] == ["Paris, France", '"x"']


@given(st.lists(st.text(' ,，"ab', max_size=6), max_size=4).map(tags.tidy))
def test_adding_a_tag_keeps_the_others_whatever_they_hold(names):
    typed = PostForm.of(Manuscript(tags=names), None, {}, UTC).values["tags"]
    assert tags.tidy(split_tags(f"{typed}，new")) == (*names, "new")


@pytest.mark.parametrize(
    ("typed", "hour"), [("2090-01-15T09:00", 8), ("2090-07-15T09:00", 7), ("2090-10-29T02:30", 0)]
)
def test_a_time_is_read_on_the_sites_clocks(editor, stored, in_paris, typed, hour):
    form = editor().again("publish", title="Later", published_at=typed)
    post, _ = stored()
    assert (post.status, post.published_at.hour) == ("scheduled", hour)
    assert form.fields["published_at"] == typed


def test_a_scheduled_post_keeps_its_time_until_it_is_published_now(editor, stored):
    form = editor().again("publish", body="Some", published_at="2090-01-15T09:00")
    form = form.again(body="More")
    assert stored()[0].status == "scheduled"
    form.send("publish-now")
    assert stored()[0].status == "published"


@pytest.mark.parametrize(
    ("typed", "status", "message"),
    [
        ({"published_at": "2090-03-26T02:30"}, 422, "clocks go forward"),
        ({"published_at": "soon"}, 422, "Write the date like"),
        ({"published_at": "0001-01-01T00:00"}, 422, "from 1000"),
        ({"title": "x" * 1001}, 413, "the limit is 1,000"),
        ({"body": "x" * 2_000_001}, 413, "2,000,000 characters"),
        ({"slug": "taken"}, 409, "is taken"),
        ({"cover": "javascript:alert(1)"}, 422, "must start with"),
    ],
)
def test_a_refusal_says_why_and_keeps_the_form(editor, publish, in_paris, typed, status, message):
    publish("Taken")
    typed = {"body": "My words", "tags": "mine"} | typed
    form = editor().again("publish", **typed)
    assert form.response.status_code == status
    assert message in form.text("#notices")
    assert {name: form.fields[name] for name in typed} == typed


def test_a_long_chinese_text_is_saved(editor, stored):
    editor().send(title="长文", body="汉字很多。" * 40_000)
    assert stored()[1] == "汉字很多。" * 40_000


def test_the_second_of_two_tabs_is_told_and_both_texts_are_kept(editor, publish, stored, db):
    post = publish(body="Original")
    first, second = editor(post), editor(post)
    first.send(body="From the first", tags="kept")
    told = second.again(body="From the second")
    assert "changed somewhere else" in told.text("#notices")
    assert (told.fields["body"], stored()[1]) == ("From the second", "From the first")

    told.send()
    after, body = stored()
    assert (body, [tag.name for tag in after.tags]) == ("From the second", ["kept"])
    with db.read() as conn:
        kept = {revisions.text_of(conn, 1, each.id).body for each in revisions.of_post(conn, 1)}
    assert kept == {"Original", "From the first", "From the second"}


def test_text_outlives_a_post_that_was_deleted_meanwhile(editor, publish, stored, db):
    form = editor(publish("Gone", tags=["old"]))
    with db.write() as conn:
        writing.erase(conn, [1])
    told = form.again(body="Still mine")
    assert "has been deleted" in told.text("#notices")
    told.send()
    post, body = stored(2)
    assert (post.title, post.status, body) == ("Gone", "draft", "Still mine")


def test_trashing_and_restoring_keep_unsaved_text_unsaved(editor, publish, stored, client):
    form = editor(publish(body="Live")).again("trash", body="Half a thought")
    assert client.get("/posts/a-post").status_code == 404
    form = form.again("restore")
    assert stored()[1] == "Live"
    form.send()
    assert stored()[1] == "Half a thought"


def test_a_placement_made_elsewhere_survives_a_save(editor, publish, stored, db):
    form = editor(publish(category="Old"))
    with db.write() as conn:
        steering.pin(conn, "New", [1])
    form.send(body="Edited")
    post, _ = stored()
    assert (post.category.name, post.placed_by) == ("New", "seed")


def test_the_author_files_pins_and_releases_a_post(editor, publish, stored, db):
    form = editor(publish()).again(new_category="Bread")
    assert (stored()[0].category.name, stored()[0].placed_by) == ("Bread", "author")
    assert form.page.css_first("a[href='/admin/categories/why/1']")
    form = form.again(seed="on")
    assert stored()[0].placed_by == "seed"
    form.send(category="")
    assert stored()[0].placed_by == "engine"


def test_the_seed_switch_pins_a_post_where_the_engine_put_it(editor, publish, stored, db):
    post = publish(category="Bread")
    with db.write() as conn:
        steering.release_category(conn, post.category.id)
    editor(post).send(seed="on")
    assert (stored()[0].category.name, stored()[0].placed_by) == ("Bread", "seed")


def test_rules_for_related_posts_are_saved_with_the_form(editor, publish, stored, db):
    post, other = publish("One"), publish("Two")
    form = editor(post).again(**{"rule-2": "always", "suggestible": ""})
    with db.read() as conn:
        assert [item.post for item in related.of_post(conn, post)] == [other]
    assert not stored()[0].suggestible
    form.send(**{"rule-2": ""})
    with db.read() as conn:
        assert related.rules(conn, post.id) == []


def test_a_revision_shows_its_differences_and_can_be_restored(editor, publish, stored, admin):
    editor(publish(body="The <quick> fox")).send(body="The <slow> fox")
    page = Form.at(admin, "/admin/posts/1/revisions", "main form")
    assert (page.text(".differences del"), page.text(".differences ins")) == ("slow", "quick")
    page.send(revision="1")
    assert stored()[1] == "The <quick> fox"
    assert (
        Form.at(admin, "/admin/posts/1/revisions", "main form").text(".differences ins") == "slow"
    )


def test_a_category_renamed_since_the_editor_opened_is_not_made_again(editor, publish, db):
    bread = publish(category="Bread").category
    form = editor()
    with db.write() as conn:
        steering.edit(conn, bread.id, "Baking")
    form = form.again(title="Rye", category="Bread")
    assert "“Bread” has been renamed" in form.text("#notices")
    assert form.send(category="Baking").is_redirect


def test_an_empty_post_is_a_draft_at_most(editor, stored):
    form = editor().again(body=" \n")
    assert "is empty" in form.again("publish").text("#notices")
    assert "is empty" in form.again("publish", published_at="2090-01-01T09:00").text("#notices")
    assert stored()[0].status == "draft"


def test_taking_over_an_old_address_is_asked_about(editor, publish, client, db):
    writing.edit(db, publish(slug="old").id, {"slug": "new"})
    asked = editor().again("publish", body="Newcomer", slug="old")
    assert "/posts/old is an old address" in asked.text("#notices")
    assert client.get("/posts/old").headers["location"] == "/posts/new"
    asked.send("publish")
    assert "Newcomer" in client.get("/posts/old").text
