from playwright.sync_api import expect

from tests.exchange.exports import item, wxr

EXPORT = wxr(item(1, "rye"), item(2, "oat", status="draft"))


def test_the_owner_checks_an_export_imports_it_and_publishes_the_rest(owner_page):
    page = owner_page
    page.goto("/admin/import")
    export = {"name": "old.xml", "mimeType": "text/xml", "buffer": EXPORT.encode()}
    page.get_by_label("Your old blog’s export").set_input_files(export)
    page.get_by_role("button", name="Upload and check").click()
    expect(page.get_by_role("heading", name="1 will be public, and 1 will not")).to_be_visible()
    page.get_by_role("button", name="Import it now").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("The import is done")
    page.go_back()
    page.get_by_role("link", name="See how that went").click()
    page.get_by_role("link", name="Review and publish").click()
    page.get_by_label("Select all").check()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("No imported post is waiting")).to_be_visible()
    assert page.goto("/posts/oat").ok
