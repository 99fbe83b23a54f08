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
from ..protocol import limits
from ..storage.archive import Archive
from ..storage.database import open_reader, open_writer
from ..storage.errors import StorageError
from ..storage.journal import Journal
from ..storage.lock import server_lock
from .accounts import Accounts
from .card import Card, card_path
from .dispatch import Dispatch
from .feed import Feed
from .gateway import Gateway
from .http import Pages
from .network import lan_address
from .referee import Services
from .settings import Settings
from .shelf import Shelf
from .tasks import Tasks
from .timekeeper import Timekeeper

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
    recovered: int
    _writer: asyncio.Task[None]

    async def serve_forever(self) -> None:
        """Raises `StorageError` if another server takes the database over."""
        await asyncio.shield(self._writer)


@asynccontextmanager
async def run_server(settings: Settings) -> AsyncIterator[Running]:
    """Raises `StorageError` or `CannotListen`. Leaving it charges nobody: running matches go on at the next start."""
    path = settings.database
    async with AsyncExitStack() as stack:
        stack.enter_context(server_lock(path))
        journal = Journal(stack.enter_context(open_writer(path)))
        journal.take_over()
        archive = Archive(await stack.enter_async_context(open_reader(path)))
        last = Card.read(path)
        admin_token = settings.admin_token or (last.admin_token if last else secrets.token_urlsafe(24))
        card = Card(None, admin_token, settings.temporary)
        _write(card, settings)

        writer = await stack.enter_async_context(_background(journal.run(), journal.close, None))
        feed = Feed(settings.broker) if settings.broker else None
        if feed is not None:
            await stack.enter_async_context(_background(feed.run(), feed.close, _GOODBYE_S))
        services = Services(journal, Timekeeper(), Tasks(), feed)
        stack.push_async_callback(services.tasks.cancel)
        stack.callback(services.time.stop)

        shelf = Shelf([*map(load_game, builtin_names()), *settings.games])
        accounts = Accounts(archive, journal, admin_token, settings.closed)
        dispatch = Dispatch(services, archive, shelf, accounts)
        await dispatch.hall.recover(settings.restart_wait_ms, settings.temporary)
        await dispatch.invitations.recover()
        gateway = Gateway(settings, services, accounts, dispatch)
        listener = await _listen(settings, gateway, Pages(settings, archive, journal))
        try:
            host, port = next(iter(listener.sockets)).getsockname()[:2]
            if host == "0.0.0.0" and (lan := lan_address()):
                gateway.lan_url = f"http://{lan}:{port}"
            host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
            url = f"ws://[{host}]:{port}/ws" if ":" in host else f"ws://{host}:{port}/ws"
            _write(replace(card, url=url), settings)
            yield Running(url, port, gateway.lan_url, admin_token, len(dispatch.hall.running), writer)
        finally:
            services.time.stop()
            gateway.closing = True
            listener.close()
            await asyncio.wait([asyncio.ensure_future(listener.wait_closed())], timeout=_GOODBYE_S)


def _write(card: Card, settings: Settings) -> None:
    try:
        card.write(settings.database)
    except OSError as error:
        raise StorageError(f"cannot write {card_path(settings.database)}: {error.strerror}") from None


async def _listen(settings: Settings, gateway: Gateway, pages: Pages) -> Server:
    try:
        return await serve(
            gateway.serve,
            settings.host,
            settings.port,
            process_request=pages.respond,
            compression=None,
            ping_interval=None,  # each connection does its own, to measure the lag
            close_timeout=1,
            max_size=limits.FRAME_BYTES,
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
