"""Opens a database, after making sure that it is one of ours, and brings its schema up to date."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from .errors import StorageError
from .schema import REVISION


@asynccontextmanager
async def open_reader(path: Path) -> AsyncIterator[AsyncEngine]:
    """Connections that cannot write. They never create the file."""
    if not os.path.isfile(path):
        raise StorageError(f"there is no database at {path}; name one with --db, or a server with --server")
    engine = create_async_engine(URL.create("sqlite+aiosqlite", database=str(path)))
    _on_connect(engine.sync_engine, "query_only=ON")
    try:
        with _explained(f"cannot open {path}"):
            async with engine.connect() as connection:
                revision = await connection.run_sync(_revision, path)
        if revision is None:
            raise StorageError(f"{path} is empty: no server has stored anything in it")
        if revision != REVISION:
            raise StorageError(f"{path} is from another release of plyhall; `plyhall serve` upgrades an older one")
        yield engine
    finally:
        await engine.dispose()


@contextmanager
def open_writer(path: Path) -> Iterator[Engine]:
    """Creates or upgrades the database. Only the holder of the server lock may call this.

    It is not asynchronous: the journal runs a whole transaction in its own thread. aiosqlite would cross
    between threads three times for each statement, and that was most of the cost of a move.
    """
    engine = create_engine(URL.create("sqlite", database=str(path)))
    _on_connect(engine, "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON")
    try:
        with _explained(f"cannot open {path}"), engine.connect() as connection:
            if (revision := _revision(connection, path)) != REVISION:
                _upgrade(connection, path, revision)
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        yield engine
    finally:
        engine.dispose()


def _on_connect(engine: Engine, *pragmas: str) -> None:
    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in pragmas:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise StorageError(f"{what}: {error.orig}") from None


def _revision(connection: Connection, path: Path) -> str | None:
    """None for an empty database. Another program's is refused untouched."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if "alembic_version" in tables:
        revision = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if revision.startswith("plyhall_"):
            return revision
    raise StorageError(f"{path} belongs to another program; name a new file with --db")


def _upgrade(connection: Connection, path: Path, revision: str | None) -> None:
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if revision is not None and revision not in known:
        raise StorageError(f"{path} is from a newer release of plyhall; upgrade plyhall to open it")
    # Python's sqlite3 begins no transaction for a CREATE, and a crash must not leave half a schema.
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    command.upgrade(config, "head")
    connection.commit()
