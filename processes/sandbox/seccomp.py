"""Filters a process's system calls with seccomp (see `man 2 seccomp` and `man 2 seccomp_unotify`).

The system's libseccomp compiles the filter. Debian and Ubuntu always have it, since apt depends on it.
"""

import ctypes
import errno
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from tempfile import TemporaryFile

from . import libc

if sys.platform == "linux":
    import fcntl

# What the filter does with a call. `ASK` holds it until the owner of the `Listener` has answered.
ALLOW, ASK, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000

ALLOW_ALL = struct.pack("HBBI", 0x06, 0, 0, ALLOW)  # a filter of one instruction, which returns

_MASKED_EQUAL = 7
_INSTRUCTION_BYTES = 8
_SET_MODE_FILTER = 1
_SPEC_ALLOW, _NEW_LISTENER, _WAIT_KILLABLE_RECV = 1 << 2, 1 << 3, 1 << 5
_RECEIVE, _SEND = 0xC0502100, 0xC0182101  # the ioctls of a listener
_NOTIFICATION, _RESPONSE = struct.Struct("=QIIiIQ6Q"), struct.Struct("=QqiI")
_CONTINUE = 1


def fail_with(code: int) -> int:
    return _FAIL | code


@dataclass(frozen=True)
class Argument:
    """A condition on a call: that the bits `mask` of the argument at `index` are `value`."""

    index: int
    value: int
    mask: int = 0xFFFFFFFF

    def packed(self) -> bytes:
        return struct.pack("IIQQ", self.index, _MASKED_EQUAL, self.mask, self.value)


Rule = tuple[int, str, tuple[Argument, ...]]  # what to do, the call's name, and the conditions that must all hold


@cache
def _library() -> ctypes.CDLL:
    """Raises `OSError` if the system lacks it."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def number_of(name: str) -> int:
    """Return a call's number on this processor, which is negative if it has no such call."""
    number: int = _library().seccomp_syscall_resolve_name(name.encode())
    return number


def compile_filter(rules: Iterable[Rule]) -> bytes:
    """A call that no rule covers fails as if the kernel were too old to have it, which libraries know how to handle."""
    library = _library()
    context = ctypes.c_void_p(library.seccomp_init(ctypes.c_uint32(fail_with(errno.ENOSYS))))
    try:
        for action, name, conditions in rules:
            if (number := number_of(name)) >= 0:
                tests = b"".join(each.packed() for each in conditions)
                _check(library.seccomp_rule_add_array(context, ctypes.c_uint32(action), number, len(conditions), tests))
        with TemporaryFile() as file:
            _check(library.seccomp_export_bpf(context, file.fileno()))
            file.seek(0)
            return file.read()
    finally:
        library.seccomp_release(context)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, "libseccomp cannot make the filter")


def enforce(program: bytes) -> int:
    """Filter the calls of this thread, and of whatever it starts, for good. Returns a descriptor for a `Listener`."""
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // _INSTRUCTION_BYTES, ctypes.addressof(code))
    flags = _SPEC_ALLOW | _NEW_LISTENER | _WAIT_KILLABLE_RECV  # without the first, some systems would slow it down
    return libc.call("syscall", number_of("seccomp"), _SET_MODE_FILTER, flags, header)


@dataclass(frozen=True)
class Call:
    """A call that waits for an answer."""

    id: int
    thread: int
    number: int
    arguments: list[int]


@dataclass(frozen=True)
class Listener:
    descriptor: int

    def receive(self) -> Call | None:
        """Take the call that is waiting. There is none if its thread has been interrupted since."""
        notification = bytearray(_NOTIFICATION.size)
        try:
            fcntl.ioctl(self.descriptor, _RECEIVE, notification)
        except (FileNotFoundError, InterruptedError):
            return None
        call_id, thread, _, number, _, _, *arguments = _NOTIFICATION.unpack(notification)
        return Call(call_id, thread, number, arguments)

    def answer(self, call: Call, error: int) -> None:
        """Make the call fail with `error`, or let it go ahead if that is 0."""
        with suppress(FileNotFoundError):  # its process has been killed
            fcntl.ioctl(self.descriptor, _SEND, _RESPONSE.pack(call.id, 0, -error, 0 if error else _CONTINUE))
