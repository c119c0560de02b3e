from datetime import timedelta

import pytest
from starlette.testclient import TestClient

from blog.content.media import library
from blog.content.posts import writing
from blog.store.columns import now
from blog.store.database import Database
from blog.web.app import create_app
from tests.support import log_in


def pages(client):
    return client.app.editions.current().pages


def test_a_write_by_another_connection_shows_on_the_next_request(db, client, publish):
    post = publish("Before")
    assert "Before" in client.get("/").text
    with Database(db.folder) as other:
        writing.edit(other, post.id, {"title": "After"})
    assert "After" in client.get("/").text


def test_a_login_keeps_the_cache(db, client):
    client.get("/")
    log_in(db)
    assert pages(client).get(("/", b""))


def test_a_scheduled_post_appears_on_time_with_no_write(client, publish, set_clock):
    post = publish("Embargoed", published_at=now() + timedelta(days=1))
    set_clock(post.published_at - timedelta(microseconds=1))
    assert "Embargoed" not in client.get("/").text
    set_clock(post.published_at)
    assert "Embargoed" in client.get("/").text


def test_junk_queries_cannot_grow_the_cache_past_its_bound(db, publish):
    publish()
    with TestClient(create_app(db, cache_bytes=100_000)) as client:
        client.get("/")
        one_page = pages(client).size
        for number in range(20):
            client.get(f"/?junk={number}")
        assert pages(client).size == one_page
        for number in range(50):
            client.get(f"/search?q={number}")
        assert one_page < pages(client).size <= 100_000


def test_a_page_is_gzipped_on_request_and_revalidated_by_its_etag(client, publish):
    publish()
    plain = client.get("/", headers={"accept-encoding": "identity"})
    packed = client.get("/", headers={"accept-encoding": "gzip, br"})
    assert "content-encoding" not in plain.headers
    assert (packed.headers["content-encoding"], packed.text) == ("gzip", plain.text)
    known = {"if-none-match": plain.headers["etag"]}
    assert client.get("/", headers=known).status_code == 304
    publish("Another")
    assert client.get("/", headers=known).status_code == 200


def test_the_host_header_reaches_no_page_and_no_redirect(client, publish):
    post = publish()
    for path in (
        "/feed.xml",
        "/sitemap.xml",
        post.path,
        f"{post.path}/",
        "/admin",
        "/admin/posts/",
    ):
        response = client.get(path, headers={"host": "forged.example"})
        assert "forged" not in response.text + str(response.headers)


def test_a_trailing_slash_redirects_within_the_site(client):
    assert client.get("/archive/?a=1").headers["location"] == "/archive?a=1"
    assert client.get("http://testserver//example.com/").headers["location"] == "/example.com"


@pytest.mark.parametrize("path", ["/", "/static/code.css", "/admin/setup"])
@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [
        ("gzip;q=0", None),
        ("br, gzip ; Q=0.000, identity", None),
        ("*;q=1, gzip;q=0.0", None),
        ("br;q=0, gzip;q=0.001", "gzip"),
        ("gzip, deflate", "gzip"),
    ],
)
def test_gzip_is_sent_only_to_those_who_take_it(client, path, accepted, encoding):
    for _ in ("fresh", "cached"):
        answer = client.get(path, headers={"accept-encoding": accepted})
        assert answer.headers.get("content-encoding") == encoding


@pytest.mark.parametrize(
    "path", ["/posts/old", "/posts/new/", "/api/v1/posts/old", "/posts/about", "/favicon.ico"]
)
def test_no_redirect_is_kept_without_asking_again(db, client, publish, path):
    writing.edit(db, publish("Old").id, {"slug": "new"})
    publish("About", kind="page")
    answer = client.get(path)
    assert answer.is_redirect
    assert "max-age=0" in answer.headers["cache-control"]


def test_a_media_file_that_the_browser_has_is_not_sent_again(db, client):
    url = library.add(db, b"%PDF-1.4", "menu.pdf").item.url
    etag = client.get(url).headers["etag"]
    again = client.get(url, headers={"if-none-match": etag})
    assert (again.status_code, again.content) == (304, b"")
    assert "immutable" in again.headers["cache-control"]
    assert client.get(url, headers={"if-none-match": '"other"'}).status_code == 200
