"""Where a database is."""

import os
from pathlib import Path

from .errors import StorageError


def database_path(location: str) -> Path:
    """The SQLite file that a path or a `sqlite:///` URL names, with links followed so that it has one lock."""
    scheme, is_url, rest = location.partition("://")
    if is_url and (scheme.partition("+")[0] != "sqlite" or not rest.startswith("/")):
        raise StorageError(f"cannot use a {scheme}:// database: give the path of a SQLite file, or sqlite:///PATH")
    text = rest[1:] if is_url else location
    if text in ("", ":memory:"):
        raise StorageError("the database must be a file, such as plyhall.db")
    path = Path(os.path.realpath(os.path.expanduser(text)))
    if os.path.isdir(path):
        raise StorageError(f"{path} is a folder; name a database file, such as {path / 'plyhall.db'}")
    return path


def beside(database: Path, suffix: str) -> Path:
    return database.with_name(database.name + suffix)
