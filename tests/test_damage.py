"""A database that the disk has harmed: the owner is told, and no good copy is given up for it."""

import os
import random
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from blog.exchange import backup, demo
from blog.store import derived
from blog.store.columns import metadata
from blog.store.database import RESERVE_FILE, Database
from blog.web.admin.access import SESSION_COOKIE
from blog.web.keeper import Keeper
from tests.support import Server, eventually, log_in

PAGE = 4096
DERIVED = [
    column
    for table in metadata.sorted_tables
    for column in table.columns
    if isinstance(column.type, derived.Derived)
]


def run_sql(db, statement):
    with closing(sqlite3.connect(db.path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def overwrite(db, table):
    """Put noise in the page from which a table is reached."""
    ((page,),) = run_sql(db, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    db.close()
    with db.path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(random.Random(0).randbytes(PAGE))


def test_a_damaged_database_replaces_no_backup_and_the_owner_is_told(db, command, tmp_path):
    demo.add_samples(db)
    key, file, folder = log_in(db), tmp_path / "blog.zip", db.folder / "backups"
    command("config", "set", "daily_backups", "1")
    command("backup", file)
    backup.daily(db)
    good = next(folder.iterdir()).rename(folder / "daily-2001-01-01.sqlite3")
    zipped = file.read_bytes()
    overwrite(db, "revisions")

    for arguments in (["backup", file], ["check"]):
        refused = command(*arguments)
        assert (refused.exit_code, "blog restore" in refused.stderr) == (1, True)
    assert file.read_bytes() == zipped
    with Server(db.folder) as server:
        eventually(lambda: server.http.get("/healthz").json()["storage"] == "damaged")
        assert server.http.get("/healthz").json()["status"] == "degraded"
        page = server.http.get("/admin/posts", headers={"cookie": f"{SESSION_COOKIE}={key}"})
        assert "The database is damaged" in page.text
        assert server.http.get("/").status_code == 200
    assert "ERROR The database is damaged" in server.log
    assert list(folder.iterdir()) == [good]

    assert command("restore", "--force", good).exit_code == 0
    assert command("check").exit_code == 0


def test_the_database_is_checked_even_when_no_copy_is_due(db, publish, command):
    publish()
    command("config", "set", "daily_backups", "0")
    overwrite(db, "revisions")
    (keeper := Keeper(db)).look()
    assert "damaged" in str(keeper.trouble)


def test_damage_that_a_reader_runs_into_is_reported_at_once(db, publish, request):
    post = publish()
    overwrite(db, "post_bodies")
    reader = request.getfixturevalue("client")
    refused = reader.get(f"/posts/{post.slug}")
    assert (refused.status_code, "blog restore" in refused.text) == (503, False)
    assert reader.get("/healthz").json()["storage"] == "damaged"


def test_a_text_whose_last_page_was_blanked_counts_as_damage(db, publish, command):
    publish(body="word " * 2000 + "\n\n<!-- " + "last " * 10 + "-->")
    db.close()
    data = bytearray(db.path.read_bytes())
    start = data.index(b"last -->") // PAGE * PAGE
    data[start : start + PAGE] = bytes(PAGE)
    db.path.write_bytes(data)
    assert "Posts 1 have lost the end of their text" in command("check").stdout


def test_a_failed_backup_is_shown_until_one_is_made(db, publish, admin):
    publish()
    keeper = admin.app.app.state.services.keeper
    (db.folder / "backups").touch()
    keeper.look()
    assert admin.get("/healthz").json()["storage"] == "backup failed"
    assert "Backups have stopped" in admin.get("/admin/posts").text
    (db.folder / "backups").unlink()
    keeper.look()
    assert "Backups have stopped" not in admin.get("/admin/posts").text


@pytest.mark.parametrize("size", [0, 50, PAGE * 3, None])
def test_a_database_that_is_cut_or_gone_never_becomes_a_new_blog(db, publish, command, size):
    publish("Kept")
    backup.daily(db)
    db.close()
    db.path.unlink() if size is None else os.truncate(db.path, size)
    for arguments in (["check"], ["posts"], ["serve", "--port", 0]):
        refused = command(*arguments)
        assert (refused.exit_code, "backups folder" in refused.stderr) == (1, True)
    (copy,) = db.folder.glob("backups/daily-*")
    assert command("restore", "--force", copy).exit_code == 0
    assert "kept" in command("posts").stdout


def test_room_to_open_the_blog_is_kept_for_when_the_disk_is_full(db, publish, monkeypatch):
    publish()
    needed = db.path.with_name(f"{db.path.name}-shm").stat().st_size
    db.close()
    assert (db.folder / RESERVE_FILE).stat().st_size >= needed
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with Database(db.folder):
        assert not (db.folder / RESERVE_FILE).exists()


@pytest.mark.parametrize("noise", ["'[[1, 0.'", "'[[\"a\"], 7]'", "CAST(x'ff00fe' AS TEXT)", "12"])
def test_results_that_cannot_be_read_break_no_page_and_are_made_again(db, command, admin, noise):
    demo.add_samples(db)
    command("index")
    before = command("posts", "--json").stdout
    category = admin.get("/api/v1/categories").json()["items"][0]
    for column in DERIVED:
        run_sql(db, f"UPDATE {column.table} SET {column.name} = {noise}")
    for path in (
        "/posts/steam-and-crust",
        "/categories",
        category["url"],
        "/api/v1/posts",
        "/admin/categories",
        "/admin/categories/1",
        "/healthz",
    ):
        assert admin.get(path).status_code == 200, path
    assert "related.entries cannot be read" in command("check").stdout
    assert command("index").exit_code == command("check").exit_code == 0
    assert command("posts", "--json").stdout == before


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE related SET entries = 'x' WHERE post_id = 3",
        "UPDATE index_entries SET forms = x'ff' WHERE post_id = 3",
        "UPDATE index_entries SET neighbours = 'words' WHERE post_id = 3",
        "UPDATE index_vocabulary SET terms = CAST(x'ff' AS TEXT)",
        "DELETE FROM post_search WHERE rowid = 3",
        "DELETE FROM post_texts WHERE post_id = 3",
    ],
)
def test_a_running_indexer_mends_what_it_had_stored(db, command, harm):
    demo.add_samples(db)
    with Server(db.folder) as server:
        server.settle()
        run_sql(db, harm)
        assert "Run `blog index`" in command("check").stdout
        assert command("index").exit_code == command("check").exit_code == 0
