"""Checking that a database is sound. It only reads, so it is safe on a running blog."""

import sqlite3
from contextlib import closing
from pathlib import Path

DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_MAX_REPORTED = 20
_HARMED_POSTS = {
    "have no body": "SELECT id FROM posts EXCEPT SELECT post_id FROM post_bodies",
    # To SQLite, the last page of a long text is still sound once the disk has filled it with zeros.
    "have lost the end of their text": (
        "SELECT post_id FROM post_bodies WHERE substr(CAST(source AS BLOB), -16) = zeroblob(16)"
    ),
}


def problems(path: Path) -> list[str]:
    """The damage that only a backup can undo."""
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("BEGIN")
            return _damage(connection) or _lost_rows(connection)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in DAMAGE:
            raise
        return ["The database is damaged."]


def _damage(connection: sqlite3.Connection) -> list[str]:
    found = connection.execute(f"PRAGMA integrity_check({_MAX_REPORTED})")
    lines = (line for (text,) in found for line in text.splitlines())
    return [f"The database is damaged: {n}." for n in lines if n != "ok" and "***" not in n]


def _lost_rows(connection: sqlite3.Connection) -> list[str]:
    dangling = {(row[0], row[2]) for row in connection.execute("PRAGMA foreign_key_check")}
    found = [f"Rows of {table} point to missing {parent}." for table, parent in sorted(dangling)]
    for fault, query in _HARMED_POSTS.items():
        if ids := connection.execute(query).fetchmany(_MAX_REPORTED):
            found.append(f"Posts {', '.join(str(post_id) for (post_id,) in ids)} {fault}.")
    return found
