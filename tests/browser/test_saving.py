"""Typed text outlives second tabs, lost answers, expired logins and the passing of time."""

import re
from datetime import timedelta

from playwright.sync_api import expect
from sqlalchemy import update

from blog.content.posts import autosaves, revisions, selection
from blog.content.posts.selection import Selection
from blog.store.columns import now
from blog.store.tables import posts
from tests.browser.editing import (
    Held,
    log_in_at,
    log_out,
    paste,
    photo,
    press,
    stored,
    text,
    type_and_wait,
)


def test_two_tabs_lose_nothing(owner_page, db, publish):
    publish(body="Original")
    first, second = owner_page, owner_page.context.new_page()
    for tab, words in ((first, "From the first"), (second, "From the second")):
        tab.goto("/admin/posts/1")
        text(tab).fill(words)
    press(first, "Update")
    expect(first.locator("#toast")).to_have_text("Updated.")
    press(second, "Update")
    expect(second.locator("#notices")).to_contain_text("Both texts are kept")
    expect(text(second)).to_have_value("From the second")
    assert stored(db) == "From the first"

    with second.expect_popup() as opened:
        second.get_by_role("link", name="Compare the two").click()
    expect(opened.value.locator(".differences ins")).to_have_text("second")


def test_text_outlives_an_expired_login_a_closed_tab_and_a_reload(owner_page, db, publish):
    publish(body="Original")
    tab = owner_page.context.new_page()
    tab.goto("/admin/posts/1")
    log_out(db)
    text(tab).fill("Typed while logged out")
    press(tab, "Update")
    expect(tab.get_by_role("alert")).to_contain_text("Your login has run out")
    tab.close()

    page = owner_page
    log_in_at(page, "/admin/posts/1")
    page.get_by_role("link", name="Continue with them").click()
    expect(text(page)).to_have_value("Typed while logged out")
    text(page).fill("Typed just before a reload")
    page.reload()
    expect(text(page)).to_have_value("Typed just before a reload")
    assert stored(db) == "Original"

    press(page, "Update")
    expect(page.locator("#toast")).to_have_text("Updated.")
    with db.read() as conn:
        assert (stored(db), autosaves.everything(conn)) == ("Typed just before a reload", [])


def test_discarding_one_tabs_work_spares_the_others(owner_page, db, publish):
    page, _ = owner_page, publish("Draft", "Original", status="draft")
    for words in ("From the first", "From the second"):
        tab = page.context.new_page()
        tab.goto("/admin/posts/1")
        type_and_wait(tab, words)
        tab.close()
    page.on("dialog", lambda question: question.accept())
    page.goto("/admin/posts")
    page.get_by_role("link", name="Draft", exact=True).click()
    page.wait_for_load_state()
    others = page.locator(".notice", has_text="not shown here")
    others.get_by_role("button", name="Discard").click()
    expect(others).to_have_count(0)
    page.reload()
    expect(text(page)).to_have_value("From the second")

    press(page, "Discard")
    expect(text(page)).to_have_value("Original")
    with db.read() as conn:
        kept = {revisions.text_of(conn, 1, each.id).body for each in revisions.of_post(conn, 1)}
        assert (kept, autosaves.everything(conn)) == ({"From the first", "From the second"}, [])


def test_a_save_passes_a_hanging_autosave_which_then_does_no_harm(owner_page, db, publish):
    page, _ = owner_page, publish(body="Original")
    page.goto("/admin/posts/1")
    held = Held(page, "**/autosave")
    with page.expect_request("**/autosave"):
        text(page).fill("Early")
    text(page).fill("Final")
    page.keyboard.press("ControlOrMeta+s")
    expect(page.locator("#toast")).to_have_text("Updated.")
    with page.expect_response("**/autosave"):
        held.let_go()
    expect(page.locator("#autosave")).to_have_text("Saved")
    with db.read() as conn:
        assert (stored(db), autosaves.everything(conn)) == ("Final", [])


