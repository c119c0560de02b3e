"""The map and the dendrograms, from drawing to reading."""

import pytest

from blog.content.categories import maps, steering
from blog.content.posts import writing
from blog.indexer.categories import maps as pictures
from tests.subjects import Blog


@pytest.fixture
def blog(db):
    made = Blog(db).add(bread=8, bicycle=8, telescope=8)
    made.job("draw")
    return made


def read(blog, reader, *arguments):
    with blog.db.read() as conn:
        return reader(conn, *arguments)


def dots(blog):
    return {point.post_id: (point.x, point.y) for point in read(blog, maps.read).points}


def test_indexing_from_a_command_draws_nothing(db):
    assert dots(Blog(db).add(bread=8, bicycle=8)) == {}


def test_an_empty_blog_has_empty_pictures(db):
    blog = Blog(db)
    blog.job("draw")
    assert dots(blog) == {}
    assert read(blog, maps.of_categories).leaves == []


def test_every_post_and_category_is_drawn_once(blog):
    assert dots(blog).keys() == blog.places.keys()
    assert len({region.colour for region in read(blog, maps.read).regions} - {None}) == 3
    assert {c.name for c in read(blog, maps.of_categories).leaves} == blog.categories.keys()
    tree = read(blog, maps.of_posts, blog.categories["Bread"].id)
    assert sorted(post.id for post in tree.members(tree.root)) == blog.on["bread"]
    assert blog.job("draw") == {"points": 0, "trees": 0}


def test_a_new_post_or_a_moved_one_shifts_no_other(blog):
    before, stray = dots(blog), blog.on["bicycle"][0]
    blog.add(bread=1).do(steering.move, "Telescope", [stray])
    blog.job("draw")
    changed = {post_id for post_id, _ in dots(blog).items() - before.items()}
    assert changed == {stray, blog.on["bread"][-1]}


def test_a_merge_joins_two_branches_and_keeps_the_colours(blog):
    found, colours = blog.categories, read(blog, maps.colours)
    blog.do(steering.merge, found["Bicycle"].id, found["Bread"].id)
    blog.job("draw")
    assert read(blog, maps.colours).items() < colours.items()
    tree = read(blog, maps.of_posts, found["Bread"].id)
    halves = [sorted(post.id for post in tree.members(node)) for node in tree.cut(2)]
    assert sorted(halves) == [blog.on["bread"], blog.on["bicycle"]]


def test_withdrawn_posts_leave_at_once_without_the_indexer(blog):
    bread = blog.categories["Bread"].id
    with blog.db.write() as conn:
        writing.set_published(conn, [*blog.on["bicycle"], blog.on["bread"][0]], published=False)
    assert list(dots(blog)) == blog.on["bread"][1:] + blog.on["telescope"]
    assert {c.name for c in read(blog, maps.of_categories).leaves} == {"Bread", "Telescope"}
    assert [p.id for p in read(blog, maps.of_posts, bread).leaves] == blog.on["bread"][1:]


def test_a_large_blog_maps_a_sample_with_every_category_and_seed(db, monkeypatch):
    monkeypatch.setattr(pictures, "MAPPED_POSTS", 20)
    monkeypatch.setattr(pictures, "TREE_POSTS", 10)
    blog = Blog(db).add(bread=80, bicycle=40, chess=3)
    blog.do(steering.move, "Chess", blog.on["chess"])
    blog.do(steering.pin, "Bread", blog.on["bread"][:4])
    blog.job("draw")
    assert (len(dots(blog)), read(blog, maps.read).posts) == (20, 123)
    assert dots(blog).keys() > {*blog.on["chess"], *blog.on["bread"][:4]}
    assert len(read(blog, maps.of_posts, blog.categories["Bread"].id).leaves) == 10
