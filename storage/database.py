"""Opens a database, after making sure that it is one of ours, and brings its schema up to date.

No engine is asynchronous: the server runs each whole transaction in a thread. An asynchronous driver crosses
between threads, or greenlets, several times for each statement, and that was most of the cost of a move.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, select, text
from sqlalchemy.exc import DBAPIError

from .errors import DatabaseInUse, StorageError
from .location import Location, Postgres, beside, url_options
from .lock import Lock, is_served, server_lock
from .schema import REVISION, epochs, metadata
from .sqlite.file import LOG, LOG_INDEX, SqliteFile, is_read_only, make_private, open_file, require_writable
from .sqlite.log_stamp import STAMP_FILE

_UPGRADE_PATIENCE_S = 15

# A PostgreSQL server that has silently gone is given up after about ten seconds.
_PATIENCE = {
    "connect_timeout": "5",
    "keepalives_idle": "4",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
    "application_name": "plyhall",
    "client_encoding": "utf8",
}
# And it gives up on a client that has, and so frees that client's locks.
_SESSION = ("tcp_keepalives_idle = 10", "tcp_keepalives_interval = 3", "tcp_keepalives_count = 3")
# It does that sooner with the server's own connection, since a standby may be waiting for the lock.
_WRITERS_SESSION = ("tcp_keepalives_idle = 1", "tcp_keepalives_interval = 1", "tcp_user_timeout = 3000")
# The port tells a cluster from a copy of its files on the same machine.
_IDENTITY = text(
    "SELECT system_identifier, current_setting('port'), oid FROM pg_control_system(), pg_database "
    "WHERE datname = current_database()"
)


@contextmanager
def open_reader(location: Location) -> Iterator[Engine]:
    """Give connections that cannot write. No database is created, but an older one is upgraded first."""
    pragmas, settings = ["query_only=ON"], ["default_transaction_read_only = on"]
    with readable(location) as current, connect(current, pragmas, settings, pre_ping=True) as engine:
        yield engine


@contextmanager
def readable(location: Location) -> Iterator[Location]:
    """Give the database with this release's schema, or a copy if it is read-only and would have to change."""
    with ExitStack() as stack:
        if isinstance(location, Path) and is_read_only(location):  # noqa: SIM102
            if _lacks_log_index(location) or not _is_current(location, create=False):
                location = stack.enter_context(_private_copy(location))
        require_current(location)
        yield location


@contextmanager
def open_snapshot(path: Path) -> Iterator[Connection]:
    """Connect to a SQLite database as it is, whatever its schema."""
    with ExitStack() as stack:
        if is_read_only(path) and _lacks_log_index(path):
            path = stack.enter_context(_private_copy(path))
        yield stack.enter_context(_one_connection(path))


def postgres_identity(database: Postgres) -> str:
    """Ask a database which one it is. Its address can be written in many ways, and may lead elsewhere tomorrow."""
    with _one_connection(database) as connection:
        return " ".join(map(str, connection.execute(_IDENTITY).one()))


def serving_epoch(database: Location) -> int | None:
    """Return the epoch of the server that holds the database, or None if no server does."""
    if isinstance(database, Path) and not database.is_file():
        return None
    with _one_connection(database) as connection:
        return connection.scalar(select(epochs.c.epoch)) if is_served(database, connection) else None


@contextmanager
def watching_lock(database: Location) -> Iterator[Callable[[], bool]]:
    """Give a function that says whether a server holds the database, and is cheap enough to call all the time."""
    with _one_connection(database) as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        yield partial(is_served, database, connection)


@contextmanager
def _one_connection(location: Location) -> Iterator[Connection]:
    with connect(location) as engine, explained(f"cannot open {location}"), engine.connect() as connection:
        yield connection


def _lacks_log_index(path: Path) -> bool:
    return beside(path, LOG).exists() and not beside(path, LOG_INDEX).exists()


@contextmanager
def _private_copy(path: Path) -> Iterator[Path]:
    """Copy a database that cannot be written, but has to be upgraded or have its log indexed before it is read."""
    with TemporaryDirectory(prefix="plyhall-") as folder:
        copy = Path(folder, path.name)
        try:
            for suffix in ("", LOG, STAMP_FILE):
                with suppress(FileNotFoundError):
                    shutil.copyfile(beside(path, suffix), beside(copy, suffix))
        except OSError as error:
            raise StorageError(f"cannot read {path} by way of a copy in {folder}: {error.strerror}") from None
        copy.chmod(0o600)
        yield copy


@dataclass(frozen=True)
class Writer:
    """The connection of the server that holds the database."""

    location: Location
    connection: Connection
    lock: Lock
    file: SqliteFile | None


