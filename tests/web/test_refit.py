"""The choice of start for a refit reaches its job, wherever it is made."""

import pytest

from blog.content import jobs
from blog.content.accounts import tokens
from blog.content.categories import undo
from tests.subjects import Blog
from tests.web.admin.forms import Form


def asked(db, kind="refit"):
    with db.read() as conn:
        return jobs.latest(conn, kind).params


def test_in_the_studio(db, admin):
    Blog(db).add(bread=8, chess=8)
    form = Form.at(admin, "/admin/categories/reorganise", "form[action$='/rerun']")
    assert form.send(init="nowhere").status_code == 422
    form.send(init="pins")
    form.send(init="pins")
    assert asked(db)["init"] == "pins"
    with db.read() as conn:
        assert (undo.last(conn), len(jobs.unfinished(conn))) == ((1, "Rerun"), 1)


@pytest.mark.parametrize("kind", ["refit", "rebuild"])
def test_in_the_api(db, client, kind):
    with db.write() as conn:
        token = {"authorization": f"Bearer {tokens.create(conn, 'test', can_write=True)}"}
    body = {"init": "pins", "seed": 7, "rebuild": kind == "rebuild"}
    assert client.post("/api/v1/index", json=body, headers=token).status_code == 202
    assert asked(db, kind) == {"init": "pins", "seed": 7, "runs": None}


def test_on_the_command_line(db, command):
    assert command("index", "--rebuild", "--init", "pins", "--runs", 3).exit_code == 0
    assert asked(db, "rebuild") == {"init": "pins", "seed": 0, "runs": 3}
