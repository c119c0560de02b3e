"""Series as the indexer finds them, and the author's decisions as they outlast it."""

import json
from datetime import timedelta

import pytest

from blog.content.posts import reading, related, writing
from blog.content.series import deciding, records
from blog.errors import Invalid
from blog.indexer.related.index import Index
from blog.indexer.series import finder
from blog.indexer.status import status
from blog.store.columns import now
from tests.subjects import Blog, write


class Site(Blog):
    """Its one index runs on, as a server's does."""

    def __init__(self, db):
        super().__init__(db)
        self.running = Index(db)
        self.add(index=False, bread=8, bicycle=8, telescope=8)
        self.running.open()

    def index(self):
        self.running.step()

    def post(self, *titles, more="", **fields):
        bodies = [write("bread", title)[1] + more for title in titles]
        ids = self.store(zip(titles, bodies, strict=True), **fields)
        self.index()
        return ids

    def parts(self, *numbers, **fields):
        return self.post(*(f"Rye, part {number}" for number in numbers), **fields)

    def edit(self, post_id, **fields):
        writing.edit(self.db, post_id, fields)
        self.index()

    def series(self, owner=False):
        with self.db.read() as conn:
            return [(each.name, each.post_ids) for each in records.newest(conn, 9, owner=owner)]

    def home(self, post_id):
        with self.db.read() as conn:
            return records.of_post(conn, post_id, owner=True)

    def related(self, post_id):
        with self.db.read() as conn:
            return [item.post.id for item in related.of_post(conn, reading.by_id(conn, post_id))]

    def rebuild(self):
        self.job("rebuild")
        self.index()


@pytest.fixture
def site(db):
    return Site(db)


def test_a_new_part_joins_by_itself_and_the_series_stays_the_same_one(site):
    ids = site.parts(1)
    assert site.series() == []
    ids += site.parts(2)
    first = site.home(ids[0]).id
    ids += site.parts(3)
    site.rebuild()
    assert (site.series(), site.home(ids[2]).id) == ([("Rye", ids)], first)


def test_an_unnumbered_first_part_leaves_and_comes_back(site):
    ids = site.post("Rye") + site.parts(2)
    assert site.series() == [("Rye", ids)]
    site.edit(ids[0], status="draft")
    assert site.series(owner=True) == []
    site.edit(ids[0], status="published")
    assert site.series() == [("Rye", ids)]


def test_a_link_shows_which_post_a_part_follows(site):
    story = " The levain and the banneton of Westphalia." * 5
    first, _ = site.post("Notes on rye", "More on rye", more=story)
    (second,) = site.post("Rye, part 2", more=story)
    assert site.series() == []
    site.edit(second, body=f"{story} See [before](https://old.example/2020/p{first}.html#top).")
    assert site.series() == [("Rye", [first, second])]


def test_a_part_that_is_retitled_leaves_unless_it_was_confirmed(site):
    one, two, three = site.parts(1, 2, 3)
    site.edit(three, title="Wheat")
    assert site.series() == [("Rye", [one, two])]
    site.do(deciding.confirm, site.home(one).id)
    site.edit(two, title="Spelt")
    assert site.series() == [("Rye", [one, two])]


def test_a_post_that_is_not_public_is_not_found(site):
    site.parts(1)
    site.parts(2, status="draft")
    site.parts(3, status="private")
    site.parts(4, published_at=now() + timedelta(days=1))
    site.post("Rye, part 2", kind="page")
    assert site.series(owner=True) == []


def test_a_dissolved_series_does_not_come_back_until_it_is_brought_back(site):
    ids = site.parts(1, 2)
    series_id = site.home(ids[0]).id
    site.do(deciding.dissolve, series_id)
    ids += site.parts(3, 4)
    site.rebuild()
    assert site.series(owner=True) == []
    assert ids[1] in site.related(ids[0]) + site.related(ids[2]) + site.related(ids[3])
    site.do(deciding.confirm, series_id)
    assert site.series() == [("Rye", ids)]


def test_a_removed_part_stays_out_until_it_is_added(site):
    one, two = site.parts(1, 2)
    series_id = site.home(one).id
    site.do(deciding.remove, series_id, two)
    assert site.series() == []
    (three,) = site.parts(3)
    site.rebuild()
    assert site.series() == [("Rye", [one, three])]
    site.do(deciding.add, series_id, [two])
    assert site.series() == [("Rye", [one, two, three])]


def test_new_parts_join_the_authors_name_and_order(site):
    one, two, four = site.parts(1, 2, 4)
    series_id = site.home(one).id
    site.do(deciding.rename, series_id, "Dark loaves")
    site.do(deciding.arrange, series_id, [two, one, four])
    five, three = site.parts(5, 3)
    site.rebuild()
    assert site.series() == [("Dark loaves", [two, one, three, four, five])]


def test_a_part_taken_for_another_series_does_not_drag_the_rest(site):
    one, two, three = site.parts(1, 2, 3)
    site.do(deciding.create, "Favourites", [site.on["bread"][0], one])
    (four,) = site.parts(4)
    assert dict(site.series()) == {
        "Rye": [two, three, four],
        "Favourites": [site.on["bread"][0], one],
    }


def test_a_part_in_the_trash_keeps_its_place(site):
    one, two, three = site.parts(1, 2, 3)
    series_id = site.home(one).id
    site.do(deciding.confirm, series_id)
    site.do(writing.trash, [two])
    site.do(deciding.move, series_id, three, -1)
    site.do(writing.restore, [two])
    assert site.series() == [("Rye", [three, two, one])]


def test_only_posts_can_be_parts_and_each_once(site):
    (page,), (post,) = site.post("About", kind="page"), site.post("Rye")
    for ids, why in ([page], "A page"), ([post, post], "once"), ([999], "no such post"):
        with pytest.raises(Invalid, match=why):
            site.do(deciding.create, "Some", ids)


@pytest.mark.parametrize("size", [3, 25])
def test_related_posts_fill_their_places_from_outside_the_series(site, size):
    ids = site.post(*(f"Rye, part {n + 1}" for n in range(size)), more=" Pumpernickel." * 3)
    for post_id in ids:
        assert len(site.related(post_id)) == related.SHOWN
        assert set(site.related(post_id)) <= set(site.on["bread"])
    site.do(related.set_rule, ids[0], ids[1], "always")
    assert site.related(ids[0])[0] == ids[1]


def test_a_new_post_becomes_related_to_a_long_series(site):
    story = " The levain and the banneton of Westphalia." * 5
    ids = site.post(*(f"Rye, part {n + 1}" for n in range(12)), more=story + " Pumpernickel." * 9)
    (new,) = site.post("A journey", more=story)
    assert new in site.related(ids[0])


def test_a_failure_is_shown_and_holds_up_nothing_else(site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(finder.found, "store", lambda *_: 1 / 0)
        ids = site.parts(1, 2)
    assert "Series could not be found" in status(site.db).error
    assert site.related(ids[0])
    site.post("Wheat")
    assert (site.series(), status(site.db).error) == ([("Rye", ids)], None)


def test_the_command_names_each_posts_series(site, command):
    ids = site.parts(1, 2)
    listed = map(json.loads, command("posts", "--json").stdout.splitlines())
    named = {post["slug"]: post["series"] for post in listed if post["series"] is not None}
    assert named == {f"p{post_id}": "Rye" for post_id in ids}
