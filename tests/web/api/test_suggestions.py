import json

import pytest

from blog.content.categories import steering
from blog.store.category_tables import fits
from tests.subjects import Blog


@pytest.fixture
def blog(db):
    return Blog(db).add(bread=16, bicycle=12, telescope=12)


def slugs(posts):
    return [post["slug"] for post in posts]


def test_suggested_names_are_for_the_owner_and_never_taken(blog, api, anonymous, command):
    names = api.get("/categories/bread").json()["suggested_names"]
    listed = {
        c["name"]: c for c in map(json.loads, command("categories", "--json").stdout.splitlines())
    }
    assert names == listed["Bread"]["suggested_names"] != []
    for path in "/categories", "/categories/bread", "/map":
        assert "suggested_names" not in anonymous.get(path).text
    api.post("/categories", json={"name": names[0]})
    assert api.get("/categories/bread").json()["suggested_names"] == names[1:]


def test_an_answer_leaves_the_lists_at_once_and_a_no_can_be_taken_back(blog, api):
    nothing = {"nearby": [], "weakest": [], "twin": None}
    assert api.get("/categories/bread/suggestions").json() == nothing
    blog.do(steering.pin, "Loaves", blog.on["bread"][:3])
    asked = api.get("/categories/loaves/suggestions").json()
    assert asked["twin"]["name"] == "Bread"
    (yes, hidden, *_), (no, *_) = slugs(asked["nearby"]), slugs(asked["weakest"])
    assert api.get(f"/posts/{no}/placement").json()["followed_pins"]
    api.put(f"/categories/loaves/pins/{yes}")
    api.put(f"/categories/loaves/refusals/{no}")
    api.patch(f"/posts/{hidden}", json={"status": "draft"})
    asked = api.get("/categories/loaves/suggestions").json()
    assert {yes, no, hidden}.isdisjoint(slugs(asked["nearby"] + asked["weakest"]))
    assert slugs(api.get("/categories/loaves/refusals").json()["items"]) == [no]
    assert slugs(api.get(f"/posts/{no}/placement").json()["refused"]) == ["loaves"]
    api.delete(f"/categories/loaves/refusals/{no}")
    assert api.get("/categories/loaves/refusals").json()["items"] == []
    api.post("/undo")
    assert slugs(api.get("/categories/loaves/refusals").json()["items"]) == [no]


def test_close_calls_come_in_pages(db, blog, api):
    with db.write() as conn:
        conn.execute(fits.update().values(doubtful=True))
    first = api.get("/categories/bread/doubtful").json()
    second = api.get(first["next"]).json()
    assert (len(set(slugs(first["items"] + second["items"]))), second["next"]) == (16, None)


def test_posts_are_filtered_by_how_they_were_filed(blog, api, anonymous):
    blog.store([("Walrus tusks", "A walrus hauls out on arctic floes. " * 4 + "Morning.")])
    blog.do(steering.move, "Bicycle", blog.on["bread"][:1])
    (stray,) = anonymous.get("/posts?filed=nowhere").json()["items"]
    assert stray["category"] is None
    assert slugs(api.get(f"/posts/{stray['slug']}/placement").json()["choices"])
    assert slugs(api.get("/posts?filed=by_author").json()["items"]) == ["p1"]
    assert anonymous.get("/posts?filed=by_author").json()["items"] == []


def test_news_is_listed_until_it_is_dismissed(blog, api):
    blog.add(chess=12)
    (item,) = api.get("/category-news").json()["items"]
    assert (item["kind"], item["category"]["name"], item["can_keep"]) == ("opened", "Chess", False)
    assert api.post(f"/category-news/{item['id']}/keep").status_code == 409
    api.delete(f"/category-news/{item['id']}")
    assert api.get("/category-news").json()["items"] == []
