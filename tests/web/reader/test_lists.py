from datetime import UTC, datetime

import pytest

from blog.indexer.command import catch_up
from blog.web.reader import searching

EVERYWHERE = ["/", "/categories", "/map", "/tags", "/archive", "/search", "/search?q=post"]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_tiny_blog_has_every_page(db, series, read, count):
    series(count)
    catch_up(db)
    for path in EVERYWHERE:
        assert len(read(path).texts("h1")) == 1
    assert len(read("/").texts(".teaser")) == count
    assert bool(read("/").texts(".empty")) == (count == 0)
    assert "no categories yet" in read("/categories").source


def test_following_older_visits_each_post_once(series, configure, read):
    configure(posts_per_page="2")
    series(5)
    seen, onward = [], ["/"]
    while onward:
        page = read(onward[0])
        seen += page.texts(".teaser h2")
        onward = page.values(".pager [rel=next]")
    assert seen == ["Post 5", "Post 4", "Post 3", "Post 2", "Post 1"]
    assert page.values("[rel=canonical]")[0].endswith("/?page=3")
    assert read("/?page=2").values(".pager [rel=prev]") == ["/"]


@pytest.mark.parametrize(
    "path",
    [
        *(f"/?page={page}" for page in ("2", "0", "-1", "x", "9" * 30)),
        *("/categories/none", "/tags/none", "/authors/none", "/search?q=post&page=2"),
        *("/archive/2023", "/archive/2024/04", "/archive/2024/13", "/archive/99999", "/archive/x"),
    ],
)
def test_a_page_of_nothing_is_not_found(series, client, path):
    series(1)
    assert client.get(path).status_code == 404


def test_a_new_post_is_listed_at_once(series, publish, read):
    series(1)
    read("/")
    publish("Fresh", category="News")
    assert read("/").texts(".teaser h2") == ["Fresh", "Post 1"]
    assert read("/").texts(".subjects a") == ["News 1"]


def test_tags_and_bylines_list_their_visible_posts(publish, read):
    publish("Both", tags=["Rye"], byline="Ann Lee")
    publish("Tagged", tags=["Rye", "Oats"])
    publish("Hidden", tags=["Rye", "Secret"], byline="Ann Lee", status="draft")
    assert read("/tags/rye").texts(".teaser h2") == ["Tagged", "Both"]
    assert read("/tags").texts("main li") == ["Rye 2", "Oats 1"]
    assert read("/authors/ann-lee").texts("h1, .teaser h2") == ["Ann Lee", "Both"]


def test_the_archive_counts_months_in_the_sites_time_zone(publish, configure, read):
    configure(timezone="Pacific/Auckland")
    publish("Eve", published_at=datetime(2023, 12, 31, 10, 59, tzinfo=UTC))
    publish("New year", published_at=datetime(2023, 12, 31, 11, tzinfo=UTC))
    publish("Later", published_at=datetime(2024, 1, 20, tzinfo=UTC))
    publish("About", kind="page")
    page = read("/archive")
    assert page.values(".calendar td a") == ["/archive/2024/01", "/archive/2023/12"]
    assert page.texts(".calendar td a") == ["2", "1"]
    assert page.texts(".ledger a") == ["Later", "New year", "Eve", "About"]
    assert read("/archive/2024/01").texts(".ledger a") == ["Later", "New year"]
    assert read("/archive/2023").texts(".ledger a") == ["Eve"]


def test_search_marks_matches_and_keeps_its_filter_across_pages(series, publish, read):
    series(11, body="Quince & `<pears>`", category="Fruit")
    publish("Elsewhere", "Quince", category="Trees")
    first = read("/search?q=quince&category=fruit")
    assert "11 results" in first.source
    assert first.texts(".passage")[0] == "Quince & <pears>"
    assert first.texts("mark") == ["Quince"] * 10
    assert first.texts("option[selected]") == ["Fruit"]
    assert len(read(first.values("[rel=next]")[0]).texts(".teaser")) == 1
    assert read("/search?q=quince").texts("option[selected]") == []


def test_a_large_blog_searches_in_a_thread_with_the_same_result(publish, read, monkeypatch):
    publish("Quince jam")
    monkeypatch.setattr(searching, "QUICK_UP_TO_POSTS", 0)
    assert read("/search?q=quince").texts(".teaser h2") == ["Quince jam"]


def test_search_says_so_when_it_settles_for_some_of_the_words(publish, read):
    publish("Quince jam")
    page = read("/search?q=quince+marmalade")
    assert page.texts(".teaser h2") == ["Quince jam"]
    assert "No post has all of those words" in page.source


def test_a_wrong_address_suggests_posts_by_its_words(publish, read):
    publish("Quince jam")
    publish("Latest")
    assert read("/2019/05/quince-jelly.html", 404).texts(".lede a, .teaser h2") == ["Quince jam"]
    assert read("/quince.php", 404).texts(".teaser h2") == ["Latest", "Quince jam"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/posts/rye/index.html", "/posts/rye"),
        ("/posts/rye/amp/", "/posts/rye"),
        ("/posts/rye/comment-page-2/", "/posts/rye"),
        ("/tags/Dark-Bread/page/2/", "/tags/dark-bread"),
        ("/index.php", "/"),
        ("/posts/amp", None),
    ],
)
def test_other_engines_endings_are_dropped(publish, client, old, new):
    publish("Rye", tags=["Dark bread"])
    assert client.get(old).headers.get("location") == new
