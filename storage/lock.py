"""Locks between processes: a file beside a SQLite database, an advisory lock in PostgreSQL.

Either is freed when its holder dies. An advisory lock also goes with its connection.
"""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import DBAPIError

from .errors import DatabaseInUse, StorageError
from .location import Location, beside
from .sqlite.file import private_mode

_SERVER = ".lock"
_GLANCE_S = 0.05  # far longer than `is_served` holds the lock
_ADVISORY_HOLDERS = text(
    "SELECT count(*) FROM pg_locks JOIN pg_database ON database = pg_database.oid "
    "WHERE datname = current_database() AND locktype = 'advisory' AND granted AND objid = :number"
)


class Lock:
    def __init__(self, location: Location, connection: Connection, name: str) -> None:
        self._location = location
        self._connection = connection
        self._number = zlib.crc32(f"plyhall{name}".encode())
        self._file = None
        if isinstance(location, Path):
            self._file = FileLock(beside(location, name), mode=private_mode(location) | 0o600, thread_local=False)
        self._held_on: object = None

    def take(self) -> bool:
        """Try to take the lock, and return whether it is ours. That costs nothing when it is ours already."""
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

    def is_taken(self) -> bool:
        """Whether another holds it. A file's lock can be tested only by taking it for a moment."""
        if self._file is None:
            return bool(self._connection.scalar(_ADVISORY_HOLDERS, {"number": self._number}))
        is_free = self.take()
        self.release()
        return not is_free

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
    """Hold the lock by which one server at a time runs a database's matches. Raises `DatabaseInUse`."""
    lock = Lock(location, connection, _SERVER)
    if not lock.take():
        time.sleep(_GLANCE_S)
        if not lock.take():
            raise DatabaseInUse(f"another server is using {location}")
    try:
        yield lock
    finally:
        lock.release()


def is_served(location: Location, connection: Connection) -> bool:
    return Lock(location, connection, _SERVER).is_taken()