@contextmanager
def open_writer(location: Location) -> Iterator[Writer]:
    """Take the server's lock, and create or upgrade the database. Raises `DatabaseInUse`."""
    durable = ["synchronous=FULL", "fullfsync=ON", "foreign_keys=ON", "wal_autocheckpoint=4000"]
    if isinstance(location, Path):
        require_writable(location)
    with ExitStack() as stack:
        engine = stack.enter_context(connect(location, durable, ["synchronous_commit = on", *_WRITERS_SESSION]))
        with explained(f"cannot open {location}"):
            connection = stack.enter_context(engine.connect())
            lock = stack.enter_context(server_lock(location, connection))
            if (revision := _revision(connection, location)) is None:
                _create(connection)
            elif revision != REVISION:
                _upgrade(connection)
            file = stack.enter_context(prepare_to_write(location, connection))
        yield Writer(location, connection, lock, file)


@contextmanager
def prepare_to_write(location: Location, connection: Connection) -> Iterator[SqliteFile | None]:
    """Make a SQLite database private, and open its log. The writer must then watch the file for a `change`."""
    if isinstance(location, Postgres):
        connection.commit()
        yield None
        return
    make_private(location)
    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    connection.execute(epochs.select()).all()  # the log is opened by the first read
    connection.commit()
    with open_file(location) as file, file.watching_log():
        yield file


def require_current(location: Location, create: bool = False) -> None:
    """Make sure that the database is there and has this release's schema."""
    deadline_s = time.monotonic() + _UPGRADE_PATIENCE_S
    while not _is_current(location, create):
        try:
            with open_writer(location):
                return
        except DatabaseInUse:  # most likely by another command, which is doing the same
            if time.monotonic() > deadline_s:
                raise StorageError(f"a server of an older release holds {location}; stop it, or use --server") from None
            time.sleep(0.1)


def _is_current(location: Location, create: bool) -> bool:
    if isinstance(location, Path) and not os.path.isfile(location):
        if not create:
            raise StorageError(f"there is no database at {location}; name one with --db, or a server with --server")
        return False
    with _one_connection(location) as connection:
        revision = _revision(connection, location)
    if revision is None and not create:
        raise StorageError(f"{location} is empty: no server has stored anything in it")
    return revision == REVISION


@contextmanager
def connect(
    location: Location, pragmas: Sequence[str] = (), settings: Sequence[str] = (), pre_ping: bool = False
) -> Iterator[Engine]:
    """Make an engine. `pragmas` are for each SQLite connection, and `settings` for each PostgreSQL one."""
    with ExitStack() as stack:
        if isinstance(location, Postgres):
            statements = [f"SET {setting}" for setting in (*_SESSION, *settings)]
            options = {"connect_args": _PATIENCE | url_options(location.url), "pool_pre_ping": pre_ping}
            engine = create_engine("postgresql+psycopg://", hide_parameters=True, paramstyle="format", **options)
        else:
            statements = [f"PRAGMA {pragma}" for pragma in pragmas]
            file = stack.enter_context(open_file(location))
            url = URL.create("sqlite", database=str(location))
            engine = create_engine(url, hide_parameters=True, creator=file.connect)
        stack.callback(engine.dispose)

        @event.listens_for(engine, "connect")
        def configure(connection: Any, _: object) -> None:
            for statement in statements:
                connection.execute(statement)
            connection.commit()

        yield engine


def begin_snapshot(connection: Connection) -> None:
    """Make the reads that follow see one moment. Both databases would otherwise give each SELECT its own."""
    sqlite = connection.dialect.name == "sqlite"
    connection.exec_driver_sql("BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Turn a driver's error into a `StorageError` that begins with `what`."""
    try:
        yield
    except DBAPIError as error:
        raise StorageError(f"{what}: {cause(error)}") from None


def cause(error: DBAPIError) -> str:
    return str(error.orig).strip().partition("\n")[0]


def _revision(connection: Connection, location: Location) -> str | None:
    """Return the schema's revision, or None if it is empty. Refuse another program's, or a newer release's."""
    tables = inspect(connection).get_table_names()
    if not tables:
        if isinstance(location, Postgres) and connection.scalar(text("SHOW server_encoding")) != "UTF8":
            raise StorageError(f"{location} cannot hold every name; create it with `createdb -E UTF8 -T template0`")
        return None
    stored = connection.scalar(text("SELECT version_num FROM alembic_version")) if "alembic_version" in tables else ""
    program, _, number = str(stored).partition("_")
    if program != "plyhall":
        raise StorageError(f"{location} belongs to another program; name a new database with --db")
    if not number.isdecimal() or int(number) > int(REVISION.partition("_")[2]):
        raise StorageError(f"{location} is from a newer release of plyhall; upgrade plyhall to open it")
    return str(stored)


def _create(connection: Connection) -> None:
    """Make what the migrations would, without the wait for Alembic."""
    _begin_whole(connection)
    metadata.create_all(connection, checkfirst=False)
    connection.execute(epochs.insert().values(epoch=0))
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": REVISION})
    connection.commit()


def _begin_whole(connection: Connection) -> None:
    """Python's sqlite3 begins no transaction for a CREATE, and a crash must not leave half a schema."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def _upgrade(connection: Connection) -> None:
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    _begin_whole(connection)
    command.upgrade(config, "head")
    connection.commit()
