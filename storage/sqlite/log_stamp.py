"""Ties a SQLite log to the database's file that it continues. SQLite would apply it to any file of that name.

Each server puts a stamp of its own in the file's header. Once that is on the disk, it records the stamp in a small file
beside the database, with the salt that SQLite draws for the log whenever it starts it afresh. A record speaks of
that one log alone, so one that is stale or lost refuses nothing. Both headers are as in sqlite.org/fileformat.html.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from ..location import beside
from ..private_files import write_private

RECORD = ".stamp"
STAMP_IN_HEADER = slice(60, 64)  # where `PRAGMA user_version` is kept
_SALT_AT, _SALT_BYTES = 16, 8
_RECORD_BYTES = _SALT_BYTES + 4


def salt_of(log: BinaryIO) -> bytes:
    log.seek(_SALT_AT)
    return log.read(_SALT_BYTES)


def recorded_stamp(database: Path, log: Path | None = None) -> bytes | None:
    """The last server's stamp, if it is known. Given a log, it is known only if the record is of that log."""
    try:
        record = beside(database, RECORD).read_bytes()
        if log is not None:
            with log.open("rb") as file:
                if salt_of(file) != record[:_SALT_BYTES]:
                    return None
    except OSError:
        return None
    return record[_SALT_BYTES:] if len(record) == _RECORD_BYTES else None


def record_stamp(database: Path, salt: bytes, stamp: bytes) -> None:
    """It is not synced, and may fail, since play must not wait for it."""
    with suppress(OSError), beside(database, RECORD).open("r+b") as file:
        file.write(salt + stamp)


def clear_record(database: Path, mode: int) -> bool:
    """Whether the record is surely gone, even after a power cut. Only then may the file be given another stamp."""
    try:
        write_private(beside(database, RECORD), "")
        beside(database, RECORD).chmod(mode)
    except OSError:
        return False
    return True
