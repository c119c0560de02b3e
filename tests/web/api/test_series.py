import pytest

from blog.indexer.command import catch_up

ONE, TWO, THREE = (f"rye-part-{number}" for number in (1, 2, 3))


@pytest.fixture
def path(db, publish, api):
    for number in 1, 2, 3:
        publish(f"Rye, part {number}")
    catch_up(db)
    return f"/series/{api.get(f'/posts/{ONE}/series').json()['id']}"


def slugs(answer):
    return [post["slug"] for post in answer.json()["posts"]]


def test_a_post_names_its_series(path, publish, anonymous):
    publish("Wheat")
    listed = anonymous.get("/posts").json()["items"]
    assert [post["series"] for post in listed] == [None, "Rye", "Rye", "Rye"]
    assert anonymous.get(f"/posts/{TWO}").json()["series"] == "Rye"
    assert anonymous.get("/posts/wheat/series").status_code == 404


def test_it_is_renamed_reordered_and_so_confirmed(path, api, anonymous):
    before = api.get(path)
    assert before.json()["state"] == "found"
    changed = api.patch(path, json={"name": "Dark loaves", "posts": [THREE, ONE]})
    assert (changed.json()["state"], slugs(anonymous.get(path))) == ("confirmed", [THREE, ONE])
    assert anonymous.get(f"/posts/{ONE}").json()["series"] == "Dark loaves"
    stale = {"if-match": before.headers["etag"]}
    assert api.patch(path, json={"posts": [ONE]}, headers=stale).status_code == 412


def test_a_draft_part_is_the_owners_alone(path, publish, api, anonymous):
    publish("Secret", status="draft")
    assert slugs(api.put(f"{path}/posts/secret")) == [ONE, TWO, THREE, "secret"]
    assert api.delete(f"{path}/posts/{TWO}").status_code == 204
    assert api.delete(f"{path}/posts/{TWO}").status_code == 404
    assert slugs(anonymous.get(path)) == [ONE, THREE]
    made = api.post("/series", json={"name": "Hidden", "posts": ["secret", TWO]})
    assert anonymous.get(made.headers["location"]).status_code == 404
    assert [each["name"] for each in anonymous.get("/series").json()["items"]] == ["Rye"]


def test_a_dissolved_series_is_listed_apart_and_can_be_brought_back(path, api, anonymous):
    assert api.delete(path).status_code == 204
    assert anonymous.get(path).status_code == 404
    assert api.get("/series").json()["items"] == []
    assert anonymous.get("/series?dissolved=true").json()["items"] == []
    assert len(api.get("/series?dissolved=true").json()["items"]) == 1
    api.patch(path, json={"state": "confirmed"})
    assert slugs(anonymous.get(path)) == [ONE, TWO, THREE]


@pytest.mark.parametrize("sent", [{"name": " "}, {"posts": ["nothing"]}, {"posts": [ONE, ONE]}])
def test_a_bad_change_is_refused_whole(path, api, sent):
    before = api.get(path).json()
    assert api.patch(path, json={"name": "Other"} | sent).status_code == 422
    assert api.get(path).json() == before
