"""Writing many derived rows at once, straight through the driver."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Column, Connection, Table

from blog.store.database import driver


def save(conn: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> int:
    """Insert or update rows that list every column, JSON as text. Returns how many differed.

    They were computed outside the transaction, so what they refer to may be gone. Such a row is
    left out, or the reference is cleared, as the foreign key would have done.
    """
    return driver(conn).executemany(_statement(table), rows).rowcount


def replace(
    conn: Connection, owner: Column[int], ids: Iterable[int], rows: Iterable[Sequence[Any]]
) -> None:
    """Put rows that list every column in place of those whose `owner` is one of `ids`."""
    name, places = owner.table.name, ", ".join("?" * len(owner.table.columns))
    driver(conn).executemany(f"DELETE FROM {name} WHERE {owner.name} = ?", zip(ids))
    driver(conn).executemany(f"INSERT INTO {name} VALUES ({places})", rows)


@cache
def _statement(table: Table) -> str:
    values, alive = [], ["1"]
    for place, column in enumerate(table.columns, 1):
        value = f"?{place}"
        for key in column.foreign_keys:
            found = f"(SELECT id FROM {key.column.table.name} WHERE id = {value})"
            if key.ondelete == "CASCADE":
                alive.append(f"{value} IS {found}")
            else:
                value = found
        values.append(value)
    others = [column.name for column in table.columns if not column.primary_key]
    old, new = (", ".join(prefix + name for name in others) for prefix in ("", "excluded."))
    return (
        f"INSERT INTO {table.name} ({', '.join(table.columns.keys())})"
        f" SELECT {', '.join(values)} WHERE {' AND '.join(alive)}"
        f" ON CONFLICT DO UPDATE SET ({old}) = ({new}) WHERE ({old}) IS NOT ({new})"
    )
