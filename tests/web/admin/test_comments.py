import feedparser
import pytest

from blog.content.posts import comments
from tests.web.admin.forms import Form


@pytest.fixture
def post(db, publish):
    post = publish()
    with db.write() as conn:
        for body in ("First <b>remark</b>", "Second remark", "Third remark"):
            comments.submit(conn, post, comments.Message("Reader", body, "reader@example.com"))
    return post


def shown(admin, view):
    return Form.at(admin, f"/admin/comments?view={view}", "form").text(".comment-text")


def test_comments_are_moderated_together_or_one_by_one(admin, client, post):
    admin.post("/admin/comments", data={"do": "approved", "comment": [1, 2]})
    admin.post("/admin/comments", data={"do": "spam:3", "comment": [1]})
    admin.post("/admin/comments", data={"do": "delete:2"})
    views = [shown(admin, view) for view in ("held", "approved", "spam")]
    assert views == ["", "First <b>remark</b>", "Third remark"]
    assert client.get(post.path).text.count("remark") == 1


def test_a_reply_shows_with_the_comment_that_it_answers(admin, client, post):
    admin.post("/admin/comments", data={"do": "reply:2", "reply-2": "Quite so"})
    page = client.get(post.path).text
    assert page.index("Second remark") < page.index("Quite so")


def test_a_reply_that_is_too_long_is_kept_and_approves_nothing(admin, post):
    refused = admin.post("/admin/comments", data={"do": "reply:2", "reply-2": "x" * 10_001})
    form = Form(admin, refused, ".ticked-list")
    assert "10,000" in form.text("[role=alert]")
    assert (form.fields["reply-2"], shown(admin, "approved")) == ("x" * 10_001, "")


def test_the_feed_of_waiting_comments_needs_its_key_and_is_never_cached(admin, client, post):
    link = Form.at(admin, "/admin/comments", "form").page.css_first(".footnote a")
    address = link.attributes["href"]
    answer = client.get(address)
    feed = feedparser.parse(answer.content)
    assert (feed.bozo, len(feed.entries), answer.headers["cache-control"]) == (False, 3, "no-store")
    assert "reader@example.com" not in answer.text
    for wrong in (address + "x", address.partition("?")[0]):
        assert client.get(wrong).status_code == 404


@pytest.mark.parametrize("button", ["approved:1", "approved:2", "delete:2", "clear-held:3", "spam"])
def test_a_reply_being_typed_outlasts_every_other_button(admin, client, post, button):
    answer = admin.post("/admin/comments", data={"do": button, "reply-2": "Half a thought"})
    assert Form(admin, answer, "#comments").fields["reply-2"] == "Half a thought"
    assert "Half a thought" not in client.get(post.path).text


def test_sending_one_reply_keeps_another(admin, client, post):
    typed = {"do": "reply:1", "reply-1": "Sent", "reply-2": "Kept"}
    fields = Form(admin, admin.post("/admin/comments", data=typed), "#comments").fields
    assert ("reply-1" in fields, fields["reply-2"]) == (False, "Kept")
    assert "Sent" in client.get(post.path).text


def test_a_reply_to_a_comment_deleted_in_another_tab_is_handed_back(admin, post):
    admin.post("/admin/comments", data={"do": "delete", "comment": [1, 2, 3]})
    refused = admin.post("/admin/comments", data={"do": "reply:2", "reply-2": "Quite so"})
    form = Form(admin, refused, "#comments")
    assert ("deleted" in form.text("[role=alert]"), form.fields["reply-2"]) == (True, "Quite so")


def test_deleting_all_that_wait_spares_the_others_and_any_that_came_since(db, admin, post):
    admin.post("/admin/comments", data={"do": "spam:1"})
    page = Form.at(admin, "/admin/comments", "#comments").page
    with db.write() as conn:
        comments.submit(conn, post, comments.Message("Reader", "Late remark"))
    admin.post("/admin/comments", data={"do": page.css_first(".bulk .last").attributes["value"]})
    assert (shown(admin, "held"), shown(admin, "spam")) == ("Late remark", "First <b>remark</b>")
