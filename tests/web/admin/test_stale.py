"""A form saves only what was changed in it."""

import pytest

from blog.content import settings
from blog.content.accounts import accounts
from blog.content.categories import records, steering
from tests.support import PASSWORD
from tests.web.admin.forms import Form

FORM = "main form:has([name=loaded])"


@pytest.fixture
def tabs(admin):
    return lambda path: [Form.at(admin, path, FORM) for _ in range(2)]


def site(db):
    with db.read() as conn:
        return settings.load(conn)


def test_settings_from_two_tabs_add_up(tabs, db):
    first, stale = tabs("/admin/settings")
    first.send(title="New", comments="false", menu="A | /a", custom_css="a {}\r\nb {}")
    assert stale.send(author="Me", add_to_menu="B | /b").is_redirect
    saved = site(db)
    assert (saved.title, saved.comments, saved.custom_css) == ("New", False, "a {}\nb {}")
    assert (saved.author, saved.menu) == ("Me", "A | /a\nB | /b")


def test_one_setting_changed_in_both_tabs_is_asked_about(tabs, admin, db):
    first, stale = tabs("/admin/settings")
    first.send(custom_css="a {}", title="New")
    told = Form(admin, stale.send(custom_css="b {}"), FORM)
    assert "custom CSS was changed somewhere else" in told.text("[role=alert]")
    assert (told.fields["custom_css"], site(db).custom_css) == ("b {}", "a {}")
    told.send()
    assert (site(db).custom_css, site(db).title) == ("b {}", "New")


def test_a_description_does_not_undo_a_rename(tabs, db, publish):
    category = publish(category="Bread").category
    first, stale = tabs(f"/admin/categories/{category.id}/edit")
    first.send(name="Baking")
    stale.send(description="Loaves")
    with db.read() as conn:
        saved = records.by_id(conn, category.id)
    assert (saved.name, saved.description) == ("Baking", "Loaves")


def test_ignored_words_and_the_number_of_categories_spare_each_other(tabs, db):
    first, second = tabs("/admin/categories/settings")
    with db.write() as conn:
        steering.set_ignored(conn, "rye")
    first.send(mode="fixed", category_count="5")
    assert site(db).ignored_words == ("rye",)
    second.send(mode="auto", ignored_words="rye")
    assert site(db).category_count == 5


def test_a_new_password_does_not_undo_a_new_name(tabs, admin, db):
    first, stale = tabs("/admin/account")
    admin.cookies = first.send(name="renamed", current=PASSWORD).cookies
    assert stale.send(current=PASSWORD, password="another long password").is_redirect
    with db.read() as conn:
        assert accounts.owner_name(conn) == "renamed"
