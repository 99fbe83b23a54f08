"""Memory that a process shares with its forks."""

import mmap
import os

# Names a file in memory that a sandbox was started with, since it may make no shared memory of its own.
VARIABLE = "PLYHALL_SHARED_MEMORY"


def shared_memory(size: int) -> memoryview:
    """Raises `OSError` or `MemoryError`. In a sandbox, every call gives the same memory."""
    return memoryview(mmap.mmap(int(os.environ.get(VARIABLE, -1)), size))
