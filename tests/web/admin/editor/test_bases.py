"""What a tab is based on: late and repeated requests, and work that the post has moved past."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from starlette.testclient import TestClient

from blog.content.posts import autosaves, reading, selection, writing
from blog.content.posts.selection import Selection
from blog.store.columns import now
from blog.web.app import create_app
from tests.web.admin.editor.test_live import offered
from tests.web.admin.forms import Form


def everything(db, **chosen):
    with db.read() as conn:
        found = selection.newest(conn, Selection(owner=True, **chosen), 10)
        return [(post.status, reading.body(conn, post).source) for post in found]


def test_a_new_post_sent_again_after_a_restart_is_the_same_post(admin, db):
    form = Form.at(admin, "/admin/posts/new")
    form.send("publish", body="Once", tags="oops", turn=1)
    with TestClient(create_app(db), follow_redirects=False, cookies=admin.cookies) as form.client:
        again = form.again("publish", body="Once only", turn=2)
    assert (again.text("#toast"), again.fields["tags"]) == ("Published.", "")
    assert everything(db) == [("published", "Once only")]


def test_attempts_that_cross_make_one_post(admin, db):
    form = Form.at(admin, "/admin/posts/new")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda turn: form.send(body=f"Take {turn}", turn=turn), range(1, 5)))
    assert everything(db) == [("draft", "Take 4")]


def test_scheduling_twice_does_not_publish(admin, db):
    form = Form.at(admin, "/admin/posts/new")
    for turn in (1, 2):
        form.send("publish", body="Later", published_at="2090-01-01T09:00", turn=turn)
    assert everything(db) == [("scheduled", "Later")]


def test_typing_on_after_a_lost_answer_belongs_to_the_saved_post(admin, db):
    form = Form.at(admin, "/admin/posts/new")
    form.send("publish", body="Whole.", turn=1)
    form.send(to="/autosave", body="Whole. Half", turn=2)
    reloaded = admin.get(f"/admin/posts/new?work={form.fields['editor']}", follow_redirects=True)
    assert (reloaded.url.path, Form(admin, reloaded).fields["body"]) == (
        "/admin/posts/1",
        "Whole. Half",
    )
    assert "has gone live" in form.again(body="Whole. Half", turn=3).text("#notices")
    assert everything(db) == [("published", "Whole.")]


def test_a_repeated_save_still_meets_another_tabs_edit(admin, db, publish):
    publish()
    form = Form.at(admin, "/admin/posts/1")
    form.send(body="Mine", turn=1)
    writing.edit(db, 1, {"body": "Theirs"})
    assert "Both texts are kept" in form.again(body="Mine again", turn=2).text("#notices")


@pytest.mark.parametrize("late", ["", "/autosave"])
def test_a_request_that_was_overtaken_changes_nothing(admin, db, publish, late):
    publish(body="Original")
    form = Form.at(admin, "/admin/posts/1")
    form.send(to="/autosave", body="Newer", turn=2)
    form.send(to=late, body="Older", turn=1)
    assert Form.at(admin, offered(admin, "/admin/posts/1")[0]).fields["body"] == "Newer"
    assert everything(db) == [("published", "Original")]


def test_unsaved_tags_are_shown_with_the_newer_text(admin, db, publish):
    publish(body="Old", status="draft")
    Form.at(admin, "/admin/posts/1").send(to="/autosave", tags="rye")
    Form.at(admin, "/admin/posts/1").send(body="New")
    form = Form.at(admin, offered(admin, "/admin/posts")[0])
    assert (form.fields["body"], form.fields["tags"]) == ("New", "rye")
    assert form.again().text("#toast") == "Draft saved."
    assert everything(db) == [("draft", "New")]


def test_unsaved_text_says_that_a_newer_one_is_saved_each_time_it_is_opened(admin, db, publish):
    publish(status="draft")
    Form.at(admin, "/admin/posts/1").send(to="/autosave", body="Old work")
    writing.edit(db, 1, {"body": "Newer"})
    for _ in range(2):
        form = Form.at(admin, offered(admin, "/admin/posts")[0])
        assert "A newer version was saved" in form.text("#unsaved")
        form.send(to="/autosave")


def test_a_post_that_went_live_asks_once_even_after_an_aside(admin, db, publish, set_clock):
    publish(body="Whole.", published_at=now() + timedelta(hours=1))
    form = Form.at(admin, "/admin/posts/1")
    set_clock(now() + timedelta(hours=2))
    told = form.again("share", body="Half").again()
    assert "has gone live" in told.text("#notices")
    assert everything(db) == [("published", "Whole.")]
    told.send()
    assert everything(db) == [("published", "Half")]


def test_a_discarded_post_that_was_never_saved_is_in_the_trash(admin, db):
    for body in ("An idea", "x" * 2_000_001):
        form = Form.at(admin, "/admin/posts/new")
        form.send(to="/autosave", body=body)
        admin.post("/admin/posts/new/discard", data={"work": form.fields["editor"]})
    assert everything(db, trashed=True) == [("draft", "An idea")]
    with db.read() as conn:
        assert autosaves.everything(conn) == []
