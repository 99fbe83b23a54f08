"""The journal's side of the connection: numbered commits, fenced by an epoch, and what their failures mean."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Executable, bindparam, select
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from ..database import Writer, cause, explained
from ..errors import DatabaseLost, LockLost
from ..schema import epochs
from ..sqlite.file import private_mode
from ..sqlite.log_stamp import clear_stamp_file
from .bulk import Bulk, Row
from .gate import WriteGate, sqlite_code

_NUMBER_COMMIT = Bulk(epochs.update().where(epochs.c.epoch == bindparam("mine")))

# The failures that may pass by themselves: sqlite.org/rescode.html, and PostgreSQL's appendix of error codes.
_SQLITE_OUTAGES = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL}
_SQLITE_OUTAGES |= {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY}
_POSTGRES_OUTAGES = (
    "08",  # the connection
    "25006",  # a server that is read-only, as a standby is
    "40",  # a deadlock
    "53",  # no disk, memory or connection left
    "55P03",  # a lock that was not free in time
    "57",  # a shutdown, or a cancelled statement
    "58",  # input and output
)
_SQLITE_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class Outage(Exception):
    """Nothing can be stored just now, and the same write may succeed later."""


class Committer:
    """Commits, blocking. Raises `Outage`, `DatabaseLost`, or the error of a write that can never succeed."""

    def __init__(self, writer: Writer) -> None:
        self.epoch = 0
        self._stamp: int | None = None
        self._writer = writer
        self._connection = writer.connection
        self._gate = None if writer.file is None else WriteGate(writer.file.path, writer.connection)

    def take_over(self) -> None:
        """Raise the epoch, so that no earlier server can write again."""
        step = 1 + secrets.randbelow(1 << 24)  # random, so that servers on copies of one database get different epochs
        with explained(f"cannot write to {self._writer.location}"), self._transaction():
            self._connection.execute(epochs.update().values(epoch=epochs.c.epoch + step, commits=0))
            self.epoch = self._connection.execute(select(epochs.c.epoch)).scalar_one()
            self._stamp_file()
        if self._stamp is not None:
            with suppress(DBAPIError):  # a later checkpoint will do as well
                self._connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            self._connection.rollback()
            self._tie_log()

    def _stamp_file(self) -> None:
        """Put the epoch, or as much as fits, in a SQLite database's header. log_stamp.py says why."""
        file = self._writer.file
        if file is not None and clear_stamp_file(file.path, private_mode(file.path)):
            self._stamp = self.epoch % (1 << 31)
            self._connection.exec_driver_sql(f"PRAGMA user_version={self._stamp}")

    def _tie_log(self) -> None:
        if self._writer.file is not None and self._stamp is not None:
            with suppress(OSError):  # the commit stands all the same
                self._writer.file.tie_log(self._stamp)

    def commit(self, number: int, writes: Iterable[tuple[Executable | Bulk, list[Row]]]) -> None:
        """Run each statement with its rows, in one transaction that fails if another server has taken over."""
        connection = self._connection
        with self._sorting_failures(), self._transaction():
            if _NUMBER_COMMIT.write(connection, [{"commits": number, "mine": self.epoch}]) != 1:
                raise LockLost
            for statement, rows in writes:
                if isinstance(statement, Bulk):
                    statement.write(connection, rows)
                else:
                    connection.execute(statement, rows)
        self._tie_log()

    def last_commit(self) -> int:
        """Return the number of the last commit. This reconnects if need be, and takes the lock again."""
        connection = self._connection
        with self._sorting_failures(is_fatal=True):
            try:
                if connection.scalar(select(epochs.c.epoch)) != self.epoch:
                    raise LockLost
                # The lock is free only once the old connection has ended, and with it any commit that was under way.
                if not self._writer.lock.take():
                    raise Outage("its lock is not free yet")
                commits: int = connection.execute(select(epochs.c.commits)).scalar_one()
                self._tie_log()  # which another process may have started afresh
                return commits
            finally:
                connection.rollback()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._connection.begin():
                if self._gate is not None:
                    self._gate.begin_first()
                yield
        except DBAPIError:
            self._connection.rollback()  # which lets a broken connection be made again
            raise

    @contextmanager
    def _sorting_failures(self, is_fatal: bool = False) -> Iterator[None]:
        """Turn the driver's errors into ours. `is_fatal` says that a lasting one means that no write can succeed."""
        try:
            yield
        except DBAPIError as error:
            if _is_outage(error):
                raise Outage(cause(error)) from None
            if is_fatal or sqlite_code(error) in _SQLITE_DAMAGE:
                raise DatabaseLost(
                    f"the server has stopped, since {self._writer.location} cannot be used: {cause(error)}"
                ) from None
            raise


def _is_outage(error: DBAPIError) -> bool:
    if error.connection_invalidated:
        return True
    if (code := sqlite_code(error)) is not None:
        return code in _SQLITE_OUTAGES
    if state := getattr(error.orig, "sqlstate", None):
        return str(state).startswith(_POSTGRES_OUTAGES)
    return isinstance(error, OperationalError | InterfaceError)  # the database was not reached, and so gave no code
