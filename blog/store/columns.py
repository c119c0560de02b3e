"""What every table shares: the metadata, the time type, and matching against a list of values."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    BindParameter,
    Column,
    ColumnElement,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    TypeDecorator,
    column,
    func,
    select,
)

# Constraints are named so that a migration can refer to them.
metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def now() -> datetime:
    return datetime.now(UTC)


class Instant(TypeDecorator[datetime]):
    """An aware datetime, stored as microseconds since 1970 and read back in UTC."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


def part_of(name: str, owner: str, **options: Any) -> Column[int]:
    """A reference to the row that this one belongs to, and is deleted with."""
    return Column(name, Integer, ForeignKey(owner, ondelete="CASCADE"), **options)


def among(
    target: ColumnElement[Any], values: Iterable[int | str] | BindParameter[Any]
) -> ColumnElement[bool]:
    """`target IN values` as one JSON parameter: any length, and one compiled statement for all.

    A statement built ahead of time passes `bindparam(name, type_=JSON)` and a list when it runs.
    """
    array = values if isinstance(values, BindParameter) else json.dumps(list(values))
    return target.in_(select(column("value")).select_from(func.json_each(array)))
