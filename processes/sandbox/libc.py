"""The few calls into the Linux kernel that Python does not wrap."""

import ctypes
import os
import signal
import struct
import sys

_libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None

_PIDFD_OPEN = 434
_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_MFD_CLOEXEC, _MFD_ALLOW_SEALING = 1, 2
_F_ADD_SEALS, _SEAL_SEALS_AND_SIZE = 1033, 7
_CAPABILITY_VERSION = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2


def call(function: str, *arguments: int | bytes | ctypes.Array[ctypes.c_char] | None) -> int:
    """Call a function of the C library that returns -1 and sets `errno` when it fails. Raises `OSError`."""
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def forbid_new_privileges() -> None:
    """From now on no program that this thread runs gains rights, as `sudo` would. Landlock and seccomp require it."""
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def die_with_parent() -> None:
    """Have the kernel kill this process when the thread that started it ends."""
    call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def drop_capabilities() -> None:
    """Give up root's powers. It keeps only that of reading other users' files, which Landlock still restricts."""
    header, held = (
        ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0)),
        ctypes.create_string_buffer(24),
    )
    call("capget", header, held)
    effective, permitted, inheritable = (each & _CAP_DAC_READ_SEARCH for each in struct.unpack_from("3I", held))
    call("capset", header, struct.pack("6I", effective, permitted, inheritable, 0, 0, 0))


def open_process(pid: int) -> int:
    """Do as `os.pidfd_open` does, which the builds of Python for conda and uv lack."""
    return call("syscall", _PIDFD_OPEN, pid, 0)


def sealed_memory(size: int) -> int:
    """Open a file in memory whose size can never change. The builds of Python for conda and uv lack these calls too."""
    descriptor = call("memfd_create", b"plyhall", _MFD_CLOEXEC | _MFD_ALLOW_SEALING)
    try:
        os.ftruncate(descriptor, size)
        call("fcntl", descriptor, _F_ADD_SEALS, _SEAL_SEALS_AND_SIZE)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def current_core() -> int:
    return call("sched_getcpu")
