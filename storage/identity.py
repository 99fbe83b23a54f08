"""What a database says of itself. An address can be written in many ways, and may lead elsewhere tomorrow."""

from __future__ import annotations

from pathlib import Path

from sqlalchemy import select, text

from .database import connect, explained
from .location import Location, Postgres
from .lock import is_served
from .schema import epochs

# The port tells a cluster from a copy of its files on the same machine.
_IDENTITY = text(
    "SELECT system_identifier, current_setting('port'), oid FROM pg_control_system(), pg_database "
    "WHERE datname = current_database()"
)


def identity_of(database: Postgres) -> str:
    with connect(database, [], []) as engine, explained(f"cannot open {database}"), engine.connect() as connection:
        return " ".join(map(str, connection.execute(_IDENTITY).one()))


def serving_epoch(database: Location) -> int | None:
    """The epoch of the server that holds the database, or None if no server does."""
    if isinstance(database, Path) and not database.is_file():
        return None
    with connect(database, [], []) as engine, explained(f"cannot open {database}"), engine.connect() as connection:
        return connection.scalar(select(epochs.c.epoch)) if is_served(database, connection) else None
