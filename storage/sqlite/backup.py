"""Copies a SQLite database, whole and consistent: while its server writes, or to rescue it once it has moved."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ...processes.secrets import config_folder
from ..database import open_snapshot
from ..errors import StorageError
from ..location import Location, beside
from ..private_files import replacing
from .file import LOG, SqliteFile, is_read_only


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


def rescue(connection: Connection, file: SqliteFile) -> str:
    """Copy a database whose files were moved, deleted or replaced, and return a sentence that says where the copy is.

    An open connection still reaches the old files, whatever has become of their names, but only until it closes.
    """
    saved, advice = "All that was stored", "put that in its place, or serve it with --db"
    again = ""
    if file.is_overwritten():
        saved, advice = "What the overwriting left", "it may be a mixture of both"
        again = ". To restore the file that was copied over it, copy that again now"
    try:
        copy = _copy_somewhere(connection, file.path)
        return f"{saved} is in {copy}; {advice}{again}"
    except (StorageError, OSError) as error:
        return f"No copy of it could be made: {error}{again}"
    finally:
        leave_log(connection, file)


def _copy_somewhere(connection: Connection, path: Path) -> Path:
    name = f"{path.stem}-rescued-{_now()}.db"
    with suppress(StorageError):  # its folder may have gone with it
        write_copy(connection, path.with_name(name))
        return path.with_name(name)
    folder = config_folder() / "rescued"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    write_copy(connection, folder / name)
    return folder / name


def _now() -> str:
    return time.strftime("%Y%m%d-%H%M%S")


def leave_log(connection: Connection, file: SqliteFile) -> None:
    """Copy the log into the database's file, wherever that is by now. A log that cannot be copied is kept.

    It would ruin a file that was overwritten, so then it is set aside.
    """
    if file.is_overwritten():
        with suppress(OSError):
            file.withdraw_log(beside(file.path, f"{LOG}-{_now()}-{os.getpid()}"))
        return
    with suppress(DBAPIError):
        connection.rollback()
        connection.exec_driver_sql("PRAGMA busy_timeout=5000")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.rollback()
