"""What a caller without a token sees."""

from datetime import timedelta

import pytest

from blog.content import settings
from blog.content.posts import comments
from blog.indexer.command import catch_up
from blog.store.columns import now


def test_nothing_of_a_hidden_post_shows_anywhere(db, publish, api, anonymous):
    publish("Open", "Walrus tusks.", category="Seen")
    secret = {"body": "Walrus secret.", "tags": ["secret"]}
    hidden = [
        publish("Secret draft", status="draft", category="Seen", seed=True, **secret),
        publish("Secret note", status="private", category="Secrets", **secret),
        publish("Secret plan", published_at=now() + timedelta(days=1), category="Seen", **secret),
        publish("Secret bin", category="Seen", **secret),
    ]
    api.put("/posts/open/rules/secret-draft", json={"rule": "always"})
    catch_up(db)
    api.delete("/posts/secret-bin")

    paths = ["/posts", "/posts/open", "/posts/open/related", "/search?q=walrus", "/map"]
    paths += ["/categories", "/categories/seen", "/categories/seen/posts"]
    paths += [f"/posts?{q}" for q in ("status=draft", "tag=secret", "category=Secrets")]
    for path in paths:
        assert api.get(path).status_code == 200  # and it must leave nothing in the cache
        answer = anonymous.get(path)
        assert answer.status_code == 200
        # Key words from the post just trashed wait for the indexer; its title may not.
        assert "Secret " not in answer.text, path
        assert "Secrets" not in answer.text, path
    for post in hidden:
        for rest in ("", "/related", "/comments"):
            assert anonymous.get(f"/posts/{post.slug}{rest}").status_code == 404
    assert anonymous.get("/categories/secrets").status_code == 404
    assert [(c["name"], c["size"]) for c in anonymous.get("/categories").json()["items"]] == [
        ("Seen", 1)
    ]
    assert len(api.get("/posts").json()["items"]) == 4
    assert len(api.get("/search?q=walrus").json()["items"]) == 4


@pytest.mark.parametrize(
    "note", ["<!-- ask Sam -->", "[//]: # (ask Sam)", "[^1]: ask Sam", "<script>ask Sam</script>"]
)
def test_what_the_page_leaves_out_of_the_source_stays_private(publish, api, anonymous, note):
    publish("Notes", f"Shown.\n\n{note}\n")
    for path in ("/posts", "/posts/notes"):
        assert "Shown." in anonymous.get(path).text
        assert "Sam" not in anonymous.get(path).text
        assert "Sam" in api.get(path).text


def test_plain_markdown_comes_as_written_without_the_owners_fields(publish, anonymous):
    publish("Plain", "Some *words*.")
    post = anonymous.get("/posts/plain").json()
    assert (post["body"], post["format"]) == ("Some *words*.", "markdown")
    assert "<em>words</em>" in post["html"]
    assert not post.keys() & {"id", "placed_by", "pinned", "suggestible"}


def test_only_approved_comments_show_and_never_an_email_address(db, publish, anonymous):
    post = publish()
    with db.write() as conn:
        for state in ("held", "approved", "spam"):
            comments.add(conn, post.id, comments.Message("R", state, "r@example.com"), state)
    answer = anonymous.get("/posts/a-post/comments")
    assert [comment["body"] for comment in answer.json()["items"]] == ["approved"]
    assert "example.com" not in answer.text


def test_a_cached_answer_ends_with_the_next_write(publish, api, anonymous):
    publish()
    first = anonymous.get("/posts/a-post")
    again = {"if-none-match": first.headers["etag"]}
    assert anonymous.get("/posts/a-post", headers=again).status_code == 304
    api.post("/batch", json={"action": "move", "posts": ["a-post"], "category": "Moved"})
    assert anonymous.get("/posts/a-post", headers=again).json()["category"] == "Moved"
    api.patch("/posts/a-post", json={"status": "draft"})
    assert anonymous.get("/posts/a-post").status_code == 404


@pytest.mark.parametrize("path", ["/posts", "/posts/none", "/posts?limit=0", "/index", "/nothing"])
def test_any_site_may_read_answers_and_errors(anonymous, path):
    for _ in range(2):  # the second may come from the cache
        assert anonymous.get(path).headers["access-control-allow-origin"] == "*"


def test_a_preflight_allows_reading_only(anonymous):
    asked = {"origin": "https://example.com", "access-control-request-method": "DELETE"}
    answer = anonymous.options("/posts/any", headers=asked)
    assert answer.status_code == 204
    assert answer.headers["access-control-allow-origin"] == "*"
    assert answer.headers["access-control-allow-methods"] == "GET, HEAD"
    assert "Authorization" in answer.headers["access-control-allow-headers"]


def test_addresses_follow_the_url_setting(db, publish, client, api):
    with db.write() as conn:
        settings.change(conn, {"url": "https://example.com/blog"})
    publish("One")
    made = api.post("/posts", json={"title": "中文", "body": "[x](/about)", "status": "published"})
    site = "https://example.com/blog"
    assert made.headers["location"] == f"{site}/api/v1/posts/%E4%B8%AD%E6%96%87"
    assert f'href="{site}/about"' in made.json()["html"]
    listed = client.get("/blog/api/v1/posts?limit=1", headers={"host": "evil.example"}).json()
    assert listed["items"][0]["url"] == f"{site}/posts/%E4%B8%AD%E6%96%87"
    assert client.get(listed["next"]).json()["items"][0]["slug"] == "one"
    assert listed["next"].startswith(f"{site}/api/v1/posts?")
    assert api.get("/openapi.json").json()["servers"] == [{"url": f"{site}/api/v1"}]
