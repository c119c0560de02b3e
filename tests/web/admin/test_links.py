import pytest

from blog.content.posts import writing
from blog.web import survey
from blog.web.admin.upkeep import links
from tests.web.admin.forms import Form

LINKS, MISSING, REDIRECTS = (f"/admin/upkeep/{tab}" for tab in ("links", "missing", "redirects"))


@pytest.fixture(autouse=True)
def _wait_for_each_survey(monkeypatch):
    monkeypatch.setattr(survey, "PATIENCE_SECONDS", 60)


def test_one_link_is_repaired_and_a_stale_tab_is_told(db, admin, client, publish):
    assert admin.get("/admin/upkeep").headers["location"] == LINKS
    target = publish("Rye starter")
    publish("Links", "[<b>it](/posts/rye-startr)")
    form = Form.at(admin, LINKS, "#list form")
    assert form.fields["to"] == "/posts/rye-starter"
    typo = admin.post(form.action, data=form.fields | {"to": "/nope"})
    assert (typo.status_code, Form(admin, typo, "#list form").fields["to"]) == (422, "/nope")
    assert form.send().status_code == 303
    assert 'href="/posts/rye-starter"' in client.get("/posts/links").text
    assert "Every link and image" in admin.get(LINKS).text
    assert form.send(sent_from="another tab").status_code == 409
    with db.write() as conn:
        writing.trash(conn, [target.id])
    assert "in the trash" in admin.get(LINKS).text


def test_all_sure_ones_are_repaired_round_by_round(admin, publish, monkeypatch):
    monkeypatch.setattr(links, "REPAIR_SECONDS", -1)
    publish("Rye")
    for title in ("One", "Two"):
        publish(title, "[x](/blog/rye) ![](/gone.png)")
    answer = Form.at(admin, LINKS, "#summary form").send()
    while not answer.is_redirect:
        answer = Form(admin, answer, "#next-round").send()
    page = admin.get(LINKS).text
    assert "Repaired 2 links." in page
    assert "/blog/rye" not in page


def test_an_older_survey_shows_no_link_that_is_mended(db, admin, publish, monkeypatch):
    publish("Links", "[x](/posts/rye) [y](/posts/spelt)")
    admin.get(LINKS)
    monkeypatch.setattr(survey.Surveyor, "_survey", lambda *arguments: None)
    publish("Rye")
    form = Form.at(admin, LINKS, "#list form")
    assert form.text("#list code") == "/posts/spelt"
    assert "Checking" in form.text("#summary")


def test_a_missing_address_is_redirected_or_dismissed(admin, client, publish):
    publish("Rye")
    for path in ("/blog/rye", "/blog/rye", "/<i>x", "/noise"):
        client.get(path)
    assert Form.at(admin, MISSING, "li form").send("redirect").status_code == 303
    assert client.get("/blog/rye").headers["location"] == "/posts/rye"
    Form.at(admin, MISSING, "li form").send("forget")
    assert "No reader has asked" in admin.get(MISSING).text


def test_redirects_are_added_changed_and_deleted(admin, client):
    loop = admin.post(REDIRECTS, data={"from": "/a", "to": "/a/"})
    assert Form(admin, loop, ".redirect-form").fields == {"from": "/a", "to": "/a/"}
    admin.post(REDIRECTS, data={"from": "/a", "to": "/map"})
    row = Form.at(admin, REDIRECTS, ".addresses").page
    first, second = (
        Form.at(admin, row.css_first("li .button").attributes["href"], "form.card") for _ in "12"
    )
    for form, to, status in ((first, "/tags", 303), (second, "/archive", 412)):
        assert admin.post(form.action, data=form.fields | {"to": to}).status_code == status
    assert client.get("/a").headers["location"] == "/tags"
    admin.post(REDIRECTS, data={"delete": row.css_first("[name=delete]").attributes["value"]})
    assert client.get("/a").status_code == 404


def test_the_editor_and_the_post_list_show_what_links_here(admin, publish):
    rye = publish("Rye")
    publish("Spelt", "[x](/posts/rye)")
    assert "Spelt" in admin.get(f"/admin/posts/{rye.id}/links").text
    assert Form.at(admin, "/admin/posts?unlinked=1", ".filters").text(".heading") == "Spelt"
