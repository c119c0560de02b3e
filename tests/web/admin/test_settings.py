import pytest

from blog.content import settings
from blog.web.admin.settings import KEYS
from blog.web.reader.frame import DEFAULT_MENU
from tests.web.admin.forms import Form


@pytest.fixture
def form(admin):
    return Form.at(admin, "/admin/settings", "main form")


@pytest.fixture
def current(db):
    def load():
        with db.read() as conn:
            return settings.load(conn)

    return load


def test_every_setting_has_a_field_that_saves_as_it_is(form, current):
    assert set(form.fields) == {*KEYS, "loaded"}
    assert form.send().status_code == 303
    assert current() == settings.Settings()


def test_settings_reach_the_readers_pages(form, client, current):
    form.send(title="Crumbs", comments="false", timezone="Asia/Tokyo")
    assert "Crumbs" in client.get("/").text
    assert (current().comments, current().timezone) == (False, "Asia/Tokyo")


def test_one_wrong_setting_saves_none_and_keeps_the_form(admin, form, current):
    again = Form(admin, form.send(title="Crumbs", timezone="Mars"), "main form")
    assert again.page.css_first("[aria-invalid]").attributes["name"] == "timezone"
    assert (again.fields["title"], current().title) == ("Crumbs", "My blog")


def test_a_page_is_ticked_into_the_menu(admin, publish, current):
    publish("Q | A", kind="page")
    form = Form.at(admin, "/admin/settings", "main form")
    entry = form.page.css_first("[name=add_to_menu]").attributes["value"]
    form.send(add_to_menu=entry)
    assert current().menu_links == [*DEFAULT_MENU, ("Q | A", "/q-a")]


@pytest.mark.parametrize("seen", ["https://example.com", "https://example.com/blog"])
def test_a_prefix_that_the_proxy_does_not_serve_is_refused(form, current, seen):
    refused = form.send(
        url="https://example.com/oops", headers={"referer": f"{seen}/admin/settings"}
    )
    assert "would lock you out" in refused.text
    assert current().url == ""
    form.send(url=seen, headers={"referer": f"{seen}/admin/settings"})
    assert current().url == seen


def test_without_a_proxy_the_login_follows_a_new_prefix(form):
    seen = {"referer": "http://testserver:80/admin/settings", "origin": "http://testserver"}
    moved = form.send(url="https://example.com/blog", headers=seen)
    assert moved.headers["location"] == "/blog/admin/settings"
    cookie = next(line for line in moved.headers.get_list("set-cookie") if "session" in line)
    assert "Path=/blog/admin" in cookie
    assert "Secure" not in cookie
