"""Statements that write many rows. SQLAlchemy writes the SQL, and the rows go to the driver as they are."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Dialect, Insert, Table, Update
from sqlalchemy.dialects import registry

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

Row = tuple[Any, ...]

MOST_VARIABLES = 999  # in one statement, for SQLite before 3.32

_VALUES = re.compile(r"(?<= VALUES )\([^)]*\)")


class Bulk:
    """A row is a tuple in the order of `names`. The value of a JSON column is text, from `as_json`."""

    def __init__(self, statement: Insert | Update | Callable[[str], Insert], names: str, together: int = 128) -> None:
        """Where the statement differs between databases, give a function of the dialect's name."""
        self._statement = statement
        self._names = names.split()
        self._together = min(together, MOST_VARIABLES // len(self._names))
        self._compiled = cache(self._compile)

    def _compile(self, dialect: str, rows: int) -> tuple[str, Callable[[Row], Row] | None]:
        statement = self._statement(dialect) if callable(self._statement) else self._statement
        compiled = statement.compile(dialect=_dialect(dialect), column_keys=self._names)
        order = [self._names.index(name) for name in compiled.positiontup or ()]
        sql = _VALUES.sub(lambda group: ", ".join([group[0]] * rows), str(compiled))
        return sql, None if order == list(range(len(self._names))) else itemgetter(*order)

    def write(self, connection: Connection, rows: Sequence[Row]) -> int:
        """Returns how many rows it touched.

        Inserts go many to a statement: the driver gives up the GIL for each, and must wait to get it back.
        """
        dialect = connection.dialect.name
        sql, reorder = self._compiled(dialect, 1)
        if reorder is not None:
            rows = list(map(reorder, rows))
        if rows and isinstance(self._statement, Update):
            return connection.exec_driver_sql(sql, list(rows)).rowcount
        for start in range(0, len(rows), self._together):
            part = rows[start : start + self._together]
            connection.exec_driver_sql(self._compiled(dialect, len(part))[0], tuple(chain.from_iterable(part)))
        return len(rows)


def _dialect(name: str) -> Dialect:
    kind: type[Dialect] = registry.load("sqlite" if name == "sqlite" else "postgresql.psycopg")
    return kind(paramstyle="qmark" if name == "sqlite" else "format")  # type: ignore[call-arg]


def upsert(table: Table, dialect: str) -> sqlite.Insert | postgresql.Insert:
    insert: sqlite.Insert | postgresql.Insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    return insert


def as_json(value: object) -> str | None:
    return None if value is None else json.dumps(value)
