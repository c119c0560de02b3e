"""Checking that a database file is sound."""

import sqlite3
from contextlib import closing
from pathlib import Path

_MAX_REPORTED = 20
_ORPHANS = {
    "have no body": "SELECT id FROM posts EXCEPT SELECT post_id FROM post_bodies",
    "have no text": "SELECT id FROM posts EXCEPT SELECT post_id FROM post_texts",
    "are missing from search": "SELECT id FROM posts EXCEPT SELECT rowid FROM post_search",
    "are deleted but in search": "SELECT rowid FROM post_search EXCEPT SELECT id FROM posts",
}


def problems(path: Path) -> list[str]:
    """What is wrong with it, if anything. It only reads, so it is safe on a running blog."""
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("BEGIN")
            return _damage(connection) or _broken_links(connection)
    except sqlite3.DatabaseError as error:
        return [f"The database cannot be read: {error}."]


def _damage(connection: sqlite3.Connection) -> list[str]:
    found = connection.execute(f"PRAGMA integrity_check({_MAX_REPORTED})")
    return [f"The database is damaged: {line}." for (line,) in found if line != "ok"]


def _broken_links(connection: sqlite3.Connection) -> list[str]:
    dangling = {(row[0], row[2]) for row in connection.execute("PRAGMA foreign_key_check")}
    found = [f"Rows of {table} point to missing {parent}." for table, parent in sorted(dangling)]
    for fault, query in _ORPHANS.items():
        if ids := connection.execute(query).fetchmany(_MAX_REPORTED):
            found.append(f"Posts {', '.join(str(post_id) for (post_id,) in ids)} {fault}.")
    return found
