"""Saves a SQLite database whose files were moved, deleted or replaced while it was open.

An open connection still reaches the old files, whatever has become of their names, but only until it closes.
"""

import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from .backup import write_copy
from .errors import StorageError
from .private import config_folder
from .sqlite_file import SqliteFile


def rescue(connection: Connection, file: SqliteFile) -> str:
    """Make a copy, and return a sentence that says where it is."""
    saved = "All that was stored" if file.keeps_log() else "What the overwriting left"
    try:
        copy = _copy_somewhere(connection, file.path)
        return f"{saved} is in {copy}; put that in its place, or serve it with --db"
    except (StorageError, OSError) as error:
        return f"No copy of it could be made: {error}"
    finally:
        empty_log(connection)


def _copy_somewhere(connection: Connection, path: Path) -> Path:
    name = f"{path.stem}-rescued-{time.strftime('%Y%m%d-%H%M%S')}.db"
    with suppress(StorageError):  # its folder may have gone with it
        write_copy(connection, path.with_name(name))
        return path.with_name(name)
    folder = config_folder() / "rescued"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    write_copy(connection, folder / name)
    return folder / name


def empty_log(connection: Connection) -> None:
    """Copy the log into the database's file, wherever that is by now. A log that cannot be copied is kept."""
    with suppress(DBAPIError):
        connection.rollback()
        connection.exec_driver_sql("PRAGMA busy_timeout=5000")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.rollback()
