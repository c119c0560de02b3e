"""A word that is in no visible post is nowhere that an anonymous caller can look."""

from datetime import timedelta

import pytest
from starlette.routing import Route

from benchmarks.crawler import crawl
from blog.content.posts import comments, related, writing
from blog.exchange import demo
from blog.indexer.command import catch_up, run_job
from blog.store.columns import now

WORD = "quokkazine"
BODY = f"{WORD} sourdough starter flour {WORD} dough loaf. " * 20


def plant(db, publish, number, **fields):
    """A post with the word in each of its fields, close to the sample posts on bread."""
    post = publish(
        f"{WORD} {number}",
        BODY,
        slug=f"hidden-{number}",
        **dict.fromkeys(["byline", "excerpt"], WORD) | {"tags": [WORD]} | fields,
    )
    post = writing.edit(db, post.id, {"slug": f"{WORD}-{number}"})
    with db.write() as conn:
        comments.add(conn, post.id, comments.Message(WORD, WORD), "approved")
        related.set_rule(conn, 1, post.id, "always")
    return post


def organise(db):
    catch_up(db)
    run_job(db, "draw")


def sightings(client, planted):
    """Where the word shows, other than as an echo of the address that was asked for."""
    starts = ["/", "/search?q=sourdough", "/api/v1/search?q=sourdough", "/no-such-page"]
    starts += [f"/api/v1/posts?status={status}" for status in ("draft", "scheduled", "private")]
    starts += [f"/posts/hidden-{number}" for number in range(len(planted))]
    every_route = [route for route in client.app.app.routes if isinstance(route, Route)]
    for route in every_route:
        for value in ("1", "sourdough", "hidden-0"):
            starts.append(
                route.path_format.format_map(dict.fromkeys(route.param_convertors, value))
            )
    found = [
        str(response.url)
        for response in crawl(client, *starts)
        if WORD in f"{response.text}{response.headers}".lower()
    ]
    for route in every_route:
        for value in (WORD, *(post.slug for post in planted)) if route.param_convertors else ():
            path = route.path_format.format_map(dict.fromkeys(route.param_convertors, value))
            if client.get(path).is_success:
                found.append(path)
    found += [item["slug"] for item in client.get(f"/api/v1/search?q={WORD}").json()["items"]]
    if f"/posts/{WORD}" in client.get(f"/search?q={WORD}").text:
        found.append("/search")
    return found


@pytest.fixture(autouse=True)
def _sample_blog(db):
    demo.add_samples(db)


def test_a_post_that_was_never_public_leaves_no_trace(db, client, publish):
    planted = [
        plant(db, publish, 0, status="draft", category=WORD, seed=True),
        plant(db, publish, 1, published_at=now() + timedelta(days=1)),
        plant(db, publish, 2, status="private"),
        plant(db, publish, 3, status="draft", kind="page"),
        plant(db, publish, 4),
    ]
    with db.write() as conn:
        writing.trash(conn, [planted[-1].id])
        comments.add(conn, 1, comments.Message(WORD, WORD), "held")
        comments.add(
            conn, 1, comments.Message("A reader", "Hello", f"{WORD}@x.example"), "approved"
        )
    organise(db)
    assert sightings(client, planted) == []


def test_a_withdrawn_post_leaves_no_trace(db, client, publish):
    planted = [plant(db, publish, number) for number in range(3)]
    organise(db)
    assert any(path.endswith("/categories") for path in sightings(client, planted))

    with db.write() as conn:
        writing.set_published(conn, [post.id for post in planted], False)
    assert not [path for path in sightings(client, planted) if "/posts/" + WORD in path]
    organise(db)
    assert sightings(client, planted) == []
