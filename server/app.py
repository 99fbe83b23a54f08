"""Puts a server together, and takes it apart in the right order."""

from __future__ import annotations

import asyncio
import logging
import os
import secrets
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from typing import Any

from websockets.asyncio.server import Server, serve

from ..games import builtin_names, load_game
from ..storage.database import open_reader, open_writer
from ..storage.location import Postgres
from ..storage.read.archive import Archive
from ..storage.server_file import ServerFile
from ..storage.write.journal import Journal
from .accounts import Accounts
from .archive.stats_process import StatsProcess
from .dispatch import Dispatch
from .hosted_games import HostedGames
from .mqtt.feed import Feed
from .net.gateway import Gateway
from .net.http import Pages
from .net.origins import lan_address
from .net.socket import Peer
from .play.timekeeper import Timekeeper
from .runtime.health import Health
from .runtime.metrics import Metrics
from .runtime.tasks import Tasks
from .services import Services
from .settings import Settings

_GOODBYE_S = 2

# A stranger's broken handshake is no news for the operator.
_socket_log = logging.getLogger(f"{__name__}.sockets")
_socket_log.setLevel(logging.CRITICAL)


class CannotListen(Exception):
    pass


@dataclass(frozen=True)
class Running:
    url: str  # for clients on this machine
    port: int
    lan_url: str | None
    admin_token: str
    token_place: str
    recovered: int
    health: Health
    load: Callable[[], int]  # how many connections and running matches it has
    _writer: asyncio.Task[None]

    async def serve_forever(self) -> None:
        """Raises `DatabaseLost` if another server takes the database over, or it is moved or ruined."""
        await asyncio.shield(self._writer)


@asynccontextmanager
async def run_server(settings: Settings) -> AsyncIterator[Running]:
    """Raises `StorageError` or `CannotListen`. Leaving it charges nobody: running matches go on at the next start."""
    database = settings.database
    async with AsyncExitStack() as stack:
        journal = Journal(stack.enter_context(open_writer(database)))
        epoch = journal.take_over()
        archive = Archive(stack.enter_context(open_reader(database)))
        server_file = _new_server_file(settings, epoch)
        server_file.write(database)

        writer = await stack.enter_async_context(_background(journal.run(), journal.close, None))
        feed = Feed(settings.broker, settings.publishes_matches) if settings.broker else None
        services = Services(journal, Timekeeper(), Tasks(), feed, settings.limits, Metrics())
        stack.push_async_callback(services.tasks.cancel)
        stack.callback(services.time.stop)

        hosted_games = HostedGames([*map(load_game, builtin_names()), *settings.games])
        accounts = Accounts(archive, journal, server_file.admin_token, settings.closed)
        stats_process = StatsProcess(database, eager=not settings.temporary)
        services.tasks.start(stats_process.run())
        if await archive.has_uncounted():
            stats_process.nudge()
        dispatch = Dispatch(services, archive, hosted_games, accounts, stats_process)
        await dispatch.registry.recover(settings.restart_wait_ms, settings.temporary)
        await dispatch.invitations.recover()
        if feed is not None:  # only now does it know which retained states are those of running matches
            await stack.enter_async_context(_background(feed.run(), feed.close, _GOODBYE_S))
        gateway = Gateway(settings, services, accounts, dispatch)
        _wire_metrics(services, gateway)
        health = Health(archive)
        health.watch("cannot write to the database", lambda: journal.trouble or journal.refusal)
        health.watch("the position statistics wait", lambda: stats_process.trouble)
        pages = Pages(settings, archive, health, services.metrics, server_file.admin_token)
        listener = await _listen(settings, gateway, pages)
        try:
            host, port = next(iter(listener.sockets)).getsockname()[:2]
            if host == "0.0.0.0" and (lan := lan_address()):
                gateway.lan_url = f"http://{lan}:{port}"
            host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
            url = f"ws://[{host}]:{port}/ws" if ":" in host else f"ws://{host}:{port}/ws"
            replace(server_file, url=url).write(database)
            yield Running(
                url,
                port,
                gateway.lan_url,
                server_file.admin_token,
                server_file.token_place(database),
                len(dispatch.registry.running),
                health,
                lambda: gateway.addresses.connections + len(dispatch.registry.running),
                writer,
            )
        finally:
            services.time.stop()
            gateway.closing = True
            listener.close()
            await asyncio.wait([asyncio.ensure_future(listener.wait_closed())], timeout=_GOODBYE_S)


def _wire_metrics(services: Services, gateway: Gateway) -> None:
    journal, dispatch, read = services.journal, gateway.dispatch, services.metrics.read
    journal.on_commit = services.metrics.committed
    read("connections", "Open WebSockets.", lambda: gateway.addresses.connections)
    read("matches_running", "Matches that have not ended.", lambda: len(dispatch.registry.running))
    read("reviews_queued", "Matches waiting for analysis, or in it.", lambda: len(dispatch.reviews.jobs))
    read("database_up", "0 while nothing can be stored.", lambda: journal.trouble is None)
    read("stalled_seconds_total", "Time that no clock was charged for.", lambda: services.time.excused_ms / 1000)


def _new_server_file(settings: Settings, epoch: int) -> ServerFile:
    """It keeps the tokens of the database's last server."""
    last = ServerFile.read(settings.database) or ServerFile(None, secrets.token_urlsafe(24))
    known_as = last.token_place(settings.database) if isinstance(settings.database, Postgres) else None
    return ServerFile(None, settings.admin_token or last.admin_token, settings.temporary, epoch, known_as)


async def _listen(settings: Settings, gateway: Gateway, pages: Pages) -> Server:
    try:
        return await serve(
            gateway.serve,
            settings.host,
            settings.port,
            process_request=pages.respond,
            create_connection=Peer,
            compression=None,
            ping_interval=None,  # each connection does its own, to measure the lag
            close_timeout=1,
            max_size=settings.limits.frame_bytes,
            server_header="plyhall",
            logger=_socket_log,
            backlog=1024,
        )
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        cause = os.strerror(code).lower() if code and code > 0 else "this machine has no such address"
        raise CannotListen(f"cannot listen on {settings.host}, port {settings.port}: {cause}") from None


@asynccontextmanager
async def _background(
    work: Coroutine[Any, Any, None], close: Callable[[], None], patience_s: float | None
) -> AsyncIterator[asyncio.Task[None]]:
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        close()
        await asyncio.wait([task], timeout=patience_s)
        # `wait_for`, which aiomqtt uses, can swallow a cancellation, so go on until one takes.
        while task.cancel():
            await asyncio.wait([task], timeout=0.05)