def test_a_save_that_hangs_says_so_and_gives_up(owner_page, db, publish):
    page, _ = owner_page, publish(body="Original")
    page.clock.install()
    page.goto("/admin/posts/1")
    Held(page, "**/posts/1")
    text(page).fill("New")
    with page.expect_request("**/posts/1"):
        press(page, "Update")
    expect(page.locator("#autosave")).to_have_text("Saving…")
    page.clock.fast_forward("01:00")
    expect(page.locator("#trouble")).to_contain_text("did not answer in time")
    page.unroute("**/posts/1")
    press(page, "Update")
    expect(page.locator("#trouble")).to_be_hidden()
    assert stored(db) == "New"


def test_publish_pressed_during_a_save_follows_it(owner_page):
    page = owner_page
    page.goto("/admin/posts/new")
    text(page).fill("Words")
    held = Held(page, "**/posts/new")
    with page.expect_request("**/posts/new"):
        press(page, "Save draft")
    press(page, "Publish…")
    press(page, "Publish now")
    held.let_go()
    expect(page.locator("#toast")).to_have_text("Published.")


def test_a_save_pressed_again_after_more_typing_follows_the_first(owner_page, db, publish):
    page, _ = owner_page, publish(status="draft")
    page.goto("/admin/posts/1")
    held = Held(page, "**/posts/1")
    for words in ("One", "One, two"):
        text(page).fill(words)
        page.keyboard.press("ControlOrMeta+s")
    held.let_go(0)
    held.let_go(1)
    expect(page.locator("#autosave")).to_have_text("Saved")
    assert stored(db) == "One, two"


def test_publishing_again_after_a_lost_answer_makes_one_post(owner_page, db):
    def drop_the_answer(route):
        route.fetch()
        route.abort()

    page = owner_page
    page.goto("/admin/posts/new")
    page.route("**/posts/new", drop_the_answer, times=1)
    text(page).fill("Once")
    press(page, "Publish…")
    press(page, "Publish now")
    expect(page.locator("#trouble")).to_contain_text("may not have gone through")
    page.keyboard.press("Escape")
    text(page).fill("Once only")
    press(page, "Publish…")
    press(page, "Publish now")
    expect(page.locator("#toast")).to_have_text("Published.")
    with db.read() as conn:
        assert (selection.ids(conn, Selection(owner=True)), stored(db)) == ([1], "Once only")


def test_a_post_that_goes_live_says_so_before_it_takes_an_update(owner_page, db, publish):
    page, _ = owner_page, publish(body="Whole.", published_at=now() + timedelta(days=1))
    page.clock.install()
    with page.expect_response("**/standing?*"):
        page.goto("/admin/posts/1")
    type_and_wait(page, "Whole. Half a")
    with db.write() as conn:
        conn.execute(update(posts).values(published_at=now()))  # as the clock would: no new version
    page.clock.fast_forward("01:00")
    expect(page.locator("#standing")).to_contain_text("Published")
    expect(page.get_by_role("alert")).to_contain_text("has gone live")

    press(page, "Update")
    expect(page.locator("#answer")).to_contain_text("Not saved yet")
    assert stored(db) == "Whole."
    press(page, "Update")
    expect(page.locator("#toast")).to_have_text("Updated.")


def test_a_new_login_brings_the_photo_in_and_asks_for_publish_again(owner_page, db):
    page = owner_page
    page.goto("/admin/posts/new")
    log_out(db)
    text(page).fill("Look:")
    press(page, "Publish…")
    press(page, "Publish now")
    expect(page.locator("#logged-out")).to_be_visible()
    paste(page, "sea.jpg", photo())
    expect(page.locator("#uploads")).to_contain_text("waiting for you to log in")

    log_in_at(page.context.new_page(), "/admin/login")
    expect(text(page)).to_have_value(re.compile(r"^Look:\n\n!\[\]\(/media/sea"))
    expect(page.locator("#autosave")).to_have_text("Autosaved")
    expect(page.get_by_role("alert")).to_contain_text("“Publish now” did nothing")


def test_the_trash_is_seen_on_a_phone_however_far_down(owner_page, publish):
    page, _ = owner_page, publish(body="A line.\n\n" * 200)
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto("/admin/posts/1")
    page.evaluate("scrollTo(0, 5000)")
    press(page, "Suggestions and details")
    press(page, "Move to the trash")
    expect(page.get_by_text("This post is in the trash")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Update")).to_have_count(0)

    publish()
    press(page, "Restore")
    expect(page.get_by_text("is at /posts/a-post-2")).to_be_in_viewport()
