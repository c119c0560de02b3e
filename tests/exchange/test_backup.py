import os
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing

import pytest

from blog.content.media import library
from blog.content.posts import selection
from blog.content.posts.selection import Selection
from blog.errors import Conflict, Invalid
from blog.exchange import backup
from blog.store import copies, integrity
from blog.store.database import Database
from blog.web.keeper import Keeper


def titles(folder):
    with Database(folder) as db, db.read() as conn:
        return [post.title for post in selection.newest(conn, Selection(), 1000)]


def pdf(number):
    return b"%%PDF-1.4\n%d" % number


def test_a_backup_during_writes_is_whole(db, publish, tmp_path):
    (db.theme / "static").mkdir(parents=True)
    (db.theme / "static" / "site.css").write_text("body {}")
    started, finished = threading.Event(), threading.Event()

    def write():
        for number in range(1000):
            publish(body=library.add(db, pdf(number), "paper.pdf").item.markdown)
            started.set()
            if finished.is_set():
                return

    writer = threading.Thread(target=write)
    writer.start()
    started.wait(60)
    backup.write(db, tmp_path / "blog.zip")
    finished.set()
    writer.join()

    backup.restore(tmp_path / "blog.zip", tmp_path / "new")
    assert titles(tmp_path / "new")
    with Database(tmp_path / "new") as restored:
        assert integrity.problems(restored.path) == library.problems(restored) == []
        assert (restored.theme / "static" / "site.css").read_text() == "body {}"


def test_a_blog_is_replaced_only_when_asked_and_stopped_and_is_kept_aside(db, publish, tmp_path):
    publish("Old")
    backup.write(db, tmp_path / "blog.zip")
    publish("New")
    with pytest.raises(Conflict, match="--force"):
        backup.restore(tmp_path / "blog.zip", db.folder)
    with pytest.raises(Conflict, match="in use"):
        backup.restore(tmp_path / "blog.zip", db.folder, replace=True)
    db.close()
    aside = backup.restore(tmp_path / "blog.zip", db.folder, replace=True)
    assert (titles(db.folder), titles(aside)) == (["Old"], ["New", "Old"])


@pytest.mark.parametrize("harm", ["cut short", "no database", "damaged database"])
def test_a_bad_backup_is_refused_before_anything_is_touched(db, publish, tmp_path, harm):
    publish("Kept")
    file = tmp_path / "bad.zip"
    backup.write(db, file)
    db.close()
    if harm == "cut short":
        os.truncate(file, file.stat().st_size // 2)
    elif harm == "no database":
        zipfile.ZipFile(file, "w").close()
    else:
        file.write_bytes(db.path.read_bytes()[:-40_000] + bytes(40_000))
    with pytest.raises(Invalid, match=r"bad\.zip"):
        backup.restore(file, db.folder, replace=True)
    assert titles(db.folder) == ["Kept"]


def test_daily_copies_rotate_and_restore_without_touching_the_media(db, publish, command):
    publish("Kept")
    item = library.add(db, pdf(1), "paper.pdf").item
    command("config", "set", "daily_backups", "2")
    folder = db.folder / "backups"
    folder.mkdir()
    for name in ("daily-2001-01-01", "daily-2001-01-02", "before-schema-0002"):
        (folder / f"{name}.sqlite3").touch()
    Keeper(db).look()
    first, second, today = sorted(folder.iterdir())
    assert (first.stem, second.stem) == ("before-schema-0002", "daily-2001-01-02")

    publish("Regretted")
    db.close()
    backup.restore(today, db.folder, replace=True)
    assert titles(db.folder) == ["Kept"]
    assert (db.media / item.path).exists()


def test_check_names_what_is_wrong(db, publish, command):
    publish()
    item = library.add(db, pdf(1), "paper.pdf").item
    assert command("check").exit_code == 0
    (db.media / item.path).unlink()
    assert item.path in command("check").stdout


def test_todays_copy_outlives_one_dated_by_a_wrong_clock(db, publish, command):
    publish()
    command("config", "set", "daily_backups", "1")
    (db.folder / "backups").mkdir()
    (db.folder / "backups" / "daily-2999-01-01.sqlite3").touch()
    backup.daily(db)
    (kept,) = (db.folder / "backups").iterdir()
    assert integrity.problems(kept) == []


def test_what_a_killed_backup_left_is_removed_and_work_under_way_is_not(db, publish, tmp_path):
    publish()
    (disk := tmp_path / "disk").mkdir()
    killed = (
        "import os, pathlib, sys; from blog.store import copies\n"
        "with copies.scratch(pathlib.Path(sys.argv[1])): os._exit(0)"
    )
    for folder in (disk, db.folder):
        subprocess.run([sys.executable, "-c", killed, folder], check=True)
        assert list(folder.glob(".*"))
    with copies.scratch(disk) as under_way:
        backup.write(db, disk / "blog.zip")
        assert set(disk.iterdir()) == {under_way, disk / "blog.zip"}
    (upload := db.media / ".upload.partial").touch()
    os.utime(upload, (0, 0))
    Keeper(db).look()
    assert not list(db.folder.rglob(".*"))


def test_a_backup_writes_nothing_in_the_blogs_folder(db, publish, tmp_path):
    publish()
    before = db.folder.stat().st_mtime_ns
    backup.write(db, tmp_path / "blog.zip")
    assert db.folder.stat().st_mtime_ns == before


def test_a_copy_made_by_another_tool_is_not_swapped_while_in_use(db, publish, tmp_path):
    publish("Kept")
    copy, folder = tmp_path / "copy.sqlite3", tmp_path / "restored"
    with closing(sqlite3.connect(db.path)) as connection:
        connection.execute("VACUUM INTO ?", [str(copy)])
    backup.restore(copy, folder)
    with Database(folder) as restored:
        with restored.read() as conn:
            assert conn.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        with pytest.raises(Conflict, match="in use"):
            backup.restore(copy, folder, replace=True)
