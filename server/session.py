"""One socket's requests: each is stamped with the time, decoded, held to the limits, and answered in a task.

Requests are begun in the order in which they come, and none waits to be read behind another's commit.
"""

import asyncio
import logging
from functools import partial

from websockets.frames import CloseCode

from ..games import BrokenGame
from ..protocol import events, requests
from ..protocol.codec import BadFrame, decode_request
from ..protocol.errors import Refused
from ..storage.background import in_background
from ..storage.errors import StorageError
from .dispatch import Dispatch
from .gateway import Gateway
from .net.connection import Connection, Reply
from .net.rate_limit import TokenBucket
from .net.socket import Socket
from .play.match import NotAllowed
from .play.referee import Referee
from .play.services import Services

log = logging.getLogger(__name__)

# Past this many unanswered requests, besides one for each of its matches, a connection is not read.
# One that is playing is read on, and its further requests are refused.
_UNANSWERED = 32
# A client that goes on past its allowance is not read for a moment after so many refusals, which are not free.
_REFUSALS, _REST_S = 100, 0.02
_BYTES_PER_MESSAGE = 1024  # a longer one counts as several
_LARGE_BYTES = 8 << 10  # a longer one is decoded in the background


class Session:
    def __init__(self, services: Services, gateway: Gateway, socket: Socket, address: str | None) -> None:
        self._services = services
        self._limits = services.limits
        self._gateway = gateway
        self._dispatch = gateway.dispatch
        self._socket = socket
        self._address = address
        self._connection: Connection | None = None  # until its hello is accepted
        self._roles = frozenset({requests.Role.ANYONE})  # a request for any other is refused when it is decoded
        self._allowance = TokenBucket(self._limits.message_burst, self._limits.messages_per_s)
        self._refusals = 0
        self._unanswered = 0
        self._awaits_an_answer = False  # whether the socket is paused until one is sent
        self._ended = False  # whether it has been turned away, or has closed

        late = Refused("unauthorized", f"say hello within {self._limits.hello_s} s of connecting")
        loop = asyncio.get_running_loop()
        self._hello_timer = loop.call_later(self._limits.hello_s, self._turn_away, Reply(socket), late)
        gateway.addresses.arrive(address)
        try:
            gateway.addresses.require_room(address)
        except Refused as refusal:
            self._turn_away(Reply(socket), refusal)

    def on_closed(self) -> None:
        self._ended = True
        self._hello_timer.cancel()
        self._gateway.addresses.leave(self._address)
        if self._connection is not None:
            self._gateway.leave(self._connection)

    # Decoding

    def on_message(self, message: bytes | str) -> None:
        if self._ended or self._gateway.closing:
            return
        read_ms = self._services.time.now_ms()  # a turn ends here, however long the move then waits
        if len(message) > _LARGE_BYTES:
            self._socket.pause()
            self._services.tasks.start(self._on_large_message(message, read_ms))
            return
        try:
            request = decode_request(message, self._roles, self._limits.nesting)
        except BadFrame as refusal:
            self._refuse_message(refusal, len(message))
        else:
            self._on_request(request, len(message), read_ms)

    async def _on_large_message(self, message: bytes | str, read_ms: int) -> None:
        connection = self._connection
        decode = partial(in_background, partial(decode_request, message, self._roles, self._limits.nesting))
        share = self._gateway.shares.of(connection.identity if connection else self._address)
        try:
            request = await (decode() if connection is not None and connection.trusted else share.run(decode))
        except Refused as refusal:
            self._refuse_message(refusal, len(message))
        else:
            if not self._gateway.closing:
                self._on_request(request, len(message), read_ms)
        finally:
            self._socket.resume()

    def _refuse_message(self, refusal: Refused, size: int) -> None:
        bad = refusal if isinstance(refusal, BadFrame) else BadFrame(str(refusal), code=refusal.code)
        if bad.is_hello and self._connection is None:
            self._turn_away(Reply(self._socket, bad.id), bad)
        else:
            self._spend_allowance(size)
            self._refuse(Reply(self._socket, bad.id, bad.match), bad)

    # Requests

    def _on_request(self, request: requests.AnyRequest, size: int, read_ms: int) -> None:
        connection = self._connection
        reply = Reply(self._socket, request.id, request.match if isinstance(request, requests.MatchRequest) else None)
        referee = self._dispatch.referee_for(request)
        is_free = connection is not None and referee is not None and referee.is_legal_in_turn(connection, request)
        if not is_free and not self._spend_allowance(size):
            why = f"a connection may send {self._limits.messages_per_s} messages a second"
            self._refuse(reply, Refused("rate_limited", why))
        elif connection is not None:
            if self._has_room(connection, reply, is_urgent=referee is not None or isinstance(request, requests.Ping)):
                self._unanswered += 1
                self._services.tasks.start(self._answer(referee or self._dispatch, connection, request, read_ms, reply))
        elif isinstance(request, requests.Hello):
            self._hello_timer.cancel()
            self._socket.pause()
            self._services.tasks.start(self._greet(request, reply))
        else:
            reply.send(events.Pong())  # a ping is the only other request that needs no hello

    def _spend_allowance(self, size: int) -> bool:
        """Count a message against the connection's allowance, and say whether that covered it."""
        count = 1 + size // _BYTES_PER_MESSAGE
        if (self._connection is not None and self._connection.trusted) or self._allowance.take(count):
            return True
        self._refusals += count
        if self._refusals >= _REFUSALS:
            self._socket.pause()
            asyncio.get_running_loop().call_later(_REST_S * self._refusals / _REFUSALS, self._socket.resume)
            self._refusals = 0
        return False

    def _has_room(self, connection: Connection, reply: Reply, is_urgent: bool) -> bool:
        """Past its limit on unanswered requests, either stop reading the connection, or refuse this one."""
        most = _UNANSWERED + len(connection.playing)
        if self._unanswered >= most:
            # A player's requests wait for their share, and their next move must not lie unread behind them.
            if is_urgent or connection.trusted or not connection.playing:
                self._awaits_an_answer = True
                self._socket.pause()
            elif self._unanswered > most:
                why = f"during a match, at most {_UNANSWERED} requests may wait for an answer"
                self._refuse(reply, Refused("rate_limited", why))
                return False
        return True

    async def _answer(
        self, by: Referee | Dispatch, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply
    ) -> None:
        try:
            await by.answer(connection, request, read_ms, reply)
        except Exception as error:
            self._refuse(reply, error)
        self._unanswered -= 1
        if self._awaits_an_answer:
            self._awaits_an_answer = False
            self._socket.resume()

    # Hello

    async def _greet(self, hello: requests.Hello, reply: Reply) -> None:
        try:
            connection, token = await self._gateway.sign_in(self._socket, self._address, hello, self._allowance)
            share, enter = self._gateway.shares.of(connection.identity), partial(self._enter, connection, token, reply)
            await (enter() if connection.trusted else share.run(enter))
            share.charge_for_answer(reply.size)
        except Exception as error:
            self._turn_away(reply, error)
        self._socket.resume()

    async def _enter(self, connection: Connection, token: str, reply: Reply) -> None:
        if connection.views:
            await self._gateway.registry.prepare_views(connection.identity)
        if not self._ended:
            self._gateway.admit(connection)
            self._connection, self._roles = connection, connection.roles
            await self._gateway.welcome(connection, token, reply)

    # Refusals

    def _turn_away(self, reply: Reply, error: Exception) -> None:
        self._ended = True
        self._refuse(reply, error)
        self._socket.close(CloseCode.POLICY_VIOLATION, "no hello was accepted")

    def _refuse(self, reply: Reply, error: Exception) -> None:
        refusal = _as_refusal(error)
        self._services.metrics.refusals[refusal.code] += 1
        reply.send(events.Error(code=refusal.code, message=str(refusal), match=reply.match, cause=refusal.cause))


def _as_refusal(error: Exception) -> Refused:
    """Put any failure into the wire's terms, and log those that the operator should know of."""
    if isinstance(error, Refused):
        return error
    if isinstance(error, NotAllowed):
        return Refused(error.code, str(error))
    if isinstance(error, BrokenGame):
        log.info("%s", f"{error}\n{error.traceback}".rstrip())
        return Refused("internal", str(error))
    if isinstance(error, StorageError):
        log.error("%s", error)
        return Refused("busy", "the server cannot reach its database; try again")
    log.error("A request failed", exc_info=error)
    return Refused("internal", "the server failed to handle this; its log says why")
