import pytest

from blog.content.categories import news, steering, undo
from blog.content.categories import records as categories
from blog.content.categories.news import Event
from blog.errors import NotFound
from blog.indexer.categories import arranging
from tests.subjects import Blog


@pytest.fixture
def blog(db):
    return Blog(db).add(bread=12, bicycle=12, telescope=12)


def told(blog):
    return [(item.kind, item.event.old_name, item.event.new_name) for item in blog.do(news.unread)]


def close(blog, monkeypatch, name, heir):
    """Have the engine's next piece of work empty one category into another."""

    def emptying(filing, state):
        label = {category.name: n for n, category in enumerate(filing.categories)}
        labels = filing.labels.copy()
        labels[labels == label[name]] = label[heir]
        return arranging.Arrangement(filing.partition(labels))

    with monkeypatch.context() as patch:
        patch.setattr(arranging, "onward", emptying)
        blog.add(telescope=1)


def test_the_first_fit_and_what_the_author_asks_for_are_no_news(blog):
    blog.do(steering.configure, {"category_count": "2"})
    assert len(blog.categories) == 2
    blog.do(steering.configure, {"category_count": "auto"})
    blog.do(steering.rerun)
    blog.do(steering.set_ignored, "bread")
    assert len(blog.categories) == 3
    assert "Bread" not in blog.categories
    assert told(blog) == []


def test_a_new_subject_is_news_even_after_a_move_and_until_it_is_read(blog):
    blog.add(False, chess=12)
    blog.do(steering.move, "Bread", blog.on["bread"][:1])
    assert told(blog) == [("opened", None, "Chess")]
    blog.do(news.dismiss, [blog.categories["Chess"].id])
    assert told(blog) == []


def test_a_closed_category_comes_back_with_its_posts_and_address(blog, monkeypatch):
    old = blog.categories["Bread"]
    close(blog, monkeypatch, "Bread", "Bicycle")
    assert ("closed", "Bread", None) in told(blog)
    blog.do(news.keep, old.id)
    blog.add(telescope=10)
    assert (blog.homes("bread"), blog.categories["Bread"].slug) == ({"Bread"}, old.slug)
    assert told(blog) == []
    with pytest.raises(NotFound):
        blog.do(news.keep, old.id)
    assert blog.do(undo.take_back).label == "Bring back “Bread”"


def test_two_renames_are_one_and_the_first_name_can_be_kept(db, blog):
    bread = blog.categories["Bread"].id
    with db.write() as conn:
        for old, new in ("Bread", "Dough"), ("Dough", "Flour"):
            categories.rename(conn, bread, new, named_by="engine")
            news.record(conn, [Event(bread, old, new)])
        assert [(i.kind, i.event.old_name) for i in news.unread(conn)] == [("renamed", "Bread")]
        news.keep(conn, bread)
    assert blog.categories["Bread"].named_by == "author"


def test_a_category_that_came_and_went_or_that_the_author_renamed_is_no_news(blog):
    bread = blog.categories["Bread"].id
    events = [Event(99, None, "Brief"), Event(99, "Brief", None), Event(bread, None, "Bread")]
    blog.do(news.record, events)
    assert told(blog) == [("opened", None, "Bread")]
    blog.do(steering.edit, bread, "Baking")
    assert told(blog) == []


def test_an_opened_category_is_merged_back(blog):
    bread, bicycle = blog.categories["Bread"].id, blog.categories["Bicycle"].id
    blog.do(news.record, [Event(bread, None, "Bread", bicycle)])
    assert blog.do(news.keep, bread) == bicycle
    assert blog.homes("bread") == {"Bicycle"}
