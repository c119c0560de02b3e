import pytest
from playwright.sync_api import expect

from blog.content.posts import comments, writing


@pytest.fixture
def post(db, publish):
    post = publish("Rye")
    with db.write() as conn:
        for name in ("Ann", "Bob"):
            comments.submit(conn, post, comments.Message(name, f"A remark by {name}"))
    return post


def test_a_typed_reply_outlasts_an_approval_and_leaving_asks_first(owner_page, post):
    page, asked = owner_page, []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.goto("/admin/comments")
    page.locator("#comment-1 summary").click()
    page.get_by_label("Your reply to Ann").press_sequentially("Half")
    page.locator("#comment-2").get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_text("Approved 1 comment.")).to_be_visible()
    expect(page.get_by_label("Your reply to Ann")).to_have_value("Half")
    assert asked == []

    with page.expect_event("dialog"):
        page.get_by_role("link", name="Spam").click(no_wait_after=True)
    page.get_by_role("button", name="Approve and reply").first.dblclick()
    expect(page.get_by_text("Your reply is on the blog")).to_be_visible()
    page.goto(post.path)
    expect(page.locator(".replies .comment")).to_have_count(1)
    assert asked == ["beforeunload"]


def test_a_slug_can_be_changed_back_after_a_browser_followed_the_redirect(page, db, post):
    writing.edit(db, post.id, {"slug": "wheat"})
    assert page.goto("/posts/rye").url.endswith("/posts/wheat")
    writing.edit(db, post.id, {"slug": "rye"})
    assert page.goto("/posts/rye").url.endswith("/posts/rye")
