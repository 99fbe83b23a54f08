"""A socket's life: hello, its requests, and goodbye."""

from __future__ import annotations

import asyncio
from functools import partial

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode

from ...protocol import events, limits, requests
from ...protocol.codec import BadFrame, decode_request, encode, encode_in_parts
from ...protocol.errors import Refused
from ...storage.background import in_background
from ..accounts import Accounts
from ..dispatch import Dispatch
from ..limits import TokenBucket
from ..services import Services
from ..settings import Settings
from .addresses import Addresses, client_address
from .connection import Connection, Reply
from .rate_limit import Shares
from .socket import Outbox, Peer

# Past this many unanswered requests, besides one for each of its matches, a connection is not read.
# One that is playing is read on, and its further requests are refused.
_UNANSWERED = 32
# A client that goes on past its allowance is not read for a moment after so many refusals, which are not free.
_REFUSALS, _REST_S = 100, 0.02
# A frame that is larger is unpacked in the background, and a welcome with more moves is packed there.
_LARGE_BYTES, _MANY_PLIES = 8 << 10, 20_000
_STATE_PLIES = 500  # what a state counts for besides its moves
_FEW_GAMES = 10  # of a hello. Reading a game's options can mean building its board


class Gateway:
    def __init__(self, settings: Settings, services: Services, accounts: Accounts, dispatch: Dispatch) -> None:
        self.closing = False
        self.lan_url: str | None = None
        self.addresses = Addresses(settings.limits)
        self.settings = settings
        self.services = services
        self.dispatch = dispatch
        # For welcomes and large frames. They are apart from requests, so that a player in debt can come back to play.
        self.shares = Shares(settings.limits)
        self._accounts = accounts
        self._outbox = Outbox()

    async def serve(self, peer: ServerConnection) -> None:
        assert isinstance(peer, Peer) and peer.request is not None
        settings = self.settings
        address = client_address((peer.remote_address or [""])[0], peer.request.headers, settings.proxies)
        peer.outbox, peer.refusals = self._outbox, self.services.metrics.refusals
        peer.keep_alive(settings.ping_interval_s, settings.ping_timeout_s)
        conversation = Session(self, peer, address)
        try:
            with self.addresses.admit(address):
                await conversation.run()
        except Refused as refusal:
            conversation.turn_away(Reply(peer, None), refusal)
            await peer.wait_closed()

    async def sign_in(self, peer: Peer, address: str | None, hello: requests.Hello) -> tuple[Connection, str]:
        """With its token. Raises `Refused`."""
        signed = await self._accounts.sign_in(hello, lambda: self.addresses.count_account(address))
        games, ids = None, self.dispatch.hosted_games.ids
        if hello.games is not None:
            games = ids(hello.games) if len(hello.games) <= _FEW_GAMES else await in_background(ids, hello.games)
        connection = Connection(peer, signed.identity, signed.name, hello, games, self.settings.limits)
        connection.trusted |= signed.has_pass
        return connection, signed.token

    def admit(self, connection: Connection) -> None:
        """Raises `Refused`."""
        registry, client, most = self.dispatch.registry, connection.client, self.settings.limits.player_connections
        older = [each for each in registry.connections(connection.identity) if client and each.client == client]
        if len(registry.connections(connection.identity)) - len(older) >= most and not connection.trusted:
            raise Refused("busy", f"a player may have {most:,} connections at once; close one first")
        registry.arrive(connection)
        for each in older:
            self.dispatch.leave(each)
            each.send(events.Error(code="replaced", message="the same client has connected again"))
            self.services.tasks.start(each.peer.close(reason="replaced"))

    async def welcome(self, connection: Connection, token: str, reply: Reply) -> None:
        """It may take several turns of the loop, so news of the matches that it lists is held back to follow it."""
        hosted_games, extras = self.dispatch.hosted_games, dict[str, object]()
        connection.peer.hold()
        if connection.views or connection.admin:
            extras = {"public_url": self.settings.public_url, "lan_url": self.lan_url}
        if connection.views:
            extras["previews"] = await hosted_games.previews()
        matches = [state async for state in self.dispatch.registry.take_seats(connection)]
        welcome = events.Welcome(
            protocol=limits.PROTOCOL, name=connection.name, token=token, games=hosted_games.listing, matches=matches
        ).model_copy(update=extras)
        if sum(state.ply + _STATE_PLIES for state in matches) > _MANY_PLIES:
            message = await in_background(encode_in_parts, welcome, re=reply.id)
        else:
            message = encode(welcome, re=reply.id)
        reply.size += len(message)
        connection.peer.release(message)
        if connection.present:
            self.dispatch.welcomed(connection)


