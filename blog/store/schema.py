"""Creating the database, and bringing an older one up to date."""

import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, NullPool, create_engine, insert

from blog.errors import BlogError
from blog.resources import MIGRATIONS
from blog.store import (
    access_tables,
    category_tables,
    index_tables,
    map_tables,
    queue_tables,
    tables,
)
from blog.store.columns import metadata, now
from blog.store.copies import BACKUPS, copy_database

# Importing a module of tables adds them to the metadata.
TABLE_MODULES = (access_tables, category_tables, index_tables, map_tables, queue_tables, tables)


def known_versions(migrations: Path = MIGRATIONS) -> list[str]:
    """The schema versions, oldest first, from file names: importing Alembic takes 270 ms."""
    return sorted(path.name.partition("_")[0] for path in migrations.glob("versions/[0-9]*.py"))


def stored_version(path: Path, migrations: Path = MIGRATIONS) -> str | None:
    """The file's schema version, or None if it is empty. Refuses a file this release cannot use."""
    if not path.exists():
        return None
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return None
            (version,) = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise BlogError(f"{path} cannot be opened as a Kindred database: {error}.") from error
    if version not in known_versions(migrations):
        raise BlogError(
            f"{path} was written by a newer Kindred (schema {version}). Upgrade Kindred to open it."
        )
    return str(version)


def prepare(path: Path, migrations: Path = MIGRATIONS) -> None:
    """Make `path` a database of the newest schema, in one transaction, after a backup."""
    newest = known_versions(migrations)[-1]
    if stored_version(path, migrations) == newest:
        return
    with FileLock(path.with_name("migrate.lock")):
        version = stored_version(path, migrations)
        if version == newest:
            return
        if version is not None:
            name = f"before-schema-{newest}-{now():%Y%m%d-%H%M%S}.sqlite3"
            copy_database(path, path.parent / BACKUPS / name)
        else:
            path.parent.chmod(0o700)  # the folder may have been made beforehand, open to all
            path.touch(mode=0o600)
        # Foreign keys stay off: a migration that rebuilds a table would cascade its deletes.
        url = URL.create("sqlite", database=str(path))
        engine = create_engine(url, poolclass=NullPool, connect_args={"isolation_level": None})
        with engine.begin() as conn:
            conn.exec_driver_sql("PRAGMA journal_mode = WAL")
            conn.exec_driver_sql("BEGIN IMMEDIATE")
            if version is None:
                _create(conn, newest)
            else:
                upgrade(conn, migrations)


def upgrade(conn: Connection, migrations: Path = MIGRATIONS) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    command.upgrade(config, "head")
    if conn.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise BlogError("The upgrade would have broken links between rows, so it was undone.")


def _create(conn: Connection, version: str) -> None:
    """Make a new database straight from the tables, without running the migrations."""
    metadata.create_all(conn, checkfirst=False)
    conn.exec_driver_sql(tables.CREATE_POST_SEARCH)
    conn.execute(insert(queue_tables.edition).values(number=0))
    conn.exec_driver_sql(
        "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"
    )
    conn.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (version,))
