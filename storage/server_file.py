"""The file by which commands find a database's server. Only its owner can read it."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from ..processes.secrets import config_folder
from .errors import StorageError
from .location import Location, Postgres, beside
from .private_files import write_private


@dataclass(frozen=True)
class ServerFile:
    """The file outlives its server, so that the admin token does. Only the lock says whether `url` still answers."""

    url: str | None
    admin_token: str
    temporary: bool = False
    epoch: int | None = None  # of the server that wrote it
    known_as: str | None = None  # a PostgreSQL database's first address

    @classmethod
    def read(cls, database: Location) -> "ServerFile | None":
        server_file = _read(server_file_path(database))
        return _filed_by_address(database) if server_file is None and isinstance(database, Postgres) else server_file

    def write(self, database: Location) -> None:
        path = server_file_path(database)
        try:
            write_private(path, json.dumps(asdict(self)))
        except OSError as error:
            raise StorageError(f"cannot write {path}: {error.strerror}") from None

    def token_place(self, database: Location) -> str:
        """Return the name under which this user's tokens for the database are saved, whatever its address."""
        return self.known_as or str(database)


def server_file_path(database: Location) -> Path:
    """The file lies beside a SQLite database, or in the configuration folder under a PostgreSQL database's identity."""
    if isinstance(database, Path):
        return beside(database, ".server")
    from .database import postgres_identity  # SQLAlchemy takes a while to import

    return _filed_under(postgres_identity(database))


def _filed_under(name: str) -> Path:
    return config_folder() / "databases" / f"{hashlib.sha256(name.encode()).hexdigest()[:24]}.server"


def _read(path: Path) -> ServerFile | None:
    try:
        return ServerFile(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _filed_by_address(database: Postgres) -> ServerFile | None:
    """Read a file that an earlier release kept under the address as it was written, which two databases can share.

    So its tokens are taken over, but its server is not trusted to be this database's.
    """
    with suppress(ValueError):
        parts = urlsplit(database.url)
        options = dict(parse_qsl(parts.query))
        host, port = parts.hostname or options.get("host", ""), parts.port or options.get("port", 5432)
        name = f"postgresql://{f'[{host}]' if ':' in host else host}:{port}{parts.path}"
        if (server_file := _read(_filed_under(name))) is not None:
            return replace(server_file, url=None, known_as=name)
    return None
