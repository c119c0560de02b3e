import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from blog.web.admin.access import SESSION_COOKIE
from tests.support import log_in

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (executable := next(found, None)):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser, server):
    """A tab on the test's server. A script error or a breach of the CSP fails the test."""
    faults = []
    with browser.new_context(base_url=server.url) as context:
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on(
            "console",
            lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        )
        yield context.new_page()
    assert faults == []


@pytest.fixture
def owner_page(page, db):
    """The same tab, logged in."""
    cookie = {"name": SESSION_COOKIE, "value": log_in(db), "domain": "127.0.0.1", "path": "/admin"}
    page.context.add_cookies([cookie])
    return page
