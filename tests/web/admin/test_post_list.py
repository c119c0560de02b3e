from datetime import UTC, datetime

from selectolax.lexbor import LexborHTMLParser

from blog.content import settings
from blog.content.categories import records as categories
from blog.content.posts import reading, writing
from blog.exchange import demo
from blog.web.admin.post_list import PAGE_SIZE
from tests.web.admin.forms import Form


def listed(admin, query=""):
    response = admin.get(f"/admin/posts?{query}")
    assert response.status_code == 200
    return [link.text() for link in LexborHTMLParser(response.text).css("a.heading")]


def test_views_search_and_category_narrow_the_list(admin, publish):
    publish("Rye <bread>", category="Baking")
    publish("Bread, unfinished", status="draft")
    publish("Diary", status="private")
    publish("About", kind="page")
    assert listed(admin) == ["Diary", "Bread, unfinished", "Rye <bread>"]
    assert listed(admin, "view=pages") == ["About"]
    assert listed(admin, "view=private") == ["Diary"]
    assert listed(admin, "view=drafts&q=brea") == ["Bread, unfinished"]
    assert listed(admin, "q=bread&category=1") == ["Rye <bread>"]
    assert listed(admin, "q=%22+AND") == []


def test_the_counts_follow_each_change(admin, publish):
    def tabs():
        page = LexborHTMLParser(admin.get("/admin/posts").text)
        return " ".join(page.css_first(".tabs").text().split())

    assert tabs() == "All 0 Drafts 0 Pages 0"
    for fields in ({}, {"status": "draft"}, {"status": "private"}, {"kind": "page"}):
        publish(**fields)
    assert tabs() == "All 3 Published 1 Drafts 1 Private 1 Pages 1"


def test_pages_of_the_list_hold_every_post_once(admin, publish):
    titles = [publish(f"Post {number}").title for number in range(PAGE_SIZE + 2)]
    assert listed(admin) + listed(admin, "page=2") == titles[::-1]


def test_bulk_actions_change_just_the_ticked_posts(admin, publish):
    for title in "ABC":
        publish(title, status="draft")

    def do(verb, *ticked):
        done = admin.post("/admin/posts?view=drafts", data={"do": verb, "post": ticked})
        assert done.headers["location"] == "/admin/posts?view=drafts"

    do("publish", 1, 2)
    do("unpublish", 2)
    assert listed(admin, "view=published") == ["A"]
    do("trash", 1, 2)
    do("restore", 1)
    assert listed(admin, "view=trash") == ["B"]
    do("purge", 2, 3)
    assert (listed(admin, "view=trash"), sorted(listed(admin))) == ([], ["A", "C"])
    do("trash", 3)
    admin.post("/admin/posts/empty-trash")
    assert (listed(admin, "view=trash"), listed(admin)) == ([], ["A"])


def test_a_post_dated_ahead_is_not_said_to_be_published(admin, publish):
    publish(status="draft")
    publish(status="draft", published_at=datetime(2090, 1, 1, tzinfo=UTC))
    done = admin.post("/admin/posts", data={"do": "publish", "post": [1, 2]}, follow_redirects=True)
    assert "Published 1 of 2 posts. The rest are scheduled." in done.text


def test_posts_are_moved_to_a_category_and_released(admin, publish, db):
    publish()
    with db.write() as conn:
        category_id = categories.create(conn, "Braces {}")
    for category, placer in ((category_id, "author"), ("", "engine")):
        admin.post("/admin/posts", data={"do": "move", "post": 1, "category": category})
        with db.read() as conn:
            post = reading.by_id(conn, 1)
        assert (post.category.id if post.category else "", post.placed_by) == (category, placer)


def test_one_click_removes_the_samples_that_were_not_edited(admin, db):
    demo.add_samples(db)
    writing.edit(db, 1, {"title": "Mine now"})
    admin.post("/admin/posts/2/autosave", data={"body": "Not saved yet"})
    admin.post("/admin/posts/remove-samples")
    assert (listed(admin)[0], len(listed(admin))) == ("Mine now", 2)


def test_the_hint_about_the_address_goes_once_it_is_set(admin, db):
    assert "/admin/settings#url" in admin.get("/admin/posts").text
    with db.write() as conn:
        settings.change(conn, {"url": "https://example.com"})
    assert "/admin/settings#url" not in admin.get("/admin/posts").text


def test_publishing_asks_about_unsaved_changes_and_empty_posts(admin, client, publish):
    edited, _ = publish("Edited", status="draft"), publish("", "", status="draft")
    Form.at(admin, "/admin/posts/1").send(to="/autosave", body="Newer")
    answer = admin.post("/admin/posts", data={"do": "publish", "post": [1, 2]})
    asked = Form(admin, answer, "form[role=alert]")
    assert "Edited has unsaved changes" in asked.text("[role=alert]")
    assert "Untitled is empty" in asked.text("[role=alert]")
    assert client.get(edited.path).status_code == 404
    asked.send("publish", post=[1, 2])
    assert "Some words." in client.get(edited.path).text


def test_a_restore_names_the_post_that_got_another_address(admin, publish):
    admin.post("/admin/posts", data={"do": "trash", "post": publish("Hello").id})
    publish("Hello")
    page = admin.post("/admin/posts", data={"do": "restore", "post": 1}, follow_redirects=True)
    assert "“Hello” is at /posts/hello-2" in page.text
