"""Links, photos and list items land where the author means them to, and can be undone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Held, paste, photo, press, stored, text

PHOTO = r"!\[\]\(/media/sea[^)]+\)"
ADDRESS = "https://example.com/a"


def select(page, words):
    start = text(page).input_value().index(words)
    text(page).focus()
    text(page).evaluate(
        "(field, at) => field.setSelectionRange(...at)", [start, start + len(words)]
    )


def holds(page, pattern):
    expect(text(page)).to_have_value(re.compile(f"^{pattern}$"))


@pytest.fixture
def editor(owner_page):
    owner_page.goto("/admin/posts/new")
    text(owner_page).focus()
    return owner_page


def test_a_pasted_address_makes_one_link_and_none_in_code(editor):
    editor.context.grant_permissions(["clipboard-read", "clipboard-write"])
    editor.evaluate("(address) => navigator.clipboard.writeText(address)", ADDRESS)
    for typed, button, wanted in [
        ("See here", None, f"See [here]({ADDRESS})"),
        ("See here", "Link", f"See [here]({ADDRESS})"),
        ("See [it](here)", None, f"See [it]({ADDRESS})"),
        ("Run `curl here`", None, f"Run `curl {ADDRESS}`"),
        ("```\ncurl here\n```", None, f"```\ncurl {ADDRESS}\n```"),
    ]:
        text(editor).fill(typed)
        select(editor, "here")
        if button:
            press(editor, button)
        editor.keyboard.press("ControlOrMeta+v")
        expect(text(editor)).to_have_value(wanted)


def test_a_photo_spares_the_selection_and_the_undo_history(editor):
    editor.keyboard.type("Keep these words")
    select(editor, "these")
    paste(editor, "sea.jpg", photo())
    holds(editor, rf"Keep these words\n\n{PHOTO}\n\n")
    editor.keyboard.press("ControlOrMeta+z")
    holds(editor, "Keep these words")
    editor.keyboard.press("ControlOrMeta+z")
    expect(text(editor)).not_to_have_value(re.compile("words"))


def test_a_slow_photo_keeps_its_place_and_leaves_the_cursor_alone(editor):
    editor.keyboard.type("One.")
    held = Held(editor, "**/admin/media")
    with editor.expect_request("**/admin/media"):
        paste(editor, "sea.jpg", photo())
    editor.keyboard.type("Two.")
    editor.keyboard.press("ControlOrMeta+Home")
    editor.keyboard.type("Zero. ")
    editor.get_by_label("Title").press_sequentially("Ti")
    held.let_go()
    holds(editor, rf"Zero\. One\.\n\n{PHOTO}\n\nTwo\.")
    editor.keyboard.type("tle")
    expect(editor.get_by_label("Title")).to_have_value("Title")


@pytest.mark.parametrize("arrival", [(0, 1), (1, 0)])
def test_photos_stand_in_the_order_in_which_they_were_pasted(editor, arrival):
    held = Held(editor, "**/admin/media")
    for colour in ("red", "blue"):
        with editor.expect_request("**/admin/media"):
            paste(editor, f"{colour}.jpg", photo(colour))
    for left, index in zip((1, 0), arrival, strict=True):
        held.let_go(index)
        expect(editor.locator("#uploads .notice")).to_have_count(left)
    holds(editor, r"!\S+red\S+\n\n!\S+blue\S+\n\n")


def test_an_unfinished_upload_leaves_nothing_to_publish(editor, db):
    editor.keyboard.type("Words")
    Held(editor, "**/admin/media")
    paste(editor, "sea.jpg", photo())
    press(editor, "Save draft")
    expect(editor.locator("#toast")).to_have_text("Draft saved.")
    assert stored(db) == "Words"
    press(editor, "Publish…")
    press(editor, "Publish now")
    expect(editor.locator("#trouble")).to_contain_text("still on its way")
    press(editor, "Cancel")
    press(editor, "Publish…")
    press(editor, "Publish now")
    expect(editor.locator("#toast")).to_have_text("Published.")


def test_a_reopened_draft_goes_on_at_its_end(owner_page, publish):
    page, _ = owner_page, publish(body="Begun.", status="draft")
    page.goto("/admin/posts/1")
    press(page, "Link")
    holds(page, r"Begun\.\[.*\]\(url\)")
    expect(page.locator("#autosave")).to_have_text("Autosaved")  # or the next page would reload
    page.goto("/admin/posts/1")
    paste(page, "sea.jpg", photo())
    holds(page, rf"Begun\.\n\n{PHOTO}\n\n")


def test_enter_continues_a_list_but_not_code(editor):
    for typed, added in [
        ("- x", "\n- "),
        ("- a\n    - x", "\n    - "),
        ("```\ncode\n```\n1. x", "\n2. "),
        ("```a``` b\n- x", "\n- "),
        ("```yaml\n- x", "\n"),
        ("~~~\n1. x", "\n"),
        ("````\n```\n- x", "\n"),
        ("- a\n  ```\n  - x", "\n"),
        ("$$\n- x", "\n"),
        ("Code:\n\n    - x", "\n"),
    ]:
        text(editor).fill(typed)
        editor.keyboard.press("Enter")
        expect(text(editor)).to_have_value(typed + added)
