"""One client's socket: sending without waiting, measuring its lag, and noticing when it dies."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.protocol import State

from ..games.catalog import without_seed
from ..protocol import events, limits
from ..protocol.codec import encode
from ..protocol.errors import Refused
from ..protocol.requests import Hello, RequestId
from ..storage.rows import Seat

# A client with this much sent to it and not yet read is dropped.
BACKLOG_BYTES = 2 << 20
_LAG_SAMPLES = 6


@dataclass(frozen=True)
class Identity:
    """Who a connection speaks for. A ladder's entrant is apart from any account of the same name."""

    key: str
    ladder_key: str | None = None


class Peer:
    """A socket that may not have said hello yet."""

    def __init__(self, socket: ServerConnection) -> None:
        self.socket = socket
        self._round_trips_ms: deque[int] = deque(maxlen=_LAG_SAMPLES)
        self._explain_oversize()

    @property
    def lag_ms(self) -> int:
        """The smallest recent round trip. Nothing that the client says can change it."""
        return min(self._round_trips_ms, default=0)

    def send(self, frame: bytes) -> None:
        transport = self.socket.transport
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > BACKLOG_BYTES:
            transport.abort()
        else:
            broadcast([self.socket], frame)

    async def keep_alive(self, interval_s: float, timeout_s: float) -> None:
        with suppress(ConnectionClosed):
            while True:
                sent_s = time.perf_counter()
                try:
                    async with asyncio.timeout(timeout_s):
                        await (await self.socket.ping())
                except TimeoutError:
                    return self.socket.transport.abort()
                self._round_trips_ms.append(round((time.perf_counter() - sent_s) * 1000))
                await asyncio.sleep(interval_s)

    def _explain_oversize(self) -> None:
        """websockets drops a link on the header of an oversized frame, and has no hook for a last word."""
        protocol = self.socket.protocol
        fail: Callable[[int, str], None] = protocol.fail

        def explain_and_fail(code: int, reason: str = "") -> None:
            if code == CloseCode.MESSAGE_TOO_BIG and protocol.state is State.OPEN:
                message = f"a frame may have at most {limits.FRAME_BYTES:,} bytes"
                protocol.send_binary(encode(events.Error(code="bad_message", message=message)))
            fail(code, reason)

        protocol.fail = explain_and_fail  # type: ignore[method-assign]


class Connection:
    """A peer that has signed in."""

    def __init__(self, peer: Peer, identity: Identity, name: str, hello: Hello, games: frozenset[str] | None) -> None:
        self.peer = peer
        self.identity = identity
        self.name = name
        self.client = hello.client
        self.bot = hello.bot
        self.version = hello.version
        self.views = hello.views
        self.admin = hello.admin_token is not None  # a wrong one never gets this far
        self.trusted = self.admin  # whether the organiser runs it
        self.games = games  # the ids of those that it plays, without seeds; None for all
        self.capacity = (hello.capacity or 1) if hello.bot else None
        self.present = True
        self.playing: set[str] = set()
        self.watching: set[str] = set()
        self.promised: set[str] = set()  # challenges in which it holds a seat

    def send(self, event: events.Event) -> None:
        self.peer.send(encode(event))

    def plays(self, game_id: str) -> bool:
        return self.games is None or without_seed(game_id) in self.games

    def has_room(self) -> bool:
        return self.capacity is None or len(self.playing) + len(self.promised) < self.capacity

    def seat(self) -> Seat:
        return Seat(self.identity.key, self.name, self.bot, self.version)


@dataclass(frozen=True)
class Reply:
    """The way back for one request's direct answer."""

    peer: Peer
    id: RequestId | None
    match: str | None = None

    def send(self, event: events.Event) -> None:
        self.peer.send(encode(event, re=self.id))

    def ok(self, challenge: str | None = None) -> None:
        if self.id is not None:
            self.send(events.Ok(challenge=challenge))

    def refuse(self, refusal: Refused) -> None:
        self.send(events.Error(code=refusal.code, message=str(refusal), match=self.match, cause=refusal.cause))
