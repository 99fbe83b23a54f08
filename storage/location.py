"""Where a database is: a SQLite file, or a database on a PostgreSQL server."""

import os
import re
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from urllib.parse import quote

from .errors import StorageError

_USUAL_PORT = 5432
_HOW_TO_WRITE = (
    "write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with only options that psql takes, and any @ / % in "
    "the password as %40 %2F %25; or leave the password out, and set PGPASSWORD"
)


@dataclass(frozen=True, repr=False)
class Postgres:
    """A PostgreSQL database. It prints without its user's password or any option, so it is safe in a message.

    The name says how it is reached, and `database.postgres_identity` which database it is.
    """

    name: str
    url: str = field(compare=False)

    def __repr__(self) -> str:
        return self.name


Location = Path | Postgres


def read_location(text: str) -> Location:
    """Read a path or a URL. Links are followed, so that a file has one lock."""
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
    url = re.sub(r"%(?![0-9A-Fa-f]{2})| ", lambda sign: quote(sign[0]), url)  # libpq takes these only when escaped
    options = url_options(url)
    service = options.get("service") or os.environ.get("PGSERVICE")
    # libpq takes what the URL leaves out from the service's file, and only then from these variables.
    host, port, database = (
        options.get(option, "" if service else os.environ.get(variable, ""))
        for option, variable in (("host", "PGHOST"), ("port", "PGPORT"), ("dbname", "PGDATABASE"))
    )
    # A stray sign in a password would make part of it a host or a database, and messages show those.
    if "@" in host[1:] + database or not re.fullmatch("[0-9,]*", port) or not (database or service):
        raise StorageError(_HOW_TO_WRITE)
    hosts, ports = (host or options.get("hostaddr", "")).split(","), port.split(",")
    addresses = []
    for each, number in zip(hosts, cycle(ports)):
        address = f"[{each}]" if ":" in each else quote(each, safe="")
        addresses.append(address if service and not number else f"{address}:{number or _USUAL_PORT}")
    query = f"?service={service}" if service else ""
    return Postgres(f"postgresql://{','.join(addresses)}/{database}{query}", url)


def url_options(url: str) -> dict[str, str]:
    """Have libpq read the URL, so that every form that psql takes is taken."""
    from psycopg import Error  # slow to import, and SQLite has no need of it
    from psycopg.conninfo import conninfo_to_dict

    try:
        return {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except (Error, UnicodeError):  # its message may quote the password
        raise StorageError(_HOW_TO_WRITE) from None


def beside(database: Path, suffix: str) -> Path:
    """Name a file that belongs to the database."""
    return database.with_name(database.name + suffix)


def full_text(database: Location) -> str:
    """Return what `read_location` reads back. It may hold a password, so never put it on a command line."""
    return str(database) if isinstance(database, Path) else database.url
