"""Saves a SQLite database whose files were moved, deleted or replaced while it was open.

An open connection still reaches the old files, whatever has become of their names, but only until it closes.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ..errors import StorageError
from ..location import beside
from ..private_files import config_folder
from .backup import write_copy
from .file import LOG, SqliteFile


def rescue(connection: Connection, file: SqliteFile) -> str:
    """Make a copy, and return a sentence that says where it is."""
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
