from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from blog.content import settings
from blog.indexer.command import catch_up


def slugs(answer):
    return [post["slug"] for post in answer.json()["items"]]


def test_a_post_is_created_changed_and_deleted(api, anonymous):
    made = api.post("/posts", json={"title": "Hello", "body": "First.", "status": "published"})
    assert made.status_code == 201
    assert api.get(made.headers["location"]).json() == made.json()

    changed = api.patch("/posts/hello", json={"body": "Second.", "tags": ["a b"]}).json()
    assert (changed["title"], changed["body"], changed["tags"]) == ("Hello", "Second.", ["a b"])
    assert changed["published_at"] == made.json()["published_at"]
    listed = anonymous.get("/posts").json()
    assert (listed["items"][0]["body"], listed["next"]) == ("Second.", None)

    assert api.delete("/posts/hello").status_code == 204
    assert api.get("/posts/hello").status_code == 404


def test_a_post_is_a_draft_unless_told_otherwise(api):
    assert api.post("/posts", json={"title": "Hello"}).json()["status"] == "draft"


def test_a_time_without_an_offset_is_the_sites(db, api):
    with db.write() as conn:
        settings.change(conn, {"timezone": "Europe/Paris"})
    sent = {"title": "Later", "status": "published", "published_at": "2999-07-01T12:00"}
    post = api.post("/posts", json=sent).json()
    assert (post["status"], post["published_at"]) == ("scheduled", "2999-07-01T10:00:00Z")


def test_a_taken_slug_is_a_conflict_but_a_repeated_title_is_not(publish, api):
    publish("Hello")
    assert api.post("/posts", json={"title": "x", "slug": "hello"}).status_code == 409
    assert api.post("/posts", json={"title": "Hello"}).json()["slug"] == "hello-2"
    assert api.patch("/posts/hello-2", json={"slug": "hello"}).status_code == 409


def test_a_stale_write_is_refused_and_overwrites_nothing(publish, api):
    publish()
    old = {"if-match": api.get("/posts/a-post").headers["etag"]}
    first = api.patch("/posts/a-post", json={"body": "Mine."}, headers=old)
    assert api.patch("/posts/a-post", json={"body": "Theirs."}, headers=old).status_code == 412
    assert api.delete("/posts/a-post", headers=old).status_code == 412
    assert api.get("/posts/a-post").json()["body"] == "Mine."
    for etag in (f'"other", W/{first.headers["etag"]}', "*"):
        assert api.patch("/posts/a-post", json={}, headers={"if-match": etag}).status_code == 200


def test_of_simultaneous_writes_from_one_etag_one_wins(publish, api):
    publish()
    old = {"if-match": api.get("/posts/a-post").headers["etag"]}

    def write(number):
        return api.patch("/posts/a-post", json={"body": f"{number} " * 5000}, headers=old)

    with ThreadPoolExecutor(6) as pool:
        assert sorted(a.status_code for a in pool.map(write, range(6))) == [200] + [412] * 5


def test_the_engine_filing_a_post_makes_no_write_stale(db, publish, api):
    publish("Rye", "Rye flour and water.", category="Bread", seed=True)
    publish("Mars", "A red planet.", category="Sky", seed=True)
    made = api.post("/posts", json={"title": "Loaf", "body": "Rye flour.", "status": "published"})
    catch_up(db)
    assert (made.json()["category"], api.get("/posts/loaf").json()["category"]) == (None, "Bread")
    assert api.delete("/posts/loaf", headers={"if-match": made.headers["etag"]}).status_code == 204


def test_an_old_slug_redirects_reads_and_refuses_writes(publish, api, anonymous):
    publish("Old")
    api.patch("/posts/old", json={"slug": "new"})
    moved = anonymous.get("/posts/old/related")
    assert moved.status_code == 301
    assert moved.headers["location"] == "http://testserver/api/v1/posts/new/related"
    refused = api.delete("/posts/old")
    assert (refused.status_code, "“new”" in refused.json()["detail"]) == (404, True)

    api.patch("/posts/new", json={"status": "private"})
    assert (anonymous.get("/posts/old").status_code, api.get("/posts/old").status_code) == (
        404,
        301,
    )


