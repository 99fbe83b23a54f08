"""Writes many rows for less than `Connection.execute` costs: SQLAlchemy makes the SQL, and the driver gets the rows."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING

from sqlalchemy import JSON, Connection, Insert, Table, Update

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

Row = Mapping[str, object]  # by the names of columns and of bound parameters

MOST_VARIABLES = 999  # in one statement, for SQLite before 3.32

_VALUES = re.compile(r"(?<= VALUES )\([^)]*\)")


class Bulk:
    """An INSERT or an UPDATE. Where it differs between databases, give a function of the dialect's name."""

    def __init__(self, statement: Insert | Update | Callable[[str], Insert], together: int = 300) -> None:
        self._statement = statement
        self._together = together  # rows in one INSERT, at most
        self._compiled: dict[tuple[str, ...], tuple[str, list[str], set[str]]] = {}

    def write(self, connection: Connection, rows: Sequence[Row]) -> int:
        """Write rows that all have the same keys, and return how many rows of the table that touched.

        Inserts go many to a statement: the driver gives up the GIL for each, and must wait to get it back.
        """
        if not rows:
            return 0
        sql, parameters, json_parameters = self._compile(connection, list(rows[0]))
        columns = [[row[name] for row in rows] for name in parameters]
        for index, name in enumerate(parameters):
            if name in json_parameters:
                columns[index] = [None if value is None else json.dumps(value) for value in columns[index]]
        values = list(zip(*columns, strict=True))
        if isinstance(self._statement, Update):
            return connection.exec_driver_sql(sql, values).rowcount
        together = min(self._together, MOST_VARIABLES // len(parameters))
        for start in range(0, len(values), together):
            part = values[start : start + together]
            connection.exec_driver_sql(_for_rows(sql, len(part)), tuple(chain.from_iterable(part)))
        return len(rows)

    def _compile(self, connection: Connection, names: list[str]) -> tuple[str, list[str], set[str]]:
        """Return the SQL for one row, the names of its parameters in order, and those that hold JSON."""
        key = (connection.dialect.name, *names)
        if key not in self._compiled:
            statement = self._statement(connection.dialect.name) if callable(self._statement) else self._statement
            compiled = statement.compile(connection, column_keys=names)
            json_columns = {column.name for column in statement.table.c if isinstance(column.type, JSON)}
            self._compiled[key] = str(compiled), list(compiled.positiontup or ()), json_columns
        return self._compiled[key]


@lru_cache(1024)
def _for_rows(insert_sql: str, count: int) -> str:
    return _VALUES.sub(lambda one_row: ", ".join([one_row[0]] * count), insert_sql)


def upsert(table: Table, dialect: str) -> "sqlite.Insert | postgresql.Insert":
    """Begin an INSERT that can have ON CONFLICT. Only the dialect in use is imported, since PostgreSQL's is slow to."""
    insert: sqlite.Insert | postgresql.Insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    return insert
