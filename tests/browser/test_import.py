from playwright.sync_api import expect

from tests.exchange.exports import item, wxr


def test_the_owner_tries_an_export_and_then_imports_it(owner_page):
    page = owner_page
    page.goto("/admin/import")
    export = {"name": "old.xml", "mimeType": "text/xml", "buffer": wxr(item(1, "rye")).encode()}
    page.get_by_label("Your old blog’s export").set_input_files(export)
    page.get_by_role("button", name="Try it out first").click()
    page.get_by_role("button", name="Import it now").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The import is done")
    page.get_by_role("link", name="See the posts").click()
    expect(page.get_by_role("link", name="rye", exact=True)).to_be_visible()
