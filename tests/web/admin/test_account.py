import pytest
from starlette.testclient import TestClient

from blog.content.accounts import accounts, tokens
from blog.web.admin.access import SESSION_COOKIE
from tests.support import OWNER, PASSWORD, log_in
from tests.web.admin.forms import Form


@pytest.fixture
def form(admin):
    return Form.at(admin, "/admin/account", "main form")


def test_a_new_password_ends_every_login_but_this_one(form, client, db):
    keys = [log_in(db), form.send(current=PASSWORD, password="a new long password").cookies]
    other, own = (
        TestClient(client.app, follow_redirects=False, cookies={SESSION_COOKIE: key})
        for key in (keys[0], keys[1][SESSION_COOKIE])
    )
    assert [browser.get("/admin/posts").status_code for browser in (other, own)] == [303, 200]
    assert accounts.verify(db, OWNER, "a new long password")


def test_the_name_changes_alone(form, db):
    form.send(name="writer", current=PASSWORD)
    assert accounts.verify(db, "writer", PASSWORD)


@pytest.mark.parametrize(
    ("current", "new", "message"),
    [("a wrong one", "a new long password", "not your current"), (PASSWORD, "short", "12 to")],
)
def test_a_refused_change_leaves_the_password(form, db, current, new, message):
    assert message in form.send(current=current, password=new).text
    assert accounts.verify(db, OWNER, PASSWORD)


@pytest.mark.parametrize("scope", ["read-only", "read-write"])
def test_a_token_is_shown_once_and_works_until_it_is_revoked(form, admin, db, scope):
    shown = Form(admin, form.send("create-token", token="Phone", scope=scope), "form")
    secret = shown.page.css_first("#secret").attributes["value"]
    with db.read() as conn:
        assert tokens.find(conn, secret).scope == scope
    assert secret not in admin.get("/admin/account").text
    form.send("revoke-token", token="Phone")
    with db.read() as conn:
        assert tokens.find(conn, secret) is None
