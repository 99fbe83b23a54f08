"""The private folder in which a confined process may write."""

import os
import secrets
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

if sys.platform == "linux":
    import fcntl

_PREFIX = "plyhall-sandbox-"
_NEW_S = 60  # a folder that is younger may not have been locked yet


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Its owner keeps it locked, so that one whose owner was killed can be told apart, and deleted by the next."""
    _delete_abandoned(Path(tempfile.gettempdir()))
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    with _locked(folder):
        try:
            yield folder
        finally:
            with suppress(OSError):
                _delete(folder)


def _delete(folder: Path) -> None:
    """`shutil.rmtree` recurses, and a bot may have nested its folders a thousand deep. So each is first moved up."""
    while entries := list(folder.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for inner in list(entry.iterdir()):
                if inner.is_dir() and not inner.is_symlink():
                    inner.chmod(0o700)  # moving a folder writes to it
                inner.rename(folder / secrets.token_hex(8))
            entry.rmdir()
    folder.rmdir()


@cache  # once in a process is enough
def _delete_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            facts = folder.lstat()
            if facts.st_uid == os.geteuid() and time.time() - facts.st_mtime > _NEW_S:
                with _locked(folder):
                    _delete(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Raises `OSError` if it is locked already."""
    opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(opened)
