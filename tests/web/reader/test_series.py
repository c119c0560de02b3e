from datetime import timedelta

import pytest
from selectolax.lexbor import LexborHTMLParser

from blog.content.posts import writing
from blog.content.series import deciding, records
from blog.indexer.command import catch_up
from blog.store.columns import now


def links(client, post, selector):
    page = LexborHTMLParser(client.get(post.path).text)
    return [(node.text(), node.attributes["href"]) for node in page.css(selector)]


def test_each_part_lists_the_series_and_leads_on(db, publish, client):
    one, two, three = (publish(f"<Rye>, part {number}") for number in (1, 2, 3))
    catch_up(db)
    assert links(client, two, ".series li a") == [(p.title, p.path) for p in (one, three)]
    assert links(client, two, ".steps a") == [
        ("Previous part", one.path),
        ("Next part", three.path),
    ]
    assert links(client, one, ".steps a") == [("Next part", two.path)]
    assert links(client, three, ".in-series") == [("In the series <Rye> (3 parts)", "#site-series")]
    assert links(client, two, ".related a") == []


def test_a_long_series_is_all_there_with_its_far_parts_folded(db, publish, client):
    parts = [publish(f"Walking, day {number}") for number in range(1, 26)]
    catch_up(db)
    assert len(links(client, parts[12], ".series > ol a")) == 10
    assert [path for _, path in links(client, parts[12], ".series li a")] == [
        part.path for part in parts if part != parts[12]
    ]


@pytest.mark.parametrize(
    "hiding",
    [{"status": "draft"}, {"status": "private"}, {"published_at": now() + timedelta(days=9)}],
)
def test_a_withdrawn_part_goes_at_once_even_from_the_name(db, publish, client, hiding):
    titles = "Day 1: Secret", "Day 2: Kyoto", "Day 3: Nara"
    one, two, three = map(publish, titles)
    catch_up(db)
    assert links(client, two, ".in-series")[0][0] == "In the series Day 1: Secret (3 parts)"
    writing.edit(db, one.id, hiding)
    assert links(client, two, ".in-series")[0][0] == "In the series Day 2: Kyoto (2 parts)"
    for path in two.path, "/api/v1/posts", "/api/v1/series", f"/api/v1{two.path}/series":
        assert "Secret" not in client.get(path).text
    with db.write() as conn:
        writing.trash(conn, [three.id])
    assert links(client, two, ".series a, .in-series") == []
    assert client.get(f"/api/v1{two.path}").json()["series"] is None


def test_a_name_from_titles_goes_with_the_last_public_one(db, publish, client):
    secret = [publish(f"Secret, part {number}").id for number in (1, 2)]
    others = publish("Rye"), publish("Wheat")
    catch_up(db)
    with db.write() as conn:
        deciding.add(conn, records.of_post(conn, secret[0]).id, [post.id for post in others])
        writing.set_published(conn, secret, False)
    assert links(client, others[1], ".in-series")[0][0] == "In the series Rye (2 parts)"
