"""Reaches the server that `--db` or `--server` means, starting one if the database has none."""

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from ...games import Game
from ...protocol import Client, Refused
from ...protocol.address import page_url
from ...storage.errors import DatabaseInUse, StorageError
from ...storage.location import Location
from ...storage.server_file import ServerFile, server_file_path
from ..errors import Failure
from ..runtime.event_loop import alongside
from . import game_paths
from .target import Target
from .tokens import ADMIN, GUEST, Tokens

_TRIES, _RETRY_S = 100, 0.1  # to start a server, or to find the one that is starting


@dataclass
class ServerHandle:
    """A server that a command has found or started."""

    url: str
    admin_token: str | None
    tokens: Tokens
    temporary: bool = False  # it lasts only while some command uses it
    admin_token_was_saved: bool = False

    @asynccontextmanager
    async def connect(self, name: str | None = None, token: str | None = None) -> AsyncIterator[Client]:
        """Sign in under `name`, or as the same guest as last time."""
        token = token or (self.tokens.get_or_make(name) if name else self.tokens.get(GUEST))
        async with AsyncExitStack() as stack:
            try:
                client = Client(self.url, name=name, token=token, admin_token=self.admin_token)
                await stack.enter_async_context(client)
            except Refused as refusal:
                # A saved admin token may be that of another server, which had this address before.
                if refusal.cause != "admin_token" or not self.admin_token_was_saved:
                    raise
                self.admin_token = None
                client = await stack.enter_async_context(Client(self.url, name=name, token=token))
            self.tokens.save(name or GUEST, client.welcome.token)
            yield client


def public_address(client: Client) -> str:
    """Return where others reach the server that an organiser is connected to."""
    return client.welcome.public_url or client.welcome.lan_url or page_url(client.url)


def require_game(client: Client, game: Game) -> None:
    """Fail unless the server hosts `game`, by the same rules."""
    from ...bots.hosting.host import offers_of, other_rules

    if why := other_rules(game, client.welcome):
        raise Failure(why)
    if not offers_of(game, client.welcome):
        raise Failure(
            f"the server at {page_url(client.url)} has no game {game.id}. "
            f"Start it with --game {shlex.quote(game.spec)}, or use another --db"
        )


@asynccontextmanager
async def open_server(target: Target, game: Game | None, admin_token: str | None = None) -> AsyncIterator[ServerHandle]:
    """Give the server at a URL, or that of a database. One that is started here also hosts `game`."""
    if game is not None:
        game_paths.remember(game)
    if isinstance(target, str):
        tokens = Tokens(target)
        yield ServerHandle(target, admin_token or tokens.get(ADMIN), tokens, admin_token_was_saved=admin_token is None)
    else:
        async with AsyncExitStack() as stack:
            yield await _start_or_share(stack, target, (game,) if game else ())


async def _start_or_share(stack: AsyncExitStack, database: Location, games: tuple[Game, ...]) -> ServerHandle:
    """Start a temporary server, or share the one that holds the database. What is started lasts as long as `stack`."""
    from ...server.app import run_server  # the server and SQLAlchemy take a while to import
    from ...server.settings import Settings
    from ...server.standby import stand_by

    settings = Settings(database, port=0, games=games, temporary=True)
    for _ in range(_TRIES):
        with suppress(DatabaseInUse):
            server = await stack.enter_async_context(run_server(settings))
            await stack.enter_async_context(alongside(server.serve_forever()))
            return ServerHandle(server.url, server.admin_token, Tokens(server.token_place), temporary=True)
        if shared := await running_server(database):
            if shared.temporary:  # its command may end before this one
                at_its_port = replace(settings, port=urlsplit(shared.url).port or 0)
                await stack.enter_async_context(alongside(stand_by(at_its_port)))
            return shared
        await asyncio.sleep(_RETRY_S)
    raise Failure(f"a server holds {database}, but {server_file_path(database)} does not lead to it; use --server")


async def running_server(database: Location) -> ServerHandle | None:
    """Find the server that holds the database, if the server file leads to it. Start none."""
    from ...storage.database import serving_epoch

    server_file = ServerFile.read(database)
    if server_file is None or server_file.url is None:
        return None
    try:
        epoch = serving_epoch(database)
    except StorageError:  # it may be ours only to read
        return None
    # The file may be a stopped server's, or have been copied with the database, and its address be another's by now.
    if epoch is None or server_file.epoch not in (None, epoch) or not await _is_listening(server_file.url):
        return None
    return ServerHandle(
        server_file.url, server_file.admin_token, Tokens(server_file.token_place(database)), server_file.temporary
    )


async def _is_listening(url: str) -> bool:
    """Try the address, since a server that is starting has the lock before it has replaced the last one's file."""
    parts = urlsplit(url)
    try:
        _, writer = await asyncio.open_connection(parts.hostname, parts.port)
    except OSError:
        return False
    writer.close()
    return True
