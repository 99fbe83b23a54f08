"""Writes beside a running server: imports and statistics, in transactions too short to hold up a move."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection

from ..database import connect, explained, prepare_to_write, require_current
from ..errors import StorageError
from ..location import Location
from ..lock import Lock
from ..sqlite.backup import leave_log
from ..sqlite.file import SqliteFile, require_writable
from .gate import WriteGate

T = TypeVar("T")

_AIM_S = 0.008  # for one transaction, so that even a slow one stays under 20 ms
_FIRST_SIZE = 50.0  # of a slice, until one has been timed
_LEAST_GROWTH, _MOST_GROWTH = 0.5, 1.25  # from one slice to the next
_CHECKPOINT_EVERY_S = 0.1  # of writing
_LOCK_POLL_S = 0.02


class SideWriter:
    def __init__(self, location: Location, connection: Connection, file: SqliteFile | None) -> None:
        self.connection = connection
        self.on_step: Callable[[], None] = lambda: None  # is called often for as long as the work is not stuck
        self._file = file
        self._location = location
        self._gate = WriteGate(location, connection) if isinstance(location, Path) else None
        self._took_s = 0.0  # by the last transaction
        self._since_checkpoint_s = 0.0
        self._slice_sizes: dict[str, float] = {}  # by job

    @contextmanager
    def alone(self, job: str, on_wait: Callable[[], None] | None = None) -> Iterator[None]:
        """Wait until no other process is at `job`."""
        lock = Lock(self._location, self.connection, f".{job}")
        while not lock.take():
            self.on_step()
            if on_wait is not None:
                on_wait()
                on_wait = None
            time.sleep(_LOCK_POLL_S)
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        self.on_step()
        self._require_in_place()
        self.connection.rollback()  # of any read
        with self.connection.begin():
            if self._gate is not None:
                self._gate.begin_after_others()
            began_s = time.perf_counter()
            yield self.connection
        self._took_s = time.perf_counter() - began_s
        self._since_checkpoint_s += self._took_s
        self._require_in_place()
        if self._since_checkpoint_s > _CHECKPOINT_EVERY_S:
            self.checkpoint()

    def _require_in_place(self) -> None:
        if self._file is not None and (change := self._file.change()):
            leave_log(self.connection, self._file)
            raise StorageError(f"cannot go on writing to the database: {change}")

    def slices(
        self,
        job: str,
        items: Sequence[T],
        weight: Callable[[T], int] = lambda _: 1,
        group: Callable[[T], object] | None = None,
    ) -> Iterator[Sequence[T]]:
        """Yield `items` in slices, each inside a transaction of its own, and sized by how long the last ones took.

        Neighbours of one `group` are never parted.
        """
        start = 0
        while start < len(items):
            size = self._slice_sizes.get(job, _FIRST_SIZE)
            end, load = start, 0
            while end < len(items) and load <= size:
                load += weight(items[end])
                end += 1
            while group is not None and end < len(items) and group(items[end]) == group(items[end - 1]):
                end += 1
            with self.transaction():
                yield items[start:end]
            ideal = load * _AIM_S / self._took_s
            self._slice_sizes[job] = max(size * _LEAST_GROWTH, min(size * _MOST_GROWTH, ideal))
            start = end

    def checkpoint(self) -> None:
        """Copy SQLite's log into its file and sync both. It holds no lock that a move needs."""
        self._since_checkpoint_s = 0
        if self._gate is not None:
            self.connection.rollback()
            self.connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            self.connection.rollback()


@contextmanager
def open_side_writer(location: Location, create: bool = False) -> Iterator[SideWriter]:
    """Open a database beside any server. Whatever goes wrong in it, now or while it is open, is a `StorageError`."""
    require_current(location, create)
    if isinstance(location, Path):
        require_writable(location)
    # A power cut may undo the last transactions, each of them whole. That is safe, since all this can be done again.
    pragmas = ["synchronous=NORMAL", "foreign_keys=ON", "wal_autocheckpoint=0", "cache_size=-16000"]
    with (
        connect(location, pragmas, []) as engine,
        explained(f"cannot write to {location}"),
        engine.connect() as connection,
        prepare_to_write(location, connection) as file,
    ):
        writer = SideWriter(location, connection, file)
        yield writer
        writer.checkpoint()
