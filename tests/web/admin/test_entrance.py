import pytest

from blog.content.accounts import accounts
from blog.web.admin import routes
from tests.support import OWNER, PASSWORD

ACCOUNT = {"title": "Crumbs", "name": OWNER, "password": PASSWORD}
# The feed of waiting comments is for a feed reader, so a key in its address guards it instead.
OPEN = ("/setup", "/login", "/logout", "/comments/feed.xml")
GUARDED = [route for route in routes.ROUTES if route.path not in OPEN]


def address(route):
    return "/admin" + route.path_format.format(**dict.fromkeys(route.param_convertors, 1))


def test_the_setup_link_works_once(db, client):
    link = f"/admin/setup?key={accounts.link_key(db, 'setup')}"
    assert client.post("/admin/setup?key=guess", data=ACCOUNT).status_code == 403
    assert "12 to" in client.post(link, data=ACCOUNT | {"password": "short"}).text
    assert client.post(link, data=ACCOUNT).headers["location"] == "/admin/posts"
    assert "Crumbs" in client.get("/admin/posts").text
    client.post(link, data=ACCOUNT | {"password": "someone else's password"})
    assert accounts.verify(db, OWNER, PASSWORD)


def test_there_is_no_way_in_before_setup(client):
    assert client.post("/admin/setup", data=ACCOUNT).status_code == 403
    assert "set-cookie" not in client.post("/admin/login", data=ACCOUNT).headers


def test_login_gives_a_safe_cookie_and_logout_revokes_it(db, client, command):
    accounts.set_owner(db, OWNER, PASSWORD)
    command("config", "set", "url", "https://testserver")
    cookie = client.post("/admin/login", data=ACCOUNT).headers["set-cookie"]
    assert {"HttpOnly", "Path=/admin", "SameSite=lax", "Secure"} <= set(cookie.split("; "))
    copied = {"cookie": cookie.partition(";")[0]}
    assert client.get("/admin/posts", headers=copied).headers["cache-control"] == "no-store"
    client.post("/admin/logout", headers=copied)
    assert client.get("/admin/posts", headers=copied).status_code == 303


def test_guessing_is_throttled_whatever_address_is_claimed(db, client):
    accounts.set_owner(db, OWNER, PASSWORD)
    for attempt in range(10):
        claimed = {"x-forwarded-for": f"192.0.2.{attempt}"}
        refused = client.post("/admin/login", data=ACCOUNT | {"password": "no"}, headers=claimed)
        assert refused.status_code == 422
    assert client.post("/admin/login", data=ACCOUNT).status_code == 429


@pytest.mark.parametrize("wanted", ["//example.com", "https://example.com", "/\\example.com"])
def test_login_leads_only_into_the_admin(db, client, wanted):
    accounts.set_owner(db, OWNER, PASSWORD)
    response = client.post("/admin/login", params={"next": wanted}, data=ACCOUNT)
    assert response.headers["location"] == "/admin/posts"


def test_a_new_password_ends_every_login(admin, command):
    assert admin.get("/admin/posts").status_code == 200
    assert command("user", "reset", typed="another long password\n").exit_code == 0
    assert admin.get("/admin/posts").status_code == 303


def test_every_admin_route_needs_a_login(admin, client):
    for route in GUARDED:
        if "GET" in route.methods:
            assert client.get(address(route)).headers["location"].startswith("/admin/login")
        else:
            assert client.post(address(route)).status_code == 401, route


@pytest.mark.parametrize(
    "headers",
    [
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site", "origin": "http://testserver"},
        {"origin": "https://example.com"},
        {"origin": "null"},
    ],
)
def test_no_admin_form_is_taken_from_another_site(admin, headers):
    posted = [route for route in routes.ROUTES if "POST" in route.methods]
    assert {admin.post(address(route), headers=headers).status_code for route in posted} == {403}


def test_a_form_sent_after_the_login_ran_out_is_handed_back(admin, client):
    response = client.post("/admin/settings", data={"title": 'My "new" title'})
    assert 'name="title" value="My &#34;new&#34; title"' in response.text


def test_logging_out_after_the_login_ran_out_leads_to_the_login(admin, client):
    assert client.post("/admin/logout").headers["location"] == "/admin/login"
    assert admin.get("/admin/posts").status_code == 200


def test_an_oversized_form_is_refused_with_the_limit(client):
    chunks = iter([b"name=", b"x" * 30_000])
    form = {"content-type": "application/x-www-form-urlencoded"}
    response = client.post("/admin/login", content=chunks, headers=form)
    assert (response.status_code, "20 KB" in response.text) == (413, True)
