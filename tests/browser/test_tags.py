from playwright.sync_api import expect

from tests.support import eventually

BREAD = "Flour, water and yeast make a dough."


def test_a_suggested_tag_is_added_once_by_a_click_and_saved(publish, owner_page):
    publish("Loaf", BREAD, tags=("bread, baked", "yeast"))
    publish("Sky", "A comet.", tags=("astronomy",))
    draft = publish("Loaf", BREAD, status="draft", tags=("mine",))

    def offered():
        owner_page.goto(f"/admin/posts/{draft.id}")
        owner_page.wait_for_selector("#suggestions .length")
        return owner_page.locator("[data-tag]").count()

    eventually(offered)
    offer = owner_page.get_by_label("Add the tag bread, baked")
    offer.dblclick(force=True)
    expect(owner_page.locator("[name=tags]")).to_have_value('mine, "bread, baked"')
    expect(offer).to_be_disabled()
    with owner_page.expect_response(f"**/admin/posts/{draft.id}"):
        owner_page.keyboard.press("Control+s")
    owner_page.reload()
    expect(owner_page.locator("[name=tags]")).to_have_value('mine, "bread, baked"')