class Session:
    """Requests are begun in the order in which they come, and none waits to be read behind another's commit."""

    def __init__(self, gateway: Gateway, peer: Peer, address: str | None) -> None:
        self._gateway = gateway
        self._services = gateway.services
        self._limits = gateway.settings.limits
        self._running = gateway.dispatch.registry.running
        self._peer = peer
        self._address = address
        self._connection: Connection | None = None
        self._allowance = TokenBucket(self._limits.message_burst, self._limits.messages_per_s)
        self._refusals = 0
        self._unanswered = 0
        self._awaits_answers = False
        self._hello_timer: asyncio.TimerHandle | None = None

    async def run(self) -> None:
        late = Refused("unauthorized", f"say hello within {self._limits.hello_s} s of connecting")
        self._hello_timer = self._peer.loop.call_later(
            self._limits.hello_s, self.turn_away, Reply(self._peer, None), late
        )
        self._peer.listen(self._hear)
        try:
            await self._peer.wait_closed()
        finally:
            self._hello_timer.cancel()
            self._peer.listen(None)
            # When it is the server that leaves, everything stays as it is.
            if self._connection is not None and not self._gateway.closing:
                self._gateway.dispatch.leave(self._connection)
                self._gateway.dispatch.registry.hand_over(self._connection.identity)

    def turn_away(self, reply: Reply, refusal: Exception) -> None:
        reply.refuse(refusal)
        self._peer.listen(lambda _: None)  # so that its answer to the closing is read
        self._services.tasks.start(self._peer.close(CloseCode.POLICY_VIOLATION, "no hello was accepted"))

    def _listen_again(self) -> None:
        if not self._peer.connection_lost_waiter.done():
            self._peer.listen(self._hear)

    def _hear(self, frame: bytes | str) -> None:
        if self._gateway.closing:
            return
        read_ms = self._services.time.now_ms()
        if len(frame) > _LARGE_BYTES:
            self._peer.listen(None)
            self._services.tasks.start(self._hear_large(frame, read_ms))
            return
        try:
            request = decode_request(frame, self._limits.nesting)
        except BadFrame as bad:
            return self._refuse_frame(bad, len(frame))
        self._take(request, len(frame), read_ms)

    async def _hear_large(self, frame: bytes | str, read_ms: int) -> None:
        connection = self._connection
        from_organiser = connection is not None and connection.admin
        decode = partial(in_background, partial(decode_request, frame, self._limits.nesting, from_organiser))
        share = self._gateway.shares.of(connection.identity if connection else self._address)
        try:
            request = await (decode() if connection is not None and connection.trusted else share.run(decode))
        except Refused as refusal:
            self._listen_again()
            return self._refuse_frame(refusal, len(frame))
        if not self._gateway.closing:
            self._listen_again()
            self._take(request, len(frame), read_ms)

    def _refuse_frame(self, refusal: Refused, size: int) -> None:
        bad = refusal if isinstance(refusal, BadFrame) else BadFrame(str(refusal), code=refusal.code)
        if bad.is_hello and self._connection is None:
            return self.turn_away(Reply(self._peer, bad.id), bad)
        self._is_allowed(size)
        Reply(self._peer, bad.id, bad.match).refuse(bad)

    def _take(self, request: requests.AnyRequest, size: int, read_ms: int) -> None:
        peer, connection = self._peer, self._connection
        fields = request.__dict__  # pydantic makes the usual way to an attribute slow
        reply = Reply(peer, fields["id"], fields.get("match"))
        try:
            if connection is not None and type(request) is requests.Move:
                referee, ply, move = self._running.get(fields["match"]), fields["ply"], fields["move"]
                if referee is not None and referee.awaits(connection, ply, move):  # it is never limited
                    if self._unanswered or not referee.move_at_once(ply, move, fields["info"], read_ms, reply):
                        self._begin(connection, request, read_ms, reply)
                    return
            if not self._is_allowed(size):
                raise Refused("rate_limited", f"a connection may send {self._limits.messages_per_s} messages a second")
            if connection is None:
                self._hear_stranger(request, reply)
            elif self._is_behind(connection) and self._is_read_on(connection) and not self._is_urgent(request):
                raise Refused("rate_limited", f"during a match, at most {_UNANSWERED} requests may wait for an answer")
            else:
                self._begin(connection, request, read_ms, reply)
        except Exception as error:
            reply.refuse(error)

    def _is_allowed(self, size: int) -> bool:
        """A long message counts as several."""
        connection, count = self._connection, 1 + size // 1024
        if (connection is not None and connection.trusted) or self._allowance.take(count):
            return True
        self._refusals += count
        if self._refusals >= _REFUSALS:
            self._peer.listen(None)
            self._peer.loop.call_later(_REST_S * self._refusals / _REFUSALS, self._listen_again)
            self._refusals = 0
        return False

    def _hear_stranger(self, request: requests.AnyRequest, reply: Reply) -> None:
        if isinstance(request, requests.Ping):
            return reply.send(events.Pong())
        if not isinstance(request, requests.Hello):
            raise Refused("unauthorized", "say hello first")
        assert self._hello_timer is not None
        self._hello_timer.cancel()
        self._peer.listen(None)
        self._services.tasks.start(self._greet(request, reply))

    async def _greet(self, hello: requests.Hello, reply: Reply) -> None:
        try:
            connection, token = await self._gateway.sign_in(self._peer, self._address, hello)
            share, enter = self._gateway.shares.of(connection.identity), partial(self._enter, connection, token, reply)
            await (enter() if connection.trusted else share.run(enter))
            share.charge_for_answer(reply.size)
        except Exception as error:
            self.turn_away(reply, error)

    async def _enter(self, connection: Connection, token: str, reply: Reply) -> None:
        if connection.views:
            await self._gateway.dispatch.registry.prepare_views(connection.identity)
        if not self._peer.connection_lost_waiter.done():
            connection.allowance = self._allowance
            self._gateway.admit(connection)
            self._connection = connection
            await self._gateway.welcome(connection, token, reply)
            self._listen_again()

    def _begin(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        self._unanswered += 1
        self._services.tasks.start(self._answer(connection, request, read_ms, reply))
        if self._is_behind(connection) and (not self._is_read_on(connection) or self._is_urgent(request)):
            self._awaits_answers = True
            self._peer.listen(None)

    def _is_behind(self, connection: Connection) -> bool:
        return self._unanswered > _UNANSWERED + len(connection.playing)

    def _is_read_on(self, connection: Connection) -> bool:
        """Its requests wait for its share, and its next move must not lie unread behind them."""
        return bool(connection.playing) and not connection.trusted

    def _is_urgent(self, request: requests.AnyRequest) -> bool:
        return isinstance(request, requests.Ping) or self._gateway.dispatch.is_urgent(request)

    async def _answer(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        try:
            await self._gateway.dispatch.answer(connection, request, read_ms, reply)
        except Exception as error:
            reply.refuse(error)
        self._unanswered -= 1
        if self._awaits_answers:
            self._awaits_answers = False
            self._listen_again()
