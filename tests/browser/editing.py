"""Working the editor as its author does."""

import base64
import io

from PIL import Image
from playwright.sync_api import expect
from sqlalchemy import delete

from blog.content.posts import reading
from blog.store.access_tables import sessions
from tests.support import OWNER, PASSWORD, eventually

PASTE = """(field, [name, encoded]) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))], name));
  field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def text(page):
    return page.get_by_label("Text", exact=True)


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def paste(page, name, data):
    text(page).evaluate(PASTE, [name, base64.b64encode(data).decode()])


def stored(db):
    with db.read() as conn:
        return reading.body(conn, reading.by_id(conn, 1)).source


def photo(colour="teal"):
    Image.new("RGB", (1600, 900), colour).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def type_and_wait(page, words):
    text(page).fill(words)
    expect(page.locator("#autosave")).to_contain_text("Autosaved")


class Held:
    """Leaves the matching requests unanswered, until each is let go."""

    def __init__(self, page, pattern):
        self.page, self.routes = page, []
        page.route(pattern, lambda route: self.routes.append(route))

    def wait(self, index=0):
        # Playwright hears of a request only while it is being called.
        eventually(lambda: self.page.title() and len(self.routes) > index)

    def let_go(self, index=0):
        self.wait(index)
        self.routes[index].continue_()


def log_out(db):
    with db.write() as conn:
        conn.execute(delete(sessions))


def log_in_at(page, path):
    page.goto(path)
    page.get_by_label("Name").fill(OWNER)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")
