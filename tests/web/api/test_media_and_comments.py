from blog.content.posts import comments
from tests.web.api.furniture import picture


def upload(api, colour, **fields):
    return api.post("/media", files={"file": (f"{colour}.png", picture(colour))}, data=fields)


def test_an_uploaded_picture_is_served_and_kept_while_a_post_shows_it(api, client):
    file = upload(api, "red", alt="A red box").json()
    assert client.get(file["url"]).headers["content-type"] == "image/png"
    assert upload(api, "red").json()["id"] == file["id"]
    post = api.post("/posts", json={"title": "Art", "body": file["markdown"]}).json()
    assert f'src="{file["url"]}"' in post["html"]

    address = f"/media/{file['id']}"
    assert [post["slug"] for post in api.get(f"{address}/posts").json()["items"]] == ["art"]
    assert api.delete(address).status_code == 409
    assert api.delete(f"{address}?force=true").status_code == 204
    assert client.get(file["url"]).status_code == 404


def test_files_are_paged_described_and_searched(api):
    red, _ = upload(api, "red"), upload(api, "blue")
    first = api.get("/media?limit=1").json()
    assert first["items"][0]["name"] == "blue.png"
    assert api.get(first["next"]).json() == {"items": [red.json()], "next": None}

    address, old = red.headers["location"], {"if-match": red.headers["etag"]}
    assert api.patch(address, json={"alt": "Sunset"}, headers=old).status_code == 200
    assert api.patch(address, json={"alt": "Dawn"}, headers=old).status_code == 412
    assert [file["name"] for file in api.get("/media?q=sunset").json()["items"]] == ["red.png"]


def test_comments_are_moderated_answered_and_deleted(db, publish, api, anonymous):
    post = publish()
    with db.write() as conn:
        for body in ("First", "Second", "Third"):
            comments.submit(conn, post, comments.Message("R", body, "r@example.com"))

    def shown():
        return [c["body"] for c in anonymous.get("/posts/a-post/comments").json()["items"]]

    page = api.get("/comments?status=held&limit=2").json()
    third, second, first = *page["items"], *api.get(page["next"]).json()["items"]
    assert (first["email"], first["post"]["slug"], shown()) == ("r@example.com", "a-post", [])

    api.patch(f"/comments/{first['id']}", json={"status": "approved"})
    api.patch(f"/comments/{third['id']}", json={"status": "spam"})
    api.post(f"/comments/{second['id']}/replies", json={"body": "Thanks"})
    assert shown() == ["First", "Second", "Thanks"]
    api.delete(f"/comments/{first['id']}")
    assert shown() == ["Second", "Thanks"]
    assert api.get("/comments?status=held").json()["items"] == []


def test_comments_are_paged_for_readers_and_cleared_by_status(db, publish, api, anonymous):
    post = publish()
    with db.write() as conn:
        for number, status in enumerate(["approved"] * 101 + ["spam", "spam", "held", "held"]):
            comments.add(conn, post.id, comments.Message("R", str(number)), status)
    first = anonymous.get("/posts/a-post/comments").json()
    rest = anonymous.get(first["next"]).json()
    assert (len(first["items"]), rest["items"][0]["body"], rest["next"]) == (100, "100", None)

    assert [api.delete(f"/comments{q}").status_code for q in ("", "?status=approved")] == [422] * 2
    assert api.delete("/comments?status=spam").json() == {"deleted": 2}
    assert api.delete("/comments?status=held&up_to_id=104").json() == {"deleted": 1}
    assert [c["id"] for c in api.get("/comments?limit=2").json()["items"]] == [105, 101]
