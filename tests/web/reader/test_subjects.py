import pytest

from blog.content.categories import steering
from blog.content.posts import reading, writing
from blog.exchange.demo import add_samples
from blog.indexer.command import catch_up, run_job

BREAD = "/posts/a-first-sourdough-starter"


@pytest.fixture(autouse=True)
def _samples(db):
    add_samples(db)
    catch_up(db)


def test_a_reader_can_go_from_the_home_page_to_a_category_and_its_neighbours(read):
    home = read("/")
    sizes = list(map(int, home.texts(".subjects .count")))
    assert sum(sizes) == 40
    assert sizes == sorted(sizes, reverse=True)
    assert read("/categories").values(".shelf h2 a") == home.values(".subjects a")

    largest = read(home.values(".subjects a")[0])
    assert len(largest.texts(".teaser")) == sizes[0]
    assert len(largest.values(".starters a")) == 3
    assert set(largest.values(".starters a")) < set(largest.values(".teaser h2 a"))
    assert read(largest.values(".words a")[0]).texts("mark")
    assert set() < set(largest.values(".subjects a")) < set(home.values(".subjects a"))


def test_a_post_shows_five_related_posts_with_the_words_they_share(read):
    page = read(BREAD)
    assert len(page.values(".related a")) == len(page.texts(".related .words")) == 5
    assert page.values(".related a")[0] in read(page.values(".subject")[0]).values("h2 a")


def test_a_starter_that_is_moved_or_withdrawn_goes_before_the_indexer_runs(db, read):
    path = read("/").values(".subjects a")[0]
    moved, withdrawn, kept = read(path).values(".starters a")
    with db.write() as conn:
        ids = [reading.by_slug(conn, link.rpartition("/")[2]).id for link in (moved, withdrawn)]
        steering.move(conn, "Elsewhere", ids[:1])
        writing.set_published(conn, ids[1:], False)
    starters = read("/categories").values(f".shelf:has([href='{path}']) .titles a")
    assert starters[0] == kept
    assert not {moved, withdrawn} & set(starters)


def test_the_map_links_to_every_post(db, read):
    run_job(db, "draw", {})
    links = read("/map").values("svg a")
    assert len({link for link in links if link.startswith("/posts/")}) == 40
