"""The server's port. Each client begins with an HTTP request, and is either sent a page or given a WebSocket."""

import asyncio
import io
import logging
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

from websockets.frames import CloseCode
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from ..net.addresses import client_address
from ..net.socket import Outbox, Reader, Socket
from ..settings import Settings
from .pages import Pages
from .responses import METHODS, error_response, wrong_method

log = logging.getLogger(__name__)

_BACKLOG = 1024  # connections that the system may hold until they are accepted
_HANDSHAKE_S = 10  # from connecting until the socket is open, or the page has been read
_LONGEST_METHOD = 16


class Listener:
    """`open_session` is given each new socket and its client's address, and returns who is to read it."""

    def __init__(self, settings: Settings, pages: Pages, open_session: Callable[[Socket, str | None], Reader]) -> None:
        self._settings = settings
        self._pages = pages
        self._open_session = open_session
        self._outbox = Outbox()
        self._server: asyncio.Server | None = None
        self._handshakes: set[Handshake] = set()
        self._sockets: set[Socket] = set()

    async def listen(self) -> tuple[str, int]:
        """Returns the address and the port. Raises `OSError`, or `UnicodeError` for a host that cannot be a name."""
        self._server = await asyncio.get_running_loop().create_server(
            lambda: Handshake(self._pages, self._handshakes, self._upgrade),
            self._settings.host,
            self._settings.port,
            backlog=_BACKLOG,
        )
        host, port, *_ = self._server.sockets[0].getsockname()
        return host, port

    def _upgrade(self, transport: asyncio.Transport, request: Request, early: bytes) -> None:
        socket = Socket(transport, self._settings, self._outbox, on_lost=self._sockets.discard)
        self._sockets.add(socket)
        address = client_address(_peer_of(transport), request.headers, self._settings.proxies)
        socket.start(self._open_session(socket, address), early)

    async def close(self, patience_s: float) -> None:
        """Stop listening, tell every client that the server is going away, and wait a while for them to leave."""
        if self._server is not None:
            self._server.close()
        for handshake in list(self._handshakes):
            handshake.close()
        for socket in list(self._sockets):
            socket.close(CloseCode.GOING_AWAY)
        with suppress(TimeoutError):
            async with asyncio.timeout(patience_s):
                while self._sockets or self._handshakes:
                    await asyncio.sleep(0.005)


class Handshake(asyncio.Protocol):
    """Reads one HTTP request and answers it. It is in `unfinished` until it has closed, or has called `upgrade`."""

    _transport: asyncio.Transport
    _timer: asyncio.TimerHandle

    def __init__(
        self, pages: Pages, unfinished: set["Handshake"], upgrade: Callable[[asyncio.Transport, Request, bytes], None]
    ) -> None:
        self._pages = pages
        self._unfinished = unfinished
        self._upgrade = upgrade
        self._protocol = ServerProtocol()
        self._beginning = b""  # of the request, for the method of one that cannot be parsed
        self._answering: asyncio.Task[None] | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        self._timer = asyncio.get_running_loop().call_later(_HANDSHAKE_S, transport.abort)
        self._unfinished.add(self)

    def data_received(self, data: bytes) -> None:
        """Feed the parser a line at a time, so that it is given nothing that follows the request."""
        if self._answering is not None or self._protocol.handshake_exc is not None:
            return  # a body is read and dropped, since a client may not look for the answer until it has sent it all
        self._beginning = (self._beginning + data)[:_LONGEST_METHOD]
        lines = io.BytesIO(data)
        for line in lines:
            self._protocol.receive_data(line)
            if self._protocol.handshake_exc is not None:
                self._refuse()
                return
            for request in self._protocol.events_received():
                assert isinstance(request, Request)
                self._transport.pause_reading()
                self._answering = asyncio.create_task(self._answer(request, lines.read()))
                return

    async def _answer(self, request: Request, early: bytes) -> None:
        try:
            response = await self._pages.respond(_peer_of(self._transport), request) or self._protocol.accept(request)
        except Exception:
            log.exception("A page failed")
            response = error_response(HTTPStatus.INTERNAL_SERVER_ERROR, "the server failed; its log says why")
        if self._transport.is_closing():
            return
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self._transport.write(_serialized(response, request.method))
            self._finish()
            self._upgrade(self._transport, request, early)
        else:
            self._send_last(_serialized(response, request.method))
            self._transport.resume_reading()  # to see the client close

    def _refuse(self) -> None:
        """websockets answers a request that is too long, but has no word for one with a body or a malformed one."""
        method = self._beginning.partition(b" ")[0].decode("latin-1")
        if method.isalpha() and method.isupper() and method not in METHODS:
            ours = wrong_method()
        else:
            ours = error_response(HTTPStatus.BAD_REQUEST, "that is not an HTTP/1 request with no body")
        self._send_last(b"".join(self._protocol.data_to_send()) or _serialized(ours, method))

    def _send_last(self, response: bytes) -> None:
        self._transport.write(response)
        with suppress(OSError):  # the client may have gone already
            self._transport.write_eof()

    def close(self) -> None:
        self._transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._answering is not None:
            self._answering.cancel()
        self._finish()

    def _finish(self) -> None:
        self._timer.cancel()
        self._unfinished.discard(self)


def _serialized(response: Response, method: str) -> bytes:
    response.headers["Server"] = "plyhall"
    if method == "HEAD":
        response.body = b""
    return response.serialize()


def _peer_of(transport: asyncio.Transport) -> str:
    """Return the IP address at the other end, which is empty if the client has gone already."""
    peer = transport.get_extra_info("peername")
    return str(peer[0]) if peer else ""
