import re

from playwright.sync_api import expect

from blog.content import settings
from blog.content.posts import reading
from blog.exchange import demo
from tests.browser.editing import paste, photo, press, stored, text
from tests.support import OWNER, PASSWORD, eventually

EDITOR_BYTES = 300_000


def test_from_the_setup_link_to_a_post_with_an_image_and_code(page, server):
    page.goto(eventually(lambda: re.search(r"http://\S+/admin/setup\S+", server.log))[0])
    page.get_by_label("Name to log in with").fill(OWNER)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create account")
    page.get_by_role("link", name="New post").click()
    page.wait_for_load_state()

    page.get_by_label("Title").fill("Hello")
    page.keyboard.press("Enter")
    page.keyboard.type("Look:")
    paste(page, "false.png", b"not a picture")
    expect(page.locator("#trouble")).to_contain_text("false.png")
    paste(page, "sea.jpg", photo())
    expect(text(page)).to_have_value(re.compile(r"^Look:\s+!\[\]\(/media/sea"))
    press(page, "Add an image or a file")
    press(page, "sea.jpg")
    expect(text(page)).to_have_value(re.compile(r"^Look:(\s+!\[\]\(/media/sea\S+){2}"))
    page.keyboard.press("ControlOrMeta+e")
    page.keyboard.type("python\nimport this")
    press(page, "Preview")
    expect(page.frame_locator("iframe").locator("pre span").first).to_have_text("import")

    press(page, "Publish…")
    press(page, "Publish now")
    expect(page.locator("#toast")).to_have_text("Published.")
    page.goto("/posts/hello")
    expect(page.locator("article img").first).to_have_attribute("srcset", re.compile("/media/sea"))
    expect(page.locator("article pre")).to_have_text("import this")


def test_schedule_then_publish_then_rename(owner_page, db, server):
    page = owner_page
    with db.write() as conn:
        settings.change(conn, {"timezone": "America/New_York"})
    page.goto("/admin/posts/new")
    page.get_by_label("Title").fill("Later")
    press(page, "Publish…")
    page.locator("[name=published_at]").fill("2090-07-01T09:00")
    press(page, "Schedule")
    expect(page.locator("#toast")).to_have_text("Scheduled for 1 Jul 2090, 09:00.")
    assert server.http.get("/posts/later").status_code == 404

    press(page, "Date and visibility")
    press(page, "Publish now")
    expect(page.locator("#toast")).to_have_text("Published.")
    page.get_by_label("Slug").fill("sooner")
    page.keyboard.press("ControlOrMeta+s")
    expect(page.locator("#toast")).to_have_text("Updated.")
    assert server.http.get("/posts/later").headers["location"] == "/posts/sooner"


def test_enter_in_a_field_publishes_nothing(owner_page, db, publish):
    page, _, draft = owner_page, publish(body="Original"), publish("Secret", status="draft")
    page.goto("/admin/posts/1")
    text(page).fill("Half done")
    page.get_by_label("Tags").press("Enter")
    expect(page.locator("#autosave")).to_have_text("Autosaved, not live yet")
    assert stored(db) == "Original"

    page.goto("/admin/posts")
    page.get_by_label("Select Secret").check()
    page.keyboard.press("Enter")
    press(page, "Trash")
    expect(page.get_by_text("Moved 1 post to the trash.")).to_be_visible()
    with db.read() as conn:
        assert reading.by_id(conn, draft.id).status == "draft"


def test_a_half_typed_date_is_shown_when_it_stops_a_save(owner_page):
    page, date = owner_page, owner_page.locator("[name=published_at]")
    page.goto("/admin/posts/new")
    press(page, "Publish…")
    date.press_sequentially("0101")
    page.keyboard.press("Escape")
    expect(date).to_be_hidden()
    press(page, "Save draft")
    expect(date).to_be_focused()


def test_a_light_editor_suggests_a_category_and_a_link(owner_page, db, server):
    demo.add_samples(db)
    server.settle()
    page, responses = owner_page, []
    page.on("response", lambda response: responses.append(response))
    page.goto("/admin/posts/new")
    assert all(response.url.startswith(server.url) for response in responses)
    assert sum(len(response.body()) for response in list(responses)) < EDITOR_BYTES

    text(page).fill("I fed my sourdough starter with rye flour, and baked the dough as bread.")
    expect(page.locator(".likely")).to_contain_text(re.compile("bread|dough", re.I))
    press(page, "Link to A first sourdough starter")
    linked = "bread. [A first sourdough starter](/posts/a-first-sourdough-starter)"
    assert text(page).input_value().endswith(linked)
    expect(page.locator(".suggestions")).to_contain_text("Linked")
    expect(page.locator("#autosave")).to_have_text("Autosaved")


def test_a_comment_shows_once_it_is_approved(owner_page, publish):
    page, post = owner_page, publish()
    page.goto(post.path)
    page.locator("[name=name]").fill("A reader")
    page.locator("textarea[name=body]").fill("Well said")
    page.locator("form:has(textarea) button").click()
    expect(page.get_by_text("once it is approved").first).to_be_visible()
    expect(page.get_by_text("Well said")).to_have_count(0)

    page.goto("/admin/comments")
    expect(page.locator(".rail .count")).to_have_text("1 waiting")
    press(page, "Approve")
    page.goto(post.path)
    expect(page.get_by_text("Well said")).to_be_visible()
