"""Stored results that can be computed again. One that is damaged reads as empty until it is."""

from collections.abc import Callable
from typing import Any

from pydantic_core import SchemaValidator, ValidationError, core_schema
from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    Dialect,
    LargeBinary,
    TypeDecorator,
    cast,
    select,
    type_coerce,
)

from blog.store.columns import metadata


class Derived(TypeDecorator[Any]):
    """JSON of a known shape, such as `[(int, str)]` for a list of pairs, or `dict`."""

    impl = JSON
    cache_ok = True

    def __init__(self, of: Any) -> None:
        super().__init__()
        self._is_list = isinstance(of, list)
        self.decode = SchemaValidator(_schema(of)).validate_json

    def column_expression(self, column: ColumnElement[Any]) -> ColumnElement[Any]:
        """As bytes, since the driver fails a whole query over text that is not UTF-8."""
        return type_coerce(cast(column, LargeBinary), self)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[bytes | None], Any]:
        def read(stored: bytes | None) -> Any:
            try:
                return None if stored is None else self.decode(stored)
            except ValidationError:
                return [] if self._is_list else None

        return read


def unreadable(conn: Connection) -> dict[Column[Any], list[Any]]:
    """For each column that has damaged values, the primary keys of their rows."""
    found: dict[Column[Any], list[Any]] = {}
    for column in (column for table in metadata.sorted_tables for column in table.columns):
        if isinstance(column.type, Derived):
            (primary,) = column.table.primary_key
            for key, value in conn.execute(select(primary, cast(column, LargeBinary))):
                try:
                    column.type.decode(value)
                except ValidationError:
                    found.setdefault(column, []).append(key)
    return found


def _schema(shape: Any) -> Any:
    if isinstance(shape, list):
        return core_schema.list_schema(_schema(*shape))
    if isinstance(shape, tuple):
        return core_schema.tuple_schema(list(map(_schema, shape)))
    if shape is dict:
        return core_schema.nullable_schema(core_schema.dict_schema())
    return {"type": shape.__name__}
