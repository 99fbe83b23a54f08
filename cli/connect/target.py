"""Reads `--db` and `--server`, which name the database or the server that a command works on."""

import os
from pathlib import Path

import typer

from ...processes.secrets import hide_database
from ...protocol.address import socket_url
from ...server.http.origins import origin_of
from ...storage.errors import StorageError
from ...storage.location import Location, read_location
from ..errors import Failure, WrongUsage, as_wrong_usage

Target = Location | str  # a database, or a server's URL


def read_url(text: str) -> str:
    with as_wrong_usage(ValueError, "--server"):
        return socket_url(text)


def read_database(text: str | None) -> Location:
    with as_wrong_usage(StorageError, "--db"):
        database = read_location("plyhall.db" if text is None else text)
    if isinstance(database, Path):
        hide_database(database)
    return database


def read_target(context: typer.Context, db: str | None, server: str | None) -> Target:
    """Choose between `--db` and `--server`. A typed flag outranks a variable."""
    if db is not None and server is not None:
        typed = [name for name in ("db", "server") if str(context.get_parameter_source(name)).endswith("COMMANDLINE")]
        if len(typed) == 2:
            raise WrongUsage("give --db or --server, not both")
        server = None if typed == ["db"] else server
    return read_database(db) if server is None else read_url(server)


def read_public_url(text: str) -> str:
    if (origin := origin_of(text.strip())) is None:
        raise WrongUsage("--public-url is an address with no path, such as https://games.example.org")
    return origin


def require_database(target: Target) -> Target:
    if isinstance(target, Path) and not os.path.isfile(target):
        raise Failure(f"there is no database at {target}; name one with --db, or a server with --server")
    return target
