"""Files that hold secrets."""

import os
from pathlib import Path
from tempfile import mkstemp

import platformdirs


def config_folder() -> Path:
    return Path(os.environ.get("PLYHALL_CONFIG") or platformdirs.user_config_dir("plyhall"))


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, with one that only its owner can read."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    descriptor, temporary = mkstemp(dir=path.parent, prefix=path.name + ".")
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(descriptor)
    Path(temporary).replace(path)
