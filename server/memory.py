"""Settings of the C libraries under a server, whose defaults suit a program that runs alone and not for long."""

import ctypes
import os
import platform

# From glibc's malloc.h.
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def keep_memory_small() -> None:
    """Call it before any thread starts, and before numpy is imported."""
    # Each of its threads has buffers of its own, and together they would take every core for a leaderboard.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if platform.libc_ver()[0] == "glibc":
        # Once it has freed one large block, glibc keeps all blocks of up to that size, apart for each thread.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 512 << 10)
        libc.mallopt(_M_ARENA_MAX, 2)