@pytest.mark.parametrize("who", ["api", "anonymous"])
def test_pages_neither_repeat_nor_skip_while_posts_come_and_go(publish, api, request, who):
    same_moment = datetime(2020, 1, 1, tzinfo=UTC)
    wanted = [publish(f"p{n}", tags=["t"], published_at=same_moment).slug for n in range(7)][::-1]
    publish("Untagged", published_at=same_moment.replace(year=2019))
    seen, address = [], "/posts?tag=t&limit=2"
    while address:
        page = request.getfixturevalue(who).get(address)
        seen += slugs(page)
        address = page.json()["next"]
        publish("Newer", tags=["t"])
        api.delete(f"/posts/{seen[-1]}")  # the very post that the cursor names
    assert seen == wanted


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("category=home-baking", ["june"]),
        ("category=Home Baking", ["june"]),
        ("category=none", []),
        ("tag=c-sharp", ["may"]),
        ("tag=C%23", ["may"]),
        ("status=draft", ["draft"]),
        ("kind=page", ["about"]),
        ("since=2020-06-01&status=published", ["june"]),
        ("until=2020-06-01T00:00:00Z", ["may"]),
    ],
)
def test_lists_are_filtered(publish, api, query, expected):
    publish("May", tags=["C#"], published_at=datetime(2020, 5, 1, tzinfo=UTC))
    publish("June", category="Home baking", published_at=datetime(2020, 6, 1, tzinfo=UTC))
    publish("Draft", status="draft")
    publish("About", kind="page")
    assert slugs(api.get(f"/posts?{query}")) == expected


def test_search_is_ranked_and_paged(publish, anonymous):
    publish("Other", "A walrus is mentioned here.")
    publish("Walrus", "All about it.")
    first = anonymous.get("/search?q=walrus&limit=1")
    second = anonymous.get(first.json()["next"])
    assert (slugs(first), slugs(second), second.json()["next"]) == (["walrus"], ["other"], None)
    assert second.json()["items"][0]["snippet"] == "A walrus is mentioned here."


def test_tags_are_counted_without_drafts(publish, anonymous):
    publish(tags=["rare", "common"])
    publish(tags=["common"])
    publish(tags=["rare", "secret"], status="draft")
    first = anonymous.get("/tags?limit=1").json()
    assert first["items"] == [{"slug": "common", "name": "common", "size": 2}]
    rest = anonymous.get(first["next"]).json()
    assert rest == {"items": [{"slug": "rare", "name": "rare", "size": 1}], "next": None}


def test_the_trash_gives_a_post_back_or_deletes_it_for_good(publish, api):
    first = publish("Twin", "First.")
    assert api.delete(f"/trash/{first.id}").status_code == 404
    api.delete("/posts/twin")
    second = publish("Twin", "Second.")
    assert [post["id"] for post in api.get("/trash").json()["items"]] == [first.id]
    assert api.post(f"/trash/{first.id}/restore").json()["slug"] == "twin-2"

    api.delete("/posts/twin")
    assert api.delete(f"/trash/{second.id}").status_code == 204
    assert api.post(f"/trash/{second.id}/restore").status_code == 404

    publish("Kept")
    api.delete("/posts/twin-2")
    api.delete("/trash")
    assert (slugs(api.get("/trash")), slugs(api.get("/posts"))) == ([], ["kept"])


def test_a_batch_changes_all_its_posts_or_none(publish, api, anonymous):
    publish("One", status="draft")
    publish("Two", status="draft")
    refused = api.post("/batch", json={"action": "publish", "posts": ["one", "three"]})
    assert (refused.json()["field"], slugs(anonymous.get("/posts"))) == ("posts", [])

    def states(**batch):
        assert api.post("/batch", json={"posts": ["one", "two"], **batch}).status_code == 204
        return [(p["status"], p["placed_by"]) for p in api.get("/posts").json()["items"]]

    assert states(action="publish") == [("published", "engine")] * 2
    assert states(action="move", category="New") == [("published", "author")] * 2
    assert states(action="pin", category="New") == [("published", "seed")] * 2
    assert states(action="release") == [("published", "engine")] * 2
    assert states(action="unpublish") == [("draft", "engine")] * 2
    assert states(action="trash") == []


def test_an_earlier_text_is_restored_and_the_later_one_kept(publish, api):
    publish(body="First.")
    api.patch("/posts/a-post", json={"body": "Second."})
    (earlier,) = api.get("/posts/a-post/revisions").json()["items"]
    assert api.post(f"/posts/a-post/revisions/{earlier['id']}/restore").json()["body"] == "First."
    later = api.get("/posts/a-post/revisions").json()["items"][0]
    assert api.get(f"/posts/a-post/revisions/{later['id']}").json()["body"] == "Second."


def test_a_preview_link_shows_a_draft_until_it_is_revoked(publish, api, client):
    publish(body="Not yet.", status="draft")
    assert api.get("/posts/a-post/preview").status_code == 404
    url = api.put("/posts/a-post/preview").json()["url"]
    assert "Not yet." in client.get(url).text
    api.delete("/posts/a-post/preview")
    assert client.get(url).status_code == 404


def test_a_rule_puts_a_post_among_the_related_until_it_is_dropped(publish, api, anonymous):
    publish("One")
    publish("Two")
    api.put("/posts/one/rules/two", json={"rule": "always"})
    assert [rule["rule"] for rule in api.get("/posts/one/rules").json()["items"]] == ["always"]
    assert slugs(anonymous.get("/posts/one/related")) == ["two"]
    api.delete("/posts/one/rules/two")
    assert slugs(anonymous.get("/posts/one/related")) == []
