"""A socket's life: hello, its requests, and goodbye."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from ..games import BrokenGame
from ..protocol import events, limits, requests
from ..protocol.codec import BadFrame, decode_request
from ..protocol.errors import Refused
from ..storage.errors import StorageError
from .accounts import Accounts
from .connection import Connection, Peer, Reply
from .dispatch import Dispatch
from .referee import Services
from .settings import Settings

log = logging.getLogger(__name__)

HELLO_S = 60
# Past this many unanswered requests, besides one for each of its matches, a connection is not read.
_UNANSWERED = 32


class Gateway:
    def __init__(self, settings: Settings, services: Services, accounts: Accounts, dispatch: Dispatch) -> None:
        self.closing = False
        self.lan_url: str | None = None
        self._settings = settings
        self._services = services
        self._accounts = accounts
        self._dispatch = dispatch

    async def serve(self, socket: ServerConnection) -> None:
        peer = Peer(socket)
        tasks = self._services.tasks
        heartbeat = tasks.start(peer.keep_alive(self._settings.ping_interval_s, self._settings.ping_timeout_s))
        # In a task of ours, so that stopping the server can end it even while it waits for the database.
        await asyncio.wait([tasks.start(self._converse(peer))])
        heartbeat.cancel()

    async def _converse(self, peer: Peer) -> None:
        with suppress(ConnectionClosed):
            connection = await self._greet(peer)
            if connection is None:
                return await peer.socket.close(CloseCode.POLICY_VIOLATION, "no hello was accepted")
            try:
                await self._listen(connection)
            finally:
                if not self.closing:  # then it is the server that leaves, and everything stays as it is
                    self._dispatch.leave(connection)
                    self._dispatch.hall.hand_over(connection.identity)

    async def _greet(self, peer: Peer) -> Connection | None:
        try:
            async with asyncio.timeout(HELLO_S):
                hello = await _read_hello(peer)
        except TimeoutError:
            return None
        if hello is None:
            return None
        reply = Reply(peer, hello.id)
        try:
            identity, name, token = await self._accounts.sign_in(hello)
        except Exception as error:
            reply.refuse(_as_refusal(error))
            return None

        hall, shelf = self._dispatch.hall, self._dispatch.shelf
        connection = Connection(peer, identity, name, hello, None if hello.games is None else shelf.ids(hello.games))
        connection.trusted |= self._accounts.has_pass(hello)
        older = [each for each in hall.connections(identity) if hello.client and each.client == hello.client]
        hall.arrive(connection)
        for each in older:
            self._dispatch.leave(each)
            each.send(events.Error(code="replaced", message="the same client has connected again"))
            self._services.tasks.start(each.peer.socket.close(reason="replaced"))
        matches = hall.take_seats(connection)
        games = shelf.listing
        welcome = events.Welcome(protocol=limits.PROTOCOL, name=name, token=token, games=games, matches=matches)
        if hello.views or connection.admin:
            links = {"public_url": self._settings.public_url, "lan_url": self.lan_url}
            welcome = welcome.model_copy(update=links | {"previews": shelf.previews if hello.views else None})
        reply.send(welcome)
        self._dispatch.welcomed(connection)
        return connection

    async def _listen(self, connection: Connection) -> None:
        """Each request is answered in its own task, so that a move never waits to be read behind a commit."""
        peer = connection.peer
        unanswered: set[asyncio.Task[object]] = set()
        async for frame in peer.socket:
            read_ms = self._services.time.now_ms()
            task = self._services.tasks.start(self._answer(connection, frame, read_ms))
            unanswered.add(task)
            task.add_done_callback(unanswered.discard)
            if len(unanswered) > _UNANSWERED + len(connection.playing):
                await asyncio.wait(unanswered, return_when=asyncio.FIRST_COMPLETED)

    async def _answer(self, connection: Connection, frame: bytes | str, read_ms: int) -> None:
        try:
            request = decode_request(frame)
        except BadFrame as bad:
            return Reply(connection.peer, bad.id, bad.match).refuse(bad)
        reply = Reply(connection.peer, request.id, getattr(request, "match", None))
        try:
            await self._dispatch.handle(connection, request, read_ms, reply)
        except Exception as error:
            reply.refuse(_as_refusal(error))


async def _read_hello(peer: Peer) -> requests.Hello | None:
    """None if it was a faulty one."""
    while True:
        try:
            request = decode_request(await peer.socket.recv())
        except BadFrame as bad:
            Reply(peer, bad.id, bad.match).refuse(bad)
            if bad.is_hello:
                return None
        else:
            if isinstance(request, requests.Hello):
                return request
            if isinstance(request, requests.Ping):
                Reply(peer, request.id).send(events.Pong())
            else:
                Reply(peer, request.id).refuse(Refused("unauthorized", "say hello first"))
        await asyncio.sleep(0)  # frames that are already here would never give the loop a turn


def _as_refusal(error: Exception) -> Refused:
    if isinstance(error, Refused):
        return error
    if isinstance(error, BrokenGame):
        log.info("%s", f"{error}\n{error.traceback}".rstrip())
        return Refused("internal", str(error))
    if isinstance(error, StorageError):
        log.error("%s", error)
        return Refused("busy", "the server cannot reach its database; try again")
    log.error("A request failed", exc_info=error)
    return Refused("internal", "the server failed to handle this; its log says why")
