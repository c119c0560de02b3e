import pytest

from blog.indexer.command import catch_up
from tests.web.api.furniture import OTHER, POST


@pytest.fixture
def db(furnished_db):
    return furnished_db


def sizes(api):
    return {c["name"]: c["size"] for c in api.get("/categories").json()["items"]}


def test_a_category_has_key_words_typical_posts_and_members(anonymous):
    category = anonymous.get("/categories/databases").json()
    members = anonymous.get("/categories/databases/posts?limit=100").json()["items"]
    assert "SQLite" in category["key_words"]
    assert len(members) == category["size"] > 2
    assert {p["slug"] for p in members} >= {p["slug"] for p in category["typical"]} >= {POST}


def test_related_posts_come_with_scores_and_shared_words(anonymous):
    found = {p["slug"]: p for p in anonymous.get(f"/posts/{POST}/related").json()["items"]}
    assert 0 < found["backing-up-sqlite"]["score"] < 1
    assert found["backing-up-sqlite"]["shared_words"]
    assert OTHER not in found  # it is in the same series


def test_a_post_is_pinned_explained_and_unpinned(db, api):
    pin = "/categories/bread/pins/growing-tomatoes"
    assert api.put(pin).json()["category"] == "Bread"
    step = api.get("/steering").json()["last_step"]
    assert api.put(pin).status_code == 200
    assert api.get("/steering").json()["last_step"] == step
    assert "growing-tomatoes" in api.get("/categories/bread/pins").text

    catch_up(db)
    why = api.get("/posts/growing-tomatoes/placement").json()
    assert (why["category"]["name"], why["placed_by"]) == ("Bread", "seed")
    assert why["runner_up"]["name"] != "Bread"

    assert api.delete("/categories/databases/pins/growing-tomatoes").status_code == 404
    assert api.delete(pin).status_code == 204
    assert api.get("/posts/growing-tomatoes").json()["pinned"] is False


def test_a_renamed_category_is_still_found_by_its_old_slug(api, anonymous):
    old = {"if-match": api.get("/categories/bread").headers["etag"]}
    assert api.patch("/categories/bread", json={"name": "Loaves"}, headers=old).status_code == 200
    assert api.patch("/categories/loaves", json={"name": "Buns"}, headers=old).status_code == 412
    assert api.patch("/categories/loaves", json={"name": "databases"}).status_code == 409
    moved = anonymous.get("/categories/bread/posts?limit=2")
    assert moved.headers["location"].endswith("/categories/loaves/posts?limit=2")
    assert api.put(f"/categories/bread/pins/{POST}").json()["category"] == "Loaves"


def test_a_merge_is_undone_and_its_old_slug_cannot_delete_the_heir(api):
    before = sizes(api)
    merged = api.post("/categories/bread/merge", json={"into": "databases"}).json()
    assert merged["size"] == before["Bread"] + before["Databases"]
    assert api.delete("/categories/bread").status_code == 404

    step = api.get("/steering").json()["last_step"]
    assert api.post("/undo", json={"id": step["id"] - 1}).status_code == 412
    assert api.post("/undo", json={"id": step["id"]}).json() == step
    assert sizes(api) == before


def test_a_proposal_changes_nothing_until_it_is_applied(db, api):
    before = sizes(api)
    job = api.post("/proposals", json={"k": 7}).headers["location"]
    assert api.post(f"{job}/apply").status_code == 409
    catch_up(db)
    proposal = api.get(job).json()["proposal"]
    assert sizes(api) == before
    assert api.post(f"{job}/apply").status_code == 200
    assert sizes(api) == {c["name"]: c["size"] for c in proposal["categories"]}
    assert len(sizes(api)) == 7
    assert api.post(f"{job}/apply").status_code == 412


@pytest.mark.parametrize(("preview", "added"), [(False, 1), (True, 0)])
def test_a_category_is_split_at_once_or_as_a_proposal(db, api, preview, added):
    before = api.get("/categories").json()["items"]
    largest = max(before, key=lambda category: category["size"])
    job = api.post(f"/categories/{largest['slug']}/split", json={"preview": preview})
    catch_up(db)
    assert ("proposal" in api.get(job.headers["location"]).json()) == preview
    assert len(sizes(api)) == len(before) + added


def test_an_ignored_word_leaves_the_key_words(db, api):
    assert api.put("/ignored-words/SQLite").json()["ignored_words"] == ["sqlite"]
    catch_up(db)
    assert "SQLite" not in api.get("/categories/databases").json()["key_words"]
    assert api.delete("/ignored-words/sqlite").json()["ignored_words"] == []


def test_the_number_of_categories_is_fixed_and_freed(db, api):
    assert api.patch("/steering", json={"category_count": 1}).json()["field"] == "category_count"
    api.patch("/steering", json={"category_count": 3})
    catch_up(db)
    assert len(sizes(api)) == 3
    assert api.patch("/steering", json={"category_count": None}).json()["category_count"] is None


def test_the_map_and_the_hierarchies_are_data(api):
    drawn, count = api.get("/map").json(), len(sizes(api))
    assert len(drawn["points"]) == drawn["posts"] == 40
    assert {p["category_slug"] for p in drawn["points"]} == {c["slug"] for c in drawn["categories"]}
    tree = api.get("/hierarchy").json()
    assert (len(tree["leaves"]), len(tree["merges"])) == (count, count - 1)
    assert POST in api.get("/categories/databases/hierarchy").text


def test_the_index_says_whether_it_has_caught_up(db, publish, api):
    before = api.get("/index").json()
    publish()
    behind = api.get("/index?wait=0.05").json()
    assert (before["caught_up"], behind["caught_up"], behind["pending"]) == (True, False, 1)
    catch_up(db)
    after = api.get("/index").json()
    assert (after["caught_up"], after["posts"]) == (True, 41)
    assert after["last_run"] > before["last_run"]

    job = api.post("/index")
    api.post("/index")  # asking again before it has begun adds no work
    assert api.get("/jobs").json()["items"] == [job.json()]
    assert not api.get("/index").json()["caught_up"]
    catch_up(db)
    assert api.get(job.headers["location"]).json()["state"] == "done"
