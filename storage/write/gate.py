"""Gives a move the right of way to SQLite's one write lock.

SQLite keeps no queue: a waiting writer sleeps for longer and longer, and tries again. So an import that commits
and begins at once would starve the journal. Here a journal that finds the lock taken shuts a gate, a file lock,
and every other writer waits at the gate before it begins.
"""

import sqlite3
import time
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from ..lock import Lock

_POLL_S = 0.0005
_JOURNAL_PATIENCE_S = 2
_SIDE_PATIENCE_S = 60


class WriteGate:
    def __init__(self, path: Path, connection: Connection) -> None:
        self._connection = connection
        self._gate = Lock(path, connection, ".gate")
        connection.exec_driver_sql("PRAGMA busy_timeout=0")
        connection.rollback()

    def begin_first(self) -> None:
        """Begin the journal's transaction, shutting the gate for as long as it has to wait."""
        until_s = time.monotonic() + _JOURNAL_PATIENCE_S
        try:
            while not self._begin(until_s):
                self._gate.take()
                time.sleep(_POLL_S)
        finally:
            self._gate.release()

    def begin_after_others(self) -> None:
        until_s = time.monotonic() + _SIDE_PATIENCE_S
        while self._gate.is_taken() or not self._begin(until_s):
            time.sleep(_POLL_S)

    def _begin(self, until_s: float) -> bool:
        """Try once to take the write lock. Past `until_s`, finding it taken is an error."""
        try:
            self._connection.exec_driver_sql("BEGIN IMMEDIATE")
        except OperationalError as error:
            if sqlite_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > until_s:
                raise
            return False
        return True


def sqlite_code(error: DBAPIError) -> int | None:
    """Return SQLite's primary result code, which is the low byte of the extended one."""
    extended: int | None = getattr(error.orig, "sqlite_errorcode", None)
    return None if extended is None else extended & 0xFF
