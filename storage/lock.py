"""Locks between processes: a file beside a SQLite database, an advisory lock in PostgreSQL.

Either is freed when its holder dies. An advisory lock also goes with its connection.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from .errors import DatabaseInUse, StorageError
from .location import Location, beside


class Lock:
    def __init__(self, location: Location, connection: Connection, name: str) -> None:
        self._location = location
        self._connection = connection
        self._number = zlib.crc32(f"plyhall{name}".encode())
        self._file = FileLock(beside(location, name), thread_local=False) if isinstance(location, Path) else None
        self._held_on: object = None

    def take(self) -> bool:
        """Whether it is now ours. It does not wait, and costs nothing when it is ours already."""
        if self._file is not None:
            return self._file.is_locked or self._take_file(self._file)
        link = self._connection.connection.dbapi_connection
        if self._held_on is not link:
            taken = self._connection.scalar(select(func.pg_try_advisory_lock(self._number)))
            self._connection.commit()
            self._held_on = link if taken else None
        return self._held_on is link

    def _take_file(self, file: FileLock) -> bool:
        try:
            file.acquire(blocking=False)
        except Timeout:
            return False
        except OSError as error:
            raise StorageError(f"cannot write beside {self._location}: {error.strerror}") from None
        return True

    def release(self) -> None:
        if self._file is not None:
            self._file.release()
        elif self._held_on is not None and not self._connection.invalidated:
            with suppress(DBAPIError):
                self._connection.rollback()
                self._connection.execute(select(func.pg_advisory_unlock(self._number)))
                self._connection.commit()
        self._held_on = None


@contextmanager
def server_lock(location: Location, connection: Connection) -> Iterator[Lock]:
    """One server runs a database's matches at a time."""
    lock = Lock(location, connection, ".lock")
    if not lock.take():
        raise DatabaseInUse(f"another server is using {location}")
    try:
        yield lock
    finally:
        lock.release()
