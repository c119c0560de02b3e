import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import create_engine
from starlette.testclient import TestClient

from blog.content import settings
from blog.content.accounts import accounts
from blog.content.posts import reading, revisions
from blog.errors import BlogError
from blog.indexer.command import catch_up
from blog.resources import MIGRATIONS
from blog.store import integrity, schema
from blog.store.database import DATABASE_FILE, Database
from blog.web.app import create_app
from tests.support import OWNER, PASSWORD

FIRST_SCHEMA = Path(__file__).with_name("first_schema.sql")


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def definitions(path):
    """Each table and index, with its columns and constraints in any order."""
    found = rows(path, "SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
    parts = {name: sorted(re.split(r"[\s,()]+", sql)) for name, sql in found}
    return parts | {"alembic_version": rows(path, "SELECT * FROM alembic_version")}


@pytest.fixture
def old_blog(tmp_path):
    """A blog as the first release stored it. The file is never regenerated."""
    (folder := tmp_path / "old").mkdir()
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as connection:
        connection.executescript(FIRST_SCHEMA.read_text(encoding="utf-8"))
        connection.execute("PRAGMA journal_mode = WAL")
    return folder


def with_next_migration(folder, body):
    shutil.copytree(MIGRATIONS, folder)
    (folder / "versions" / "9000_next.py").write_text(
        "from alembic import op\n"
        f"revision, down_revision = '9000', {schema.known_versions()[-1]!r}\n"
        f"def upgrade():\n    {body}\n"
    )
    return folder


def test_the_migrations_build_the_schema_that_a_new_blog_gets(db, tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path}/migrated.sqlite3")
    with engine.begin() as conn:
        schema.upgrade(conn)
    engine.dispose()
    assert definitions(tmp_path / "migrated.sqlite3") == definitions(db.path)


def test_a_blog_of_the_first_schema_opens_whole(db, old_blog):
    with Database(old_blog) as old, TestClient(create_app(old)) as client:
        assert definitions(old.path) == definitions(db.path)
        assert integrity.problems(old.path) == []
        assert accounts.verify(old, OWNER, PASSWORD)
        catch_up(old)
        page = client.get("/posts/an-old-slug").text
        for kept in ("Rye starter", "Feed it <em>daily</em>", "Baking", "Sourdough", "Thank you"):
            assert kept in page
        assert "Rye starter" in client.get("/search?q=daily").text
        assert client.get("/posts/unfinished").status_code == 404
        with old.read() as conn:
            post = reading.by_slug(conn, "rye-starter")
            assert (post.placed_by, len(revisions.of_post(conn, post.id))) == ("seed", 1)
            assert reading.by_slug(conn, "unfinished", owner=True).status == "draft"
            assert settings.load(conn).timezone == "Europe/Paris"


def test_rebuilding_a_table_keeps_its_children_and_is_backed_up_first(old_blog, tmp_path):
    path = old_blog / DATABASE_FILE
    rebuild = "with op.batch_alter_table('tags', recreate='always') as t: t.drop_column('name')"
    schema.prepare(path, with_next_migration(tmp_path / "migrations", rebuild))
    assert rows(path, "SELECT * FROM alembic_version") == [("9000",)]
    assert rows(path, "SELECT count(*) FROM post_tags") == [(1,)]
    (backup,) = (old_blog / "backups").iterdir()
    assert rows(backup, "SELECT name FROM tags") == [("Sourdough",)]


def test_a_migration_that_breaks_links_is_undone(old_blog, tmp_path):
    path = old_blog / DATABASE_FILE
    breaking = with_next_migration(tmp_path / "migrations", "op.execute('DELETE FROM tags')")
    with pytest.raises(BlogError, match="undone"):
        schema.prepare(path, breaking)
    assert rows(path, "SELECT name, version_num FROM tags, alembic_version") == [
        ("Sourdough", "0001")
    ]
