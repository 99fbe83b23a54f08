"""Opens a database, after making sure that it is one of ours, and brings its schema up to date."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from .errors import StorageError
from .schema import REVISION


@asynccontextmanager
async def open_reader(path: Path) -> AsyncIterator[AsyncEngine]:
    """Connections that cannot write. They never create the file."""
    if not os.path.isfile(path):
        raise StorageError(f"there is no database at {path}; name one with --db, or a server with --server")
    async with _engine(path, "query_only=ON") as engine:
        revision = await _revision(engine, path)
        if revision is None:
            raise StorageError(f"{path} is empty: no server has stored anything in it")
        if revision != REVISION:
            raise StorageError(f"{path} is from another release of plyhall; `plyhall serve` upgrades an older one")
        yield engine


@asynccontextmanager
async def open_writer(path: Path) -> AsyncIterator[AsyncEngine]:
    """Creates or upgrades the database. Only the holder of the server lock may call this."""
    async with _engine(path, "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON") as engine:
        revision = await _revision(engine, path)
        try:
            async with engine.connect() as connection:
                if revision != REVISION:
                    await connection.run_sync(_upgrade, path, revision)
                await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        except DBAPIError as error:
            raise StorageError(f"cannot write to {path}: {error.orig}") from None
        yield engine


@asynccontextmanager
async def _engine(path: Path, *pragmas: str) -> AsyncIterator[AsyncEngine]:
    engine = create_async_engine(URL.create("sqlite+aiosqlite", database=str(path)))

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in pragmas:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    try:
        yield engine
    finally:
        await engine.dispose()


async def _revision(engine: AsyncEngine, path: Path) -> str | None:
    """None for an empty database. Another program's is refused untouched."""
    try:
        async with engine.connect() as connection:
            tables = await connection.run_sync(lambda sync: inspect(sync).get_table_names())
            if not tables:
                return None
            if "alembic_version" in tables:
                revision = await connection.scalar(text("SELECT version_num FROM alembic_version"))
                if str(revision).startswith("plyhall_"):
                    return str(revision)
    except DBAPIError as error:
        raise StorageError(f"cannot open {path}: {error.orig}") from None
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
