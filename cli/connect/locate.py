"""Reaches the server that `--db` or `--server` means, starting one if the database has none."""

from __future__ import annotations

import asyncio
import os
import shlex
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import typer

from ...games import Game
from ...protocol import Client, Refused
from ...protocol.address import page_url, socket_url
from ...server.net.origins import origin_of
from ...storage.errors import DatabaseInUse, DatabaseLost, StorageError
from ...storage.location import Location, read_location
from ...storage.server_file import ServerFile, server_file_path
from ..errors import Failure, WrongUsage
from ..runtime.event_loop import alongside
from . import game_paths
from .tokens import ADMIN, GUEST, Tokens

if TYPE_CHECKING:
    from ...server.settings import Settings

_PATIENCE_S = 10

Where = Location | str  # a database, or a server's URL


@dataclass
class ServerHandle:
    url: str
    admin_token: str | None
    tokens: Tokens
    temporary: bool = False
    token_was_saved: bool = False

    @asynccontextmanager
    async def connect(self, name: str | None = None, token: str | None = None, **hello: Any) -> AsyncIterator[Client]:
        """Sign in under `name`, or as the same guest as last time."""
        token = token or (self.tokens.get_or_make(name) if name else self.tokens.get(GUEST))
        async with AsyncExitStack() as stack:
            try:
                client = Client(self.url, name=name, token=token, admin_token=self.admin_token, **hello)
                await stack.enter_async_context(client)
            except Refused as refusal:
                # A saved admin token may be that of another server, which had this address before.
                if refusal.cause != "admin_token" or not self.token_was_saved:
                    raise
                self.admin_token = None
                client = await stack.enter_async_context(Client(self.url, name=name, token=token, **hello))
            self.tokens.save(name or GUEST, client.welcome.token)
            yield client


def read_url(text: str) -> str:
    try:
        return socket_url(text)
    except ValueError as error:
        raise WrongUsage(f"--server: {error}") from None


def read_database(text: str | None) -> Location:
    try:
        return read_location("plyhall.db" if text is None else text)
    except StorageError as error:
        raise WrongUsage(f"--db: {error}") from None


def read_where(context: typer.Context, db: str | None, server: str | None) -> Where:
    """A typed flag outranks a variable."""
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


def require_database(where: Where) -> Where:
    if isinstance(where, Path) and not os.path.isfile(where):
        raise Failure(f"there is no database at {where}; name one with --db, or a server with --server")
    return where


@contextmanager
def for_reading(where: Where) -> Iterator[Where]:
    """For a command that only reads, but asks a server. No server can hold a read-only database, so that is copied."""
    if isinstance(where, str):
        yield where
        return
    from ...storage.sqlite.backup import writable

    with writable(where) as database:
        yield database


def public_address(client: Client) -> str:
    """Where others reach the server that an organiser is connected to."""
    return client.welcome.public_url or client.welcome.lan_url or page_url(client.url)


def require_game(client: Client, game: Game) -> None:
    """That the server hosts `game`, by the same rules."""
    from ...bots.hosting.host import offers_of, other_rules

    if why := other_rules(game, client.welcome):
        raise Failure(why)
    if not offers_of(game, client.welcome):
        raise Failure(
            f"the server at {page_url(client.url)} has no game {game.id}. "
            f"Start it with --game {shlex.quote(game.spec)}, or use another --db"
        )


def remote_server(url: str, admin_token: str | None = None) -> ServerHandle:
    tokens = Tokens(url)
    return ServerHandle(url, admin_token or tokens.get(ADMIN), tokens, token_was_saved=admin_token is None)


@asynccontextmanager
async def open_server(where: Where, game: Game | None, admin_token: str | None = None) -> AsyncIterator[ServerHandle]:
    if game is not None:
        game_paths.remember(game)
    if isinstance(where, str):
        yield remote_server(where, admin_token)
        return
    from ...server.app import run_server  # the server and SQLAlchemy take a while to import
    from ...server.settings import Settings

    settings = Settings(where, port=0, games=(game,) if game else (), temporary=True)
    async with AsyncExitStack() as stack:
        for _ in range(10 * _PATIENCE_S):
            with suppress(DatabaseInUse):
                server = await stack.enter_async_context(run_server(settings))
                handle = ServerHandle(server.url, server.admin_token, Tokens(server.token_place), temporary=True)
                await stack.enter_async_context(alongside(server.serve_forever()))
                break
            if (found := await running_server(where)) is not None:
                handle = found
                if handle.temporary:
                    heir = _inherit(replace(settings, port=urlsplit(handle.url).port or 0))
                    await stack.enter_async_context(alongside(heir))
                break
            await asyncio.sleep(0.1)
        else:
            raise Failure(f"a server holds {where}, but {server_file_path(where)} does not lead to it; use --server")
        yield handle


async def running_server(database: Location) -> ServerHandle | None:
    """The server that holds the database, if its card leads to it. It starts none."""
    from ...storage.identity import serving_epoch

    server_file = ServerFile.read(database)
    if server_file is None or server_file.url is None:
        return None
    try:
        epoch = serving_epoch(database)
    except StorageError:  # it may be ours only to read
        return None
    # The card may be a stopped server's, or have been copied with the database, and its address be another's by now.
    if epoch is None or server_file.epoch not in (None, epoch) or not await _answers(server_file.url):
        return None
    return ServerHandle(
        server_file.url, server_file.admin_token, Tokens(server_file.token_place(database)), server_file.temporary
    )


async def _answers(url: str) -> bool:
    """A server that is starting has the lock before it has replaced the last one's card."""
    parts = urlsplit(url)
    try:
        _, writer = await asyncio.open_connection(parts.hostname, parts.port)
    except OSError:
        return False
    writer.close()
    return True


async def _inherit(settings: Settings) -> None:
    """When the command whose server we share ends, serve at the same address. The clients just reconnect."""
    from ...server.app import CannotListen, run_server

    while True:
        await asyncio.sleep(0.2)
        require_database(settings.database)  # or a server would make a new one, in place of one that was moved
        try:
            async with run_server(settings) as server:
                await server.serve_forever()
        except DatabaseLost:
            raise
        except (StorageError, CannotListen):
            continue
