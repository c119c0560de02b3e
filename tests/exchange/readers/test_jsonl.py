from datetime import UTC, datetime

import pytest

from blog.content import settings
from blog.errors import Invalid
from tests.exchange.exports import jsonl, told


def test_every_field_arrives(load, blog):
    load(
        jsonl(
            {
                "title": "Rye",
                "body": "<p>Dark</p>",
                "slug": "rye-bread",
                "date": "2020-01-02T03:04:05+01:00",
                "format": "HTML",
                "status": "Private",
                "category": "Bread",
                "seed": True,
                "tags": ["flour", 3.10],
                "lang": "de",
                "unknown": 1,
            }
        )
    )
    post = blog.posts["rye-bread"]
    assert (post.title, post.status, post.placed_by, post.lang) == ("Rye", "private", "seed", "de")
    assert post.published_at == datetime(2020, 1, 2, 2, 4, 5, tzinfo=UTC)
    assert blog.filing["rye-bread"] == ("Bread", ["flour", "3.1"])
    assert (blog.body("rye-bread").format, blog.body("rye-bread").source) == ("html", "<p>Dark</p>")


def test_null_means_absent_and_an_undated_post_takes_the_time_of_the_import(load, blog):
    before = datetime.now(UTC)
    load(jsonl({"title": "Rye"} | dict.fromkeys(["slug", "date", "status", "category", "tags"])))
    assert blog.posts["rye"].status == "published"
    assert blog.posts["rye"].published_at >= before


def test_an_empty_file_is_no_posts(load):
    assert told(load("", "posts.jsonl")) == "Imported from JSON Lines: nothing new."


def test_a_date_without_a_zone_is_in_the_sites(db, load, blog):
    with db.write() as conn:
        settings.change(conn, {"timezone": "Europe/Paris"})
    load(jsonl({"title": "Rye", "date": "2020-07-01 12:00"}))
    assert blog.posts["rye"].published_at == datetime(2020, 7, 1, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"title": "Cut', "not valid JSON"),
        ("[1, 2]", "one object"),
        ('{"title": "A"}', "no “body”"),
        ('{"title": ["A"], "body": ""}', "must be text"),
        ('{"title": "A", "body": "", "status": "secret"}', "status “secret”"),
        ('{"title": "A", "body": "", "date": "03/04/2021"}', "ambiguous"),
        ('{"title": "A", "body": "", "seed": true}', "needs a category"),
        ('{"title": "%s", "body": ""}' % ("long " * 300), "the limit is"),
    ],
)
def test_a_bad_line_is_named_and_nothing_comes_in(load, blog, line, cause):
    with pytest.raises(Invalid, match=f"posts.jsonl, line 3: .*{cause}"):
        load(jsonl({"title": "Good"}) + "\n" + line, "posts.jsonl")
    assert blog.posts == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(load, blog, encoding, line_end):
    text = jsonl({"title": "Plain"}, {"title": "Crème “brûlée” at 20°C", "slug": "b"})
    load(text.replace("\n", line_end).encode(encoding))
    assert blog.each("title") == {"plain": "Plain", "b": "Crème “brûlée” at 20°C"}
