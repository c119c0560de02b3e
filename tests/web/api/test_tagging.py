from blog.indexer.command import catch_up, run_job

BREAD = "Flour, water and yeast make a dough."


def test_suggestions_are_listed_accepted_and_undone(db, publish, api):
    publish("Loaf", BREAD, tags=("baking",))
    publish("Sky", "A comet.", tags=("astronomy",))
    post = publish("Loaf", BREAD)
    catch_up(db)
    run_job(db, "tag")

    (listed,) = api.get("/tag-suggestions").json()["items"]
    assert (listed["slug"], [tag["name"] for tag in listed["suggested"]]) == (post.slug, ["baking"])
    answers = [{"slug": post.slug, "tags": ["baking"]}, {"slug": "gone", "tags": []}]
    assert api.post("/tag-reviews", json={"posts": answers}).status_code == 422

    review = api.post("/tag-reviews", json={"posts": answers[:1]}).json()
    assert (review["tagged"], api.get("/tag-reviews").json()["items"]) == (1, [review])
    assert api.get("/tag-suggestions").json()["items"] == []
    assert api.get("/tags").json()["items"][0]["size"] == 2

    assert api.delete(f"/tag-reviews/{review['id']}").status_code == 204
    assert api.get("/tag-suggestions").json()["items"] == [listed]
