"""A client that keeps its link alive, comes back when it breaks, and resends what is safe to resend."""

import asyncio
import itertools
import os
import random
import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self, TypeVar, cast
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from . import constants, events, requests
from .address import socket_url
from .codec import decode_event, encode
from .errors import Cause, Code, Refused
from .proxy import BadProxy, proxy_for, proxy_name

E = TypeVar("E", bound=events.Event)

# The server forgets these with the connection, so a second copy could start a second match; and a
# second roster would be answered without the tokens that the first made.
_NOT_RESENT = (requests.Seek, requests.Challenge, requests.Accept, requests.Roster, requests.Reviewed)
_FIRST_DELAY_S, _LONGEST_DELAY_S = 0.1, 5.0
_LARGEST_EVENT_BYTES = 64 << 20  # a long match's record is larger than any request


class Unreachable(ConnectionError):
    """No plyhall server answered at an address."""


class ConnectionLost(ConnectionError):
    """The link broke before an answer came, and the request was not one to send twice."""


@dataclass(frozen=True)
class Disconnected:
    """Stands in the stream of events where the link broke. A `Welcome` follows when it is back."""


class Client:
    """Use it as `async with Client(url, name=...) as client`; the keywords are the fields of `hello`.

    `async for event in client` gives every `Welcome`, every `State` and all news, in order. After each
    `Welcome` comes a `State` for each match that the client plays or watches, even one that ended meanwhile.
    """

    welcome: events.Welcome

    def __init__(
        self,
        url: str,
        *,
        ping_interval_s: float = constants.PING_INTERVAL_S,
        ping_timeout_s: float = constants.PING_TIMEOUT_S,
        **hello: Any,
    ) -> None:
        self.url = socket_url(url)
        self._hello = requests.Hello(**{"protocol": constants.PROTOCOL, "client": secrets.token_hex(8), **hello})
        self._ping_interval_s = ping_interval_s
        self._ping_timeout_s = ping_timeout_s
        self._socket: ClientConnection | None = None
        self._ids = itertools.count(1)
        self._pending: dict[int | str | None, tuple[requests.Request, asyncio.Future[events.Event]]] = {}
        self._events: asyncio.Queue[events.Event | Disconnected | Exception] = asyncio.Queue()
        self._following: set[str] = set()
        self._unconfirmed: dict[str, requests.Move] = {}
        self._failure: Exception | None = None

    async def __aenter__(self) -> Self:
        """Raises `Unreachable` or `Refused`: only a link that has worked once is tried again."""
        await self._connect()
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        self._fail(ConnectionLost("the client was closed"))
        if self._socket is not None:
            await self._socket.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> events.Event | Disconnected:
        """Raises `Refused` once the server has turned this client away for good."""
        event = await self._events.get()
        if isinstance(event, Exception):
            self._events.put_nowait(event)
            raise event
        return event

    async def request(self, request: requests.Request, answer: type[E] = events.Event) -> E:  # type: ignore[assignment]
        """Send a request and return its answer, waiting out a broken link or a limit on rate. Raises `Refused`."""
        event = await self._exchange(request)
        delay_s = _FIRST_DELAY_S
        while isinstance(event, events.Error) and event.code == "rate_limited":
            await asyncio.sleep(delay_s)
            event, delay_s = await self._exchange(request), min(2 * delay_s, _LONGEST_DELAY_S)
        if isinstance(event, events.Error):
            raise _refusal(event)
        if not isinstance(event, answer):
            raise Refused("bad_protocol", f"the server answered with {type(event).__name__}, not {answer.__name__}")
        return event

    async def _exchange(self, request: requests.Request) -> events.Event:
        if self._failure is not None:
            raise self._failure
        if isinstance(request, requests.Unwatch):
            self._following.discard(request.match)
        number = next(self._ids)
        future: asyncio.Future[events.Event] = asyncio.get_running_loop().create_future()
        self._pending[number] = (request, future)
        try:
            await self._send(encode(request, id=number))
            return await future
        finally:
            del self._pending[number]

    async def move(self, move: requests.Move) -> None:
        """Send a move, and again after each reconnection until its match has moved on. No `ok` is asked for,
        which saves a third of a match's frames; a refusal comes as an `Error` among the events.
        """
        self._unconfirmed[move.match] = move
        await self._send(encode(move))

    async def _send(self, frame: bytes) -> None:
        if self._socket is not None:
            with suppress(ConnectionClosed):  # the reader sees it too, and mends the link
                await self._socket.send(frame)

    async def _connect(self) -> None:
        socket, self.welcome = await self._greet()
        self._hello = self._hello.model_copy(update={"name": self.welcome.name, "token": self.welcome.token})
        unlisted = self._following - {state.match for state in self.welcome.matches}
        self._deliver(self.welcome)
        for state in self.welcome.matches:
            self._deliver(state)
        frames = [encode(requests.Watch(match=match)) for match in unlisted]
        frames += [encode(request, id=number) for number, (request, done) in self._pending.items() if not done.done()]
        frames += map(encode, self._unconfirmed.values())
        self._socket = socket
        for frame in frames:
            await self._send(frame)

    async def _greet(self) -> tuple[ClientConnection, events.Welcome]:
        proxy = None
        try:
            proxy = proxy_for(self.url)
            socket = await connect(
                self.url,
                compression=None,
                proxy=proxy,
                ping_interval=self._ping_interval_s,
                ping_timeout=self._ping_timeout_s,
                close_timeout=1,
                max_size=_LARGEST_EVENT_BYTES,
            )
            try:
                await socket.send(encode(self._hello))
                async with asyncio.timeout(self._ping_timeout_s):
                    answer = decode_event(await socket.recv())
                if isinstance(answer, events.Welcome):
                    return socket, answer
                raise _refusal(answer) if isinstance(answer, events.Error) else ValueError("it did not say welcome")
            except BaseException:
                socket.transport.abort()
                raise
        except BadProxy as error:
            raise Unreachable(str(error)) from None
        except (OSError, WebSocketException, ValueError) as error:
            route = "" if proxy is None else f" through {proxy_name(proxy)}"
            advice = "" if proxy is None else f". To go there directly, set no_proxy={urlsplit(self.url).hostname}"
            raise Unreachable(f"no plyhall server answers at {self.url}{route}: {_cause(error)}{advice}") from None

    async def _run(self) -> None:
        try:
            while True:
                await self._read()
                await self._reconnect()
        except Exception as error:
            self._fail(error)

    async def _read(self) -> None:
        assert self._socket is not None
        with suppress(ConnectionClosed):
            async for frame in self._socket:
                if (event := decode_event(frame)) is not None:
                    self._deliver(event)
        self._socket = None

    async def _reconnect(self) -> None:
        self._events.put_nowait(Disconnected())
        for request, future in self._pending.values():
            if isinstance(request, _NOT_RESENT) and not future.done():
                future.set_exception(ConnectionLost("the link to the server broke"))
        delay_s = _FIRST_DELAY_S
        while True:
            # The jitter keeps a restarted server from meeting all its clients in the same instant.
            await asyncio.sleep(delay_s * random.uniform(0.5, 1))
            try:
                return await self._connect()
            except Refused as refusal:
                if refusal.code not in ("busy", "rate_limited", "internal"):
                    raise
            except Unreachable:
                pass
            delay_s = min(2 * delay_s, _LONGEST_DELAY_S)

    def _deliver(self, event: events.Event) -> None:
        if isinstance(event, events.Error) and event.code == "replaced":
            raise _refusal(event)
        if isinstance(event, events.State) and event.reason is None:
            self._following.add(event.match)
        elif isinstance(event, events.State | events.Ended):
            self._following.discard(event.match)
        if isinstance(event, events.State | events.Moved | events.Ended):
            sent = self._unconfirmed.get(event.match)
            if sent is not None and (event.ply > sent.ply or event.match not in self._following):
                del self._unconfirmed[event.match]
        if event.re in self._pending and not (future := self._pending[event.re][1]).done():
            future.set_result(event)
        if event.re is None or isinstance(event, events.State):
            self._events.put_nowait(event)

    def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        self._events.put_nowait(error)
        for _, future in self._pending.values():
            if not future.done():
                future.set_exception(error)


def _refusal(error: events.Error) -> Refused:
    return Refused(cast(Code, error.code), error.message, cast(Cause | None, error.cause))


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno and error.errno > 0 and type(error).__module__ == "builtins":
        return os.strerror(error.errno).lower()
    return str(error).partition("\n")[0] or "it did not answer in time"
