"""Has the C library give a large answer's buffers back to the system."""

import ctypes
import platform

# From glibc's malloc.h.
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def keep_memory_small() -> None:
    """Once it has freed one large block, glibc would keep all blocks of up to that size, apart for each thread.

    Call it before any thread starts.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 512 << 10)
        libc.mallopt(_M_ARENA_MAX, 2)
