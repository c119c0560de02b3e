"""The blog at https://example.com/blog/, behind a proxy that ends TLS."""

import io
import re

from PIL import Image
from starlette.testclient import TestClient

from benchmarks.crawler import crawl
from blog.content.media import library
from blog.content.posts import comments, writing
from blog.exchange import demo
from blog.indexer.command import catch_up, run_job
from blog.web.app import create_app
from tests.support import OWNER, PASSWORD, log_in

# Forms and scripts have addresses too, which a crawler does not follow.
UNPREFIXED = re.compile(r'(action|data-[\w-]+)="/(?!blog/)')


def test_every_link_stays_under_the_prefix_and_works(db, publish, command):
    demo.add_samples(db)
    Image.new("RGB", (1600, 900)).save(file := io.BytesIO(), "JPEG")
    photo = library.add(db, file.getvalue(), "photo.jpg").item
    page = publish("About", "[Archive](/archive)", kind="page")
    post = publish("Old", f"{photo.markdown} [Me](/about)", tags=["x"], byline="B", cover=photo.url)
    writing.edit(db, post.id, {"slug": "new", "title": "New"})
    with db.write() as conn:
        comments.add(conn, post.id, comments.Message("A reader", "Hello"), "approved")
    for key, value in {
        "url": "https://example.com/blog",
        "menu": f"About | {page.path}",
        "logo": photo.url,
    }.items():
        command("config", "set", key, value)
    catch_up(db)
    run_job(db, "draw")
    log_in(db)

    with TestClient(create_app(db), "https://example.com", follow_redirects=False) as client:
        entered = client.post("/blog/admin/login", data={"name": OWNER, "password": PASSWORD})
        assert entered.headers["location"] == "/blog/admin/posts"
        starts = ["", "admin", "posts/old", "archive/", "robots.txt", "api/v1/posts"]
        responses = list(crawl(client, *(f"/blog/{start}" for start in starts)))

    paths = {response.url.path for response in responses}
    assert [path for path in paths if not path.startswith("/blog/")] == []
    assert [str(response.url) for response in responses if response.is_error] == []
    assert [response.url for response in responses if UNPREFIXED.search(response.text)] == []
    for reached in ("feed.xml", "sitemap.xml", "map", "about", "admin/settings", photo.url[1:]):
        assert f"/blog/{reached}" in paths
