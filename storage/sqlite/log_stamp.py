"""Ties a SQLite log to the database's file that it continues. SQLite would apply it to any file of that name.

Each server puts a stamp of its own in the file's header. Once that is on the disk, it saves the stamp in a small file
beside the database, with the salt that SQLite draws for the log whenever it starts it afresh. A stamp file speaks of
that one log alone, so one that is stale or lost refuses nothing. Both headers are as in sqlite.org/fileformat.html.
"""

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ..location import beside
from ..private_files import write_private

STAMP_FILE = ".stamp"
STAMP_IN_HEADER = slice(60, 64)  # where `PRAGMA user_version` is kept
_SALT_AT, _SALT_BYTES = 16, 8
_STAMP_FILE_BYTES = _SALT_BYTES + 4


def salt_of(log: BinaryIO) -> bytes:
    log.seek(_SALT_AT)
    return log.read(_SALT_BYTES)


def saved_stamp(database: Path, log: Path | None = None) -> bytes | None:
    """Return the last server's stamp, if it is known. Given a log, it is known only if it was saved for that log."""
    try:
        saved = beside(database, STAMP_FILE).read_bytes()
        if log is not None:
            with log.open("rb") as file:
                if salt_of(file) != saved[:_SALT_BYTES]:
                    return None
    except OSError:
        return None
    return saved[_SALT_BYTES:] if len(saved) == _STAMP_FILE_BYTES else None


def save_stamp(database: Path, salt: bytes, stamp: bytes) -> None:
    """Write the stamp file. That is not synced, and may fail, since play must not wait for it."""
    with suppress(OSError), beside(database, STAMP_FILE).open("r+b") as file:
        file.write(salt + stamp)


def clear_stamp_file(database: Path, mode: int) -> bool:
    """Empty the stamp file durably, and return whether that worked. Only then may the database get another stamp."""
    try:
        write_private(beside(database, STAMP_FILE), "")
        beside(database, STAMP_FILE).chmod(mode)
    except OSError:
        return False
    return True
