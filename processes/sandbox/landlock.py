"""Restricts which files a process can open, with Landlock (see `man 7 landlock`).

Landlock also stops a process from tracing or inspecting any other outside its sandbox. Only the rights of its version 2
are used, so the sandbox is the same on Debian 12 as on later kernels. syscalls.py covers what those add.
"""

import os
import stat
import struct
from contextlib import suppress
from pathlib import Path

from . import libc

NEEDED_VERSION = 2  # Linux 5.19

EXECUTE, WRITE_FILE, READ_FILE, LIST = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_REMOVE_FOLDER, _REMOVE_FILE, _MAKE_FOLDER, _MAKE_FILE, _MOVE = 1 << 4, 1 << 5, 1 << 7, 1 << 8, 1 << 13
_EVERY_RIGHT = (1 << 14) - 1
_FOR_FILES = EXECUTE | WRITE_FILE | READ_FILE

READ = EXECUTE | READ_FILE | LIST
WRITE = READ_FILE | LIST | WRITE_FILE | _REMOVE_FOLDER | _REMOVE_FILE | _MAKE_FOLDER | _MAKE_FILE | _MOVE

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every processor
_ASK_FOR_VERSION = _PATH_BENEATH = 1


def version() -> int:
    """Return the kernel's version of Landlock, or 0 if it has none."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, _ASK_FOR_VERSION)
    except OSError:
        return 0


class Ruleset:
    """It denies all that it has not been told to allow."""

    def __init__(self) -> None:
        self._descriptor = libc.call("syscall", _CREATE_RULESET, struct.pack("=Q", _EVERY_RIGHT), 8, 0)

    def allow(self, path: Path, rights: int) -> None:
        """Give rights to a file, or to a folder and all below it. A path that cannot be opened is passed over."""
        with suppress(OSError):
            opened = os.open(path, os.O_PATH)
            try:
                rights &= _EVERY_RIGHT if stat.S_ISDIR(os.fstat(opened).st_mode) else _FOR_FILES
                libc.call("syscall", _ADD_RULE, self._descriptor, _PATH_BENEATH, struct.pack("=Qi", rights, opened), 0)
            finally:
                os.close(opened)

    def enforce(self) -> None:
        """Restrict this thread, and whatever it starts, for good."""
        libc.call("syscall", _RESTRICT_SELF, self._descriptor, 0)

    def close(self) -> None:
        os.close(self._descriptor)
