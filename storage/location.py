"""Where a database is: a SQLite file, or a database on a PostgreSQL server."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from .errors import StorageError
from .private import config_folder

_HOW_TO_WRITE = (
    "write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? # in the password "
    "as %40 %2F %3F %23; or leave the password out, and set PGPASSWORD"
)


@dataclass(frozen=True, repr=False)
class Postgres:
    """It prints without its user's password or any option, so it is safe in a message."""

    name: str
    url: str = field(compare=False)

    def __repr__(self) -> str:
        return self.name


Location = Path | Postgres


def read_location(text: str) -> Location:
    """From a path or a URL. Links are followed, so that a file has one lock."""
    scheme, is_url, rest = text.strip().partition("://")
    kind = scheme.partition("+")[0].lower()
    if is_url and kind in ("postgresql", "postgres"):
        return _postgres(f"postgresql://{rest}")
    if re.match(r"postgres(ql)?(\+\w+)?:", scheme, re.IGNORECASE):  # a mistyped URL is no file's name to repeat
        raise StorageError(_HOW_TO_WRITE)
    if is_url and (kind != "sqlite" or not rest.startswith("/")):
        raise StorageError(
            f"cannot use a {scheme}:// database: give a SQLite file's path, or postgresql://USER@HOST/DATABASE"
        )
    text = rest[1:] if is_url else text
    if text in ("", ":memory:"):
        raise StorageError("the database must be a file, such as plyhall.db")
    path = Path(os.path.realpath(os.path.expanduser(text)))
    if os.path.isdir(path):
        raise StorageError(f"{path} is a folder; name a database file, such as {path / 'plyhall.db'}")
    return path


def _postgres(url: str) -> Postgres:
    try:
        parts = urlsplit(url)
        options = dict(parse_qsl(parts.query))
        host, port = parts.hostname or options.get("host", ""), parts.port or options.get("port", 5432)
        # A stray sign in a password would make part of it a host or a database, and messages show those.
        if parts.netloc.count("@") > 1 or parts.fragment or not re.fullmatch("/[^/@]+", parts.path):
            raise ValueError
    except ValueError:
        raise StorageError(_HOW_TO_WRITE) from None
    return Postgres(f"postgresql://{f'[{host}]' if ':' in host else host}:{port}{parts.path}", url)


def beside(database: Location, suffix: str) -> Path:
    """A file that belongs to the database. Those of PostgreSQL are in the user's configuration folder."""
    if isinstance(database, Path):
        return database.with_name(database.name + suffix)
    return config_folder() / "databases" / (hashlib.sha256(database.name.encode()).hexdigest()[:24] + suffix)


def full_text(database: Location) -> str:
    """What `read_location` reads back. It may hold a password, so never put it on a command line."""
    return str(database) if isinstance(database, Path) else database.url
