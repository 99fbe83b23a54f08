"""Copies a SQLite database, whole and consistent, while its server goes on writing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection

from ..database import open_snapshot
from ..errors import StorageError
from ..location import Location
from ..private_files import replacing
from .file import is_read_only


def back_up(database: Path, copy: Path) -> None:
    """Copy a database. An older schema stays as it is, so a backup from before an upgrade is a way back."""
    with open_snapshot(database) as connection:
        try:
            write_copy(connection, copy)
        except StorageError as error:
            raise StorageError(f"cannot copy {database} to {copy}: {error}") from None


@contextmanager
def writable(location: Location) -> Iterator[Location]:
    """Give the database, or a private copy if it is read-only, for a question that takes writing to answer."""
    if not isinstance(location, Path) or not is_read_only(location):
        yield location
        return
    with TemporaryDirectory(prefix="plyhall-") as folder:
        copy = Path(folder, location.name)
        back_up(location, copy)
        yield copy


def write_copy(connection: Connection, copy: Path) -> None:
    """Write a copy that only its owner can read. It appears only once it is complete and checked."""
    source = connection.connection.driver_connection
    assert isinstance(source, sqlite3.Connection)
    try:
        with replacing(copy) as draft, closing(sqlite3.connect(draft)) as target:
            source.backup(target)  # in one step, which reads one snapshot and holds up no writer
            target.execute("PRAGMA journal_mode=DELETE")  # so that the copy is one file
            if (verdict := target.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise StorageError(f"it is damaged: {verdict}")
    except OSError as error:
        raise StorageError(f"cannot write in {copy.parent}: {error.strerror}") from None
    except sqlite3.Error as error:
        raise StorageError(str(error)) from None
