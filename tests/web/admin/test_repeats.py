"""A form that is sent twice is acted on once."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from blog.content.accounts import tokens
from blog.content.categories import proposals, steering, undo
from blog.content.posts import reading, selection, writing
from blog.content.posts.selection import Selection
from blog.store.columns import now
from blog.web import repeats
from blog.web.admin.access import SESSION_COOKIE
from tests.subjects import Blog
from tests.support import OWNER, PASSWORD
from tests.web.admin.forms import Form

HOME = "/admin/categories"


def twice(admin, address, **form):
    """Send it twice at once. Both get the same answer, which is no error."""
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: admin.post(address, data=form), range(2))
    assert first.status_code == second.status_code < 400
    assert (first.headers.get("location"), first.text) == (
        second.headers.get("location"),
        second.text,
    )
    return second


@pytest.fixture
def blog(db):
    return Blog(db).add(bread=8, bicycle=8, telescope=8, garden=8)


def test_create_merge_delete_and_apply_end_without_an_error(admin, blog):
    twice(admin, HOME, name="Notes")
    ids = {name: category.id for name, category in blog.categories.items()}
    twice(admin, f"{HOME}/{ids['Bread']}/merge", into=ids["Garden"])
    twice(admin, f"{HOME}/{ids['Notes']}/delete")
    twice(admin, f"{HOME}/proposals/{blog.do(proposals.queue, 2)}")
    assert len(blog.categories) == 2


def test_undo_goes_back_one_step_unless_it_comes_from_a_fresh_page(admin, blog):
    for name in "One", "Two", "Three":
        blog.do(steering.create, name)
    twice(admin, HOME + "/undo", sent_from="a")
    assert blog.do(undo.last).label == "Create “Two”"
    twice(admin, HOME + "/undo", sent_from="b")
    assert blog.do(undo.last).label == "Create “One”"


def test_a_draft_dated_ahead_stays_scheduled(db, admin, publish):
    draft = publish(status="draft", published_at=now() + timedelta(days=3))
    twice(admin, "/admin/posts", do="publish", post=draft.id)
    with db.read() as conn:
        assert reading.by_id(conn, draft.id).status == "scheduled"


def test_a_new_post_and_a_new_token_are_made_once(db, admin):
    fields = Form.at(admin, "/admin/posts/new").fields
    twice(admin, "/admin/posts/new", **fields | {"do": "publish", "title": "Once", "body": "Hi"})
    assert "kindred_" in twice(admin, "/admin/account", do="create-token", token="ci").text
    with db.read() as conn:
        assert (selection.count(conn, Selection()), len(tokens.everything(conn))) == (1, 1)


def test_a_new_password_sent_twice_leaves_the_owner_logged_in(admin):
    old = {"cookie": f"{SESSION_COOKIE}={admin.cookies[SESSION_COOKIE]}"}
    form = {"name": OWNER, "current": PASSWORD, "password": "another long password"}
    first, second = (admin.post("/admin/account", data=form, headers=old) for _ in range(2))
    assert second.cookies[SESSION_COOKIE] == first.cookies[SESSION_COOKIE]
    assert admin.post("/admin/account", data=form | {"name": "x"}, headers=old).status_code == 401


def test_the_same_form_is_new_after_another_change_or_a_while(db, admin, publish, monkeypatch):
    post = publish()
    for _ in range(2):
        admin.post("/admin/posts", data={"do": "trash", "post": post.id})
        with db.write() as conn:
            assert reading.by_id(conn, post.id).trashed_at
            writing.restore(conn, [post.id])
    monkeypatch.setattr(repeats, "REMEMBERED_SECONDS", 0)
    assert [admin.post(HOME, data={"name": "Notes"}).status_code for _ in range(2)] == [303, 409]
