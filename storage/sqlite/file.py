"""A SQLite database as files on a disk: who may read them, and whether they are still where they were.

The latest commits are in the write-ahead log, which SQLite finds by the database's name alone. A database that is
parted from its log loses them, and one that is given another's log is ruined.
"""

import logging
import os
import shutil
import sqlite3
import stat
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import StorageError
from ..location import beside
from .log_stamp import STAMP_FILE, STAMP_IN_HEADER, salt_of, save_stamp, saved_stamp

log = logging.getLogger(__name__)

LOG, LOG_INDEX = "-wal", "-shm"
_COMPANIONS = (LOG, LOG_INDEX, STAMP_FILE, ".lock", ".gate", ".import", ".statistics")

# This byte of the header is 2 in a database that keeps a log, and 1 in one that does not, such as a backup.
_FORMAT_IN_HEADER, _LOGGED = slice(18, 19), b"\x02"
_HEADER_BYTES = 100

# Closing any descriptor of a file drops every lock that the process has on it, SQLite's too. So a file has one
# descriptor here, which is closed after the last of its connections.
_descriptors: dict[tuple[int, int], int] = {}
_users: Counter[int] = Counter()
_descriptors_lock = threading.Lock()


class SqliteFile:
    """An open database file, which can tell whether it and its log are still in place."""

    def __init__(self, path: Path, descriptor: int) -> None:
        self.path = path
        self._descriptor = descriptor
        self._opened = os.fstat(descriptor)
        self._log_files: dict[Path, os.stat_result] = {}
        self._log: BinaryIO | None = None
        self._stamp: bytes | None = None  # the server's, once it is in the file
        self._saved_salt: bytes | None = None
        self._writable = is_writable(path)
        # SQLite reads a database that keeps a log by making one, unless it is told that the file cannot change.
        self._immutable = not self._writable and not os.path.exists(beside(path, LOG))

    def connect(self) -> sqlite3.Connection:
        """Connect to this very file. It never makes a new one, or opens another that has taken its name."""
        if change := self.change():
            raise sqlite3.OperationalError(change)
        access = "mode=rw" if self._writable else f"mode=ro&immutable={self._immutable:d}"
        uri = f"{self.path.absolute().as_uri()}?{access}"
        return sqlite3.connect(uri, uri=True, check_same_thread=False, cached_statements=500)

    @contextmanager
    def watching_log(self) -> Iterator[None]:
        """Have `change` look at the log too. A connection must hold it open."""
        self._log_files = {each: each.stat() for each in (beside(self.path, LOG), beside(self.path, LOG_INDEX))}
        with beside(self.path, LOG).open("r+b", buffering=0) as self._log:  # SQLite keeps no lock on this one
            yield

    def tie_log(self, stamp: int) -> None:
        """Save the server's stamp with the log's salt. Call it after each commit, which may start the log afresh."""
        assert self._log is not None
        salt = salt_of(self._log)
        # A reader may hold up the checkpoint that brings the stamp to the file.
        if not salt or salt == self._saved_salt or not self._is_stamped(stamp.to_bytes(4)):
            return
        if self._stamp is None:
            os.fsync(self._descriptor)
            self._stamp = stamp.to_bytes(4)
        save_stamp(self.path, salt, self._stamp)
        self._saved_salt = salt

    def withdraw_log(self, to: Path) -> None:
        """Move the log's contents away. Were it only renamed, the last connection to close would still apply it."""
        assert self._log is not None
        self._log.seek(0)
        with open(to, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as kept:
            shutil.copyfileobj(self._log, kept)
        self._log.truncate(0)
        for path, opened in self._log_files.items():
            if _is_at(path, opened):
                path.unlink()

    def change(self) -> str | None:
        """Say what someone has done to the files since they were opened, if anything."""
        if not _is_at(self.path, self._opened):
            return f"its file was {'replaced' if os.path.exists(self.path) else 'moved or deleted'}"
        if self._log_files and self.is_overwritten():
            return "its file was overwritten"
        if not all(_is_at(path, opened) for path, opened in self._log_files.items()):
            return "its log was moved or deleted"
        return None

    def is_overwritten(self) -> bool:
        """Whether another file was copied over this one. Only a writer can tell, whose database has kept a log."""
        if self._is_stamped(self._stamp):
            return False
        # A server that takes the database over changes the stamp too, but it clears the stamp file first.
        return not self._is_stamped(None) or saved_stamp(self.path) == self._stamp

    def owns_log(self) -> bool:
        """Whether the log that lies beside this file is its own. It is believed unless there is proof against it."""
        log = beside(self.path, LOG)
        stamp = saved_stamp(self.path, log)
        # A server may be starting just now, and it clears the stamp file before it changes the stamp.
        return self._is_stamped(stamp) or saved_stamp(self.path, log) != stamp

    def _is_stamped(self, stamp: bytes | None) -> bool:
        """Whether the file keeps a log, and bears the stamp if one is known."""
        with _descriptors_lock:
            os.lseek(self._descriptor, 0, os.SEEK_SET)
            header = os.read(self._descriptor, _HEADER_BYTES)
        return header[_FORMAT_IN_HEADER] == _LOGGED and stamp in (None, header[STAMP_IN_HEADER])

    def was_read_whole(self) -> bool:
        """Whether the reads were consistent. A file taken to be immutable has no lock, so it may have been written."""
        return not self._immutable or os.fstat(self._descriptor).st_mtime_ns == self._opened.st_mtime_ns


@contextmanager
def open_file(path: Path) -> Iterator[SqliteFile]:
    """Open a database's file, or make an empty private one. Close its connections before leaving the block."""
    has_log = _log_bytes(path) > 0  # looked at first, since another process may be making both
    if has_log and not os.path.exists(path):
        raise _orphan(path)
    with _descriptor(path) as descriptor:
        file = SqliteFile(path, descriptor)
        if has_log and not file.owns_log():
            raise _orphan(path)
        yield file
        if not file.was_read_whole():
            raise StorageError(f"{path} changed while it was being read; run this again")


def _orphan(path: Path) -> StorageError:
    """Explain a log that has lost its database. SQLite would delete it, or copy it into the wrong one."""
    return StorageError(
        f"{beside(path, LOG)} holds the latest moves of a database that was moved, deleted or replaced. "
        f"Move it beside that database, under that database's name with {LOG} added, or put the database back. "
        "If the database is gone for good, delete the log"
    )


@contextmanager
def _descriptor(path: Path) -> Iterator[int]:
    with _descriptors_lock:
        try:
            descriptor = _descriptors.get(_file_id(path.stat())) if path.exists() else None
            if descriptor is None:
                access = os.O_RDWR | os.O_CREAT if is_writable(path) else os.O_RDONLY
                descriptor = os.open(path, access, 0o600)
        except OSError as error:
            raise StorageError(f"cannot open {path}: {error.strerror}") from None
        file_id = _file_id(os.fstat(descriptor))
        _descriptors[file_id] = descriptor
        _users[descriptor] += 1
    try:
        yield descriptor
    finally:
        with _descriptors_lock:
            _users[descriptor] -= 1
            if not _users[descriptor]:
                os.close(_descriptors.pop(file_id))


def _file_id(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _is_at(path: Path, opened: os.stat_result) -> bool:
    try:
        return os.path.samestat(path.stat(), opened)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:  # it cannot be looked at just now, which is no sign that it has gone
        return True


def _log_bytes(path: Path) -> int:
    try:
        return beside(path, LOG).stat().st_size
    except OSError:
        return 0


def is_writable(path: Path) -> bool:
    """Whether the database can be written. That takes a log, and making one takes a folder that can be written."""
    if os.path.exists(path) and not os.access(path, os.W_OK):
        return False
    return os.access(path.parent, os.W_OK) or os.path.exists(beside(path, LOG_INDEX))


def is_read_only(path: Path) -> bool:
    return os.path.isfile(path) and not is_writable(path)


def require_writable(path: Path) -> None:
    if not os.path.isdir(path.parent):
        raise StorageError(f"cannot create {path}: there is no folder {path.parent}")
    if not is_writable(path):
        raise StorageError(f"cannot write to {path}: it or its folder is read-only")


def private_mode(path: Path) -> int:
    """Choose the mode of the database and the files beside it. Its owner may share it with a group, but not all."""
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
    except OSError:
        return 0o600
    return mode & 0o600 if mode & stat.S_IRWXO else mode


def make_private(path: Path) -> None:
    """Keep others out, since the database holds the roster and closed matches. SQLite gives a new log its mode."""
    allowed = private_mode(path)
    for each in (path, *(beside(path, suffix) for suffix in _COMPANIONS)):
        with suppress(OSError):  # it is not there, or is another user's
            if (mode := stat.S_IMODE(each.stat().st_mode)) & ~allowed and os.name == "posix":
                each.chmod(mode & allowed)
                if each == path:
                    log.warning("%s was open to every user of this machine, and is now its owner's alone", path)
