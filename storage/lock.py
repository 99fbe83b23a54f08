"""One server runs a database's matches at a time. The system frees the lock when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .errors import DatabaseInUse, StorageError
from .location import beside


@contextmanager
def server_lock(database: Path) -> Iterator[None]:
    if not database.parent.is_dir():
        raise StorageError(f"cannot create {database}: there is no folder {database.parent}")
    lock = FileLock(beside(database, ".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise DatabaseInUse(f"another server is using {database}") from None
    except OSError as error:
        raise StorageError(f"cannot write in {database.parent}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
