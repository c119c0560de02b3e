import io
import re
from urllib.robotparser import RobotFileParser

import feedparser
import pytest
from lxml import etree

from blog.content.categories import steering
from blog.content.posts import writing
from blog.web.reader import crawlers

SITE = "https://example.com/blog"


@pytest.fixture(autouse=True)
def _under_a_prefix(configure):
    configure(url=SITE, title="Bread & <b>")


@pytest.fixture
def feed(client):
    def parse(path):
        response = client.get(path, follow_redirects=True)
        parsed = feedparser.parse(io.BytesIO(response.content), response_headers=response.headers)
        assert (parsed.version, parsed.bozo) == ("atom10", False)
        return parsed

    return parse


@pytest.fixture
def locations(client):
    return lambda path: etree.fromstring(client.get(path).content).xpath("//*[name()='loc']/text()")


def test_an_empty_blog_has_a_valid_feed(feed):
    empty = feed("/feed.xml")
    assert (empty.feed.title, empty.entries) == ("Bread & <b>", [])


def test_a_feed_holds_whole_posts_with_absolute_links(publish, client, feed):
    publish("Rye <i>", "See [oats](/posts/oats).", byline="Ann", category="Bread", tags=["Dark"])
    (entry,) = feed("/feed.xml").entries
    assert (entry.title, entry.author, entry.link) == ("Rye <i>", "Ann", f"{SITE}/posts/rye-i")
    assert [tag.term for tag in entry.tags] == ["Bread", "Dark"]
    assert f'href="{SITE}/posts/oats"' in client.get("/feed.xml").text


@pytest.mark.parametrize("format", ["markdown", "html", "text"])
def test_no_text_can_break_a_feed(publish, feed, format):
    awkward = 'a ]]> \x01 &#1; &#xb; &#xffff; \ud800 <a title="]]>&#2;" href="/x">z</a> $\\char"1$'
    publish(awkward, awkward, format=format, excerpt=awkward, tags=[awkward], byline=awkward)
    publish(body=awkward, format=format)
    assert all("z" in entry.content[0].value for entry in feed("/feed.xml").entries)


def test_an_entry_keeps_its_id_when_its_address_changes(db, publish, feed):
    post = publish("Rye")
    (before,) = feed("/feed.xml").entries
    writing.edit(db, post.id, {"slug": "dark-rye"})
    (after,) = feed("/feed.xml").entries
    assert (after.id, after.link) == (before.id, f"{SITE}/posts/dark-rye")


def test_a_category_and_a_tag_each_announce_a_feed_of_their_own(publish, read, feed):
    publish("Rye", category="Bread")
    publish("Kale", tags=["Green"])
    for path, title in ("/categories/bread", "Rye"), ("/tags/green", "Kale"):
        announced = read(path).values("link[rel=alternate]")[0]
        assert [entry.title for entry in feed(announced).entries] == [title]


def test_subscribers_follow_a_category_that_is_merged(db, publish, client):
    rye, cake = publish("Rye", category="Bread"), publish("Cake", category="Baking")
    with db.write() as conn:
        steering.merge(conn, rye.category.id, cake.category.id)
    moved = client.get("/categories/bread/feed.xml")
    assert moved.status_code == 301
    assert moved.headers["location"] == "/blog/categories/baking/feed.xml"


def test_the_sitemap_lists_what_readers_can_see(publish, locations):
    publish("汤", category="Soup", tags=["Hot"])
    publish("About", kind="page")
    publish("Draft", status="draft", category="Unseen", tags=["Unseen"])
    paths = ["/", "/categories", "/archive", "/categories/soup", "/tags/hot", "/about"]
    expected = [SITE + path for path in [*paths, "/posts/%E6%B1%A4"]]
    assert sorted(locations("/sitemap.xml")) == sorted(expected)


def test_a_large_sitemap_is_split_under_an_index(series, client, locations, monkeypatch):
    monkeypatch.setattr(crawlers, "ADDRESSES_A_FILE", 2)
    everything = [SITE + post.path for post in series(5)]
    lists, *parts = [locations(file) for file in locations("/sitemap.xml")]
    assert f"{SITE}/" in lists
    assert parts == [everything[:2], everything[2:4], everything[4:]]
    assert client.get("/sitemap-4.xml").status_code == 404


def test_robots_may_read_posts_but_not_the_admin(client):
    rules = RobotFileParser()
    rules.parse(client.get("/robots.txt").text.splitlines())
    assert rules.can_fetch("*", f"{SITE}/posts/rye")
    assert rules.can_fetch("*", f"{SITE}/searching-for-rye")
    assert not rules.can_fetch("*", f"{SITE}/admin/posts")
    assert rules.site_maps() == [f"{SITE}/sitemap.xml"]


def content(client):
    """The first entry's HTML as it is sent: feedparser would resolve its addresses itself."""
    return etree.fromstring(client.get("/feed.xml").content).findtext("{*}entry/{*}content")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("[x](six)", f'href="{SITE}/posts/six"'),
        ("[x](../about?a=1&b=2)", f'href="{SITE}/about?a=1&amp;b=2"'),
        ("x[^1]\n\n[^1]: A note.", f'href="{SITE}/posts/rye#'),
        ("[x](//other.example/y)", 'href="https://other.example/y"'),
        ("[x](mailto:ann@example.com)", 'href="mailto:ann@example.com"'),
        ('<video poster="a.jpg" src="/b.mp4"></video>', f'poster="{SITE}/posts/a.jpg"'),
        ('<img src="a" srcset="a,b 1x,/c 2x">', f'srcset="{SITE}/posts/a,b 1x,{SITE}/c 2x"'),
        ('`<a href="six">`', '&lt;a href="six"&gt;'),
    ],
)
def test_every_address_in_an_entry_is_absolute(publish, client, body, expected):
    publish("Rye", body)
    assert expected in content(client)
    assert not re.search(r'<[^>]* (href|src)="(?!https:|mailto:)', content(client))


@pytest.mark.parametrize("body", ["Words.", "![](/media/loaf.jpg)"])
def test_an_entry_shows_its_cover_once(publish, client, body):
    publish("Rye", body, cover="/media/loaf.jpg")
    assert content(client).count(f'src="{SITE}/media/loaf.jpg"') == 1


def test_the_owner_is_told_while_feeds_have_no_public_address(admin, configure):
    assert "no public address" not in admin.get("/admin/posts").text
    configure(url="")
    assert "no public address" in admin.get("/admin/posts").text


def test_an_imported_id_that_is_no_uri_reaches_feed_readers_unchanged(db, publish, client):
    publish()
    with db.write() as conn:
        conn.exec_driver_sql("UPDATE posts SET feed_id = '5f1a2b3c'")
    sent, headers = client.get("/feed.xml").content, {"content-location": f"{SITE}/feed.xml"}
    assert feedparser.parse(io.BytesIO(sent), response_headers=headers).entries[0].id == "5f1a2b3c"
