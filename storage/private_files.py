"""Files that hold secrets, and must outlast a power cut."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp

import platformdirs


def config_folder() -> Path:
    return Path(os.environ.get("PLYHALL_CONFIG") or platformdirs.user_config_dir("plyhall"))


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, with one that only its owner can read."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    descriptor, temporary = mkstemp(dir=path.parent, prefix=path.name + ".")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(descriptor)
        replace_durably(Path(temporary), path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def replace_durably(synced: Path, path: Path) -> None:
    """Rename a file. Its name is kept in its folder, so that has to be synced too."""
    synced.replace(path)
    with suppress(OSError):  # Windows and some file systems cannot sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
