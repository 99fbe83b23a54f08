"""What a confined process may read, and how much it may use."""

import errno
from dataclasses import dataclass
from pathlib import Path

DEFAULT_MEMORY_MIB = 1024
DEFAULT_THREADS = 64
DEFAULT_PROCESSES = 16
MOST_OPEN_FILES = 256
SCRATCH_MIB = 64
SCRATCH_FILES = 1000
OUTPUT_MIB = 256  # from one `resume` to the next
SHARED_MEMORY_VARIABLE = "PLYHALL_SHARED_MEMORY"  # has the descriptor of its shared memory, if it is given any


@dataclass(frozen=True)
class Confinement:
    """Besides `readable`, it can read the system's programs, Python and plyhall. It can never read a secret."""

    readable: tuple[Path, ...] = ()  # files, and folders with all that is in them
    hidden: tuple[Path, ...] = ()  # exceptions within any of those folders, but not to one that lies within them
    listable: tuple[Path, ...] = ()  # folders in which it may see the names, as an import must
    memory_mib: int = DEFAULT_MEMORY_MIB
    threads: int = DEFAULT_THREADS
    processes: int = DEFAULT_PROCESSES
    shared_mib: int = 0  # of memory that its processes can share
    cores: int | None = None  # None for any


def limit_behind(error: BaseException, memory_mib: int) -> str | None:
    """Name the limit that explains an error of a confined process, if one does."""
    if isinstance(error, MemoryError):
        return f"it may use at most {memory_mib} MiB of memory"
    if not isinstance(error, OSError):
        return None
    return {
        errno.ENOMEM: f"it may use at most {memory_mib} MiB of memory",
        errno.EMFILE: f"it may have at most {MOST_OPEN_FILES} open files",
        errno.EFBIG: f"it may write at most {SCRATCH_MIB} MiB",
        errno.EACCES: "it may read only its own files, and write only in its scratch folder",
        errno.ENOSYS: "it may not ask that of the system",
        errno.ENETDOWN: "it has no network",
        errno.EPERM: "it may change nothing outside its own processes and its scratch folder",
    }.get(error.errno or 0)
