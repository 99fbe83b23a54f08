"""Memory that a process shares with its forks."""

import ctypes
import mmap
import os
import sys
from contextlib import suppress

from .sandbox import libc
from .sandbox.confinement import SHARED_MEMORY_VARIABLE

SPARE_MIB = 2  # a large page, which a sandbox must be given beyond what it will ask for

_LARGE_PAGE = SPARE_MIB << 20
_MADV_COLLAPSE = 25


def shared_memory(size: int) -> memoryview:
    """Raises `OSError` or `MemoryError`. A sandbox can make none, so there every call maps what it was started with."""
    if given := os.environ.get(SHARED_MEMORY_VARIABLE):
        return _in_large_pages(int(given), size)
    if sys.platform != "linux":
        return memoryview(mmap.mmap(-1, size))
    mmap.mmap(-1, size).close()  # fails if there is no such memory, where a file would fail only when it is used
    descriptor = libc.sealed_memory(size + _LARGE_PAGE)
    try:
        return _in_large_pages(descriptor, size)
    finally:
        os.close(descriptor)


def _in_large_pages(descriptor: int, size: int) -> memoryview:
    """They shorten each wait for memory. Linux 6.1 gives them on request, if address and offset line up in one.

    A mapping is mostly put where one of its size has just been, so a first one tells which offset to ask for.
    """
    with mmap.mmap(descriptor, size) as trial:
        offset = ctypes.addressof(ctypes.c_char.from_buffer(trial)) % _LARGE_PAGE
    memory = mmap.mmap(descriptor, size, offset=offset)
    view = memoryview(memory)
    view[::_LARGE_PAGE].tobytes()  # each must have a small page already
    with suppress(OSError):
        memory.madvise(_MADV_COLLAPSE)
    return view
