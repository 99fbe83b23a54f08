"""Reaches the server that `--db` or `--server` means, starting one if the database has none."""

from __future__ import annotations

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ...games import Game
from ...protocol import Client, Refused
from ...protocol.address import page_url
from ...storage.errors import DatabaseInUse, DatabaseLost, StorageError
from ...storage.location import Location
from ...storage.server_file import ServerFile, server_file_path
from ..errors import Failure
from ..runtime.event_loop import alongside
from . import game_paths
from .target import Target, require_database
from .tokens import ADMIN, GUEST, Tokens

if TYPE_CHECKING:
    from ...server.settings import Settings

_PATIENCE_S = 10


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
async def open_server(target: Target, game: Game | None, admin_token: str | None = None) -> AsyncIterator[ServerHandle]:
    if game is not None:
        game_paths.remember(game)
    if isinstance(target, str):
        yield remote_server(target, admin_token)
        return
    from ...server.app import run_server  # the server and SQLAlchemy take a while to import
    from ...server.settings import Settings

    settings = Settings(target, port=0, games=(game,) if game else (), temporary=True)
    async with AsyncExitStack() as stack:
        for _ in range(10 * _PATIENCE_S):
            with suppress(DatabaseInUse):
                server = await stack.enter_async_context(run_server(settings))
                handle = ServerHandle(server.url, server.admin_token, Tokens(server.token_place), temporary=True)
                await stack.enter_async_context(alongside(server.serve_forever()))
                break
            if (found := await running_server(target)) is not None:
                handle = found
                if handle.temporary:
                    heir = _inherit(replace(settings, port=urlsplit(handle.url).port or 0))
                    await stack.enter_async_context(alongside(heir))
                break
            await asyncio.sleep(0.1)
        else:
            raise Failure(f"a server holds {target}, but {server_file_path(target)} does not lead to it; use --server")
        yield handle


async def running_server(database: Location) -> ServerHandle | None:
    """The server that holds the database, if its card leads to it. It starts none."""
    from ...storage.database import serving_epoch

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
