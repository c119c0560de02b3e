import pytest

from blog.content.series import records
from blog.indexer.command import catch_up
from tests.web.admin.forms import Form

LIST = "/admin/upkeep/series"
PARTS, NAME = "main form:has(.numbered)", "main form:has(#name)"


@pytest.fixture
def ids(db, publish):
    made = [publish(f"Rye, part {number}").id for number in (1, 2, 3)]
    catch_up(db)
    return made


@pytest.fixture
def stored(db, ids):
    with db.read() as conn:
        series_id = records.of_post(conn, ids[0]).id

    def load():
        with db.read() as conn:
            return records.by_id(conn, series_id, owner=True)

    return load


def test_the_list_confirms_dissolves_and_brings_back(admin, stored):
    own = stored().id
    for verb, state in ("confirm", "confirmed"), ("dissolve", "dissolved"):
        form = Form.at(admin, LIST, "main form:has(.series-rows)")
        assert "Rye, part 2" in form.text(".series-rows")
        form.send(f"{verb}:{own}")
        assert stored().state == state
    assert "Rye, part 2" not in admin.get(LIST).text
    Form.at(admin, f"{LIST}?view=dissolved", "main form:has(.series-rows)").send(f"confirm:{own}")
    assert stored().is_shown


def test_one_is_made_and_given_parts_found_by_search(admin, publish):
    draft = publish("Quince jam", status="draft")
    publish("Pears")
    form = Form.at(admin, LIST, "main form.joined")
    assert "cannot be empty" in form.send("create", name=" ").text
    made = form.send("create", name="Preserves").headers["location"]
    offers = Form.at(admin, f"{made}?q=quin", "main form:has(.series-rows)")
    assert offers.text(".series-rows bdi") == "Quince jam"
    offers.send(f"add:{draft.id}")
    assert Form.at(admin, made, PARTS).text(".numbered li > div:first-child") == "Quince jam Draft"
    editor = Form.at(admin, f"/admin/posts/{draft.id}")
    assert editor.text("#series") == "It is part 1 of 1 in Preserves."


def test_a_move_from_a_stale_tab_is_refused_and_a_removal_is_not(admin, stored, ids):
    one, two, three = ids
    form = Form.at(admin, f"{LIST}/{stored().id}", PARTS)
    form.send(f"up:{three}")
    assert form.send(f"down:{one}").status_code == 409
    assert stored().post_ids == [one, three, two]
    form.send(f"remove:{one}")
    assert stored().post_ids == [three, two]


def test_a_stale_tab_does_not_undo_a_new_name(admin, stored):
    form = Form.at(admin, f"{LIST}/{stored().id}", NAME)
    form.send("rename", name="Dark loaves")
    assert "changed somewhere else" in form.send("rename", name="Sour loaves").text
    assert stored().name == "Dark loaves"
