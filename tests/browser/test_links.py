from playwright.sync_api import expect


def test_a_repaired_link_shows_in_the_editor_of_its_target(owner_page, publish):
    rye = publish("Rye starter")
    publish("Spelt loaf", "Made with [my starter](/blog/rye-starter).")
    owner_page.goto("/admin/upkeep")
    owner_page.get_by_role("button", name="Repair all the sure ones").click()
    expect(owner_page.get_by_text("Every link and image within the blog")).to_be_visible()
    owner_page.goto(f"/admin/posts/{rye.id}")
    owner_page.get_by_text("Links to this post").click()
    expect(owner_page.locator("#linking li")).to_have_text("Spelt loaf")
