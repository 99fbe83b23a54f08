"""Lets a client in: has its hello checked by `accounts`, makes its `Connection`, and welcomes it."""

from functools import partial

from ..protocol import constants, events, requests
from ..protocol.codec import encode
from ..protocol.errors import Refused
from ..storage.background import in_background
from .dispatch import Dispatch
from .guests import Guests
from .net.addresses import Addresses
from .net.connection import Connection, Reply, encode_large
from .net.rate_limit import Shares, TokenBucket
from .net.socket import Socket
from .settings import Settings

_MANY_PLIES = 20_000  # a welcome with more is packed in the background
_STATE_PLIES = 500  # what each of its matches counts for besides its moves
_FEW_GAMES = 10  # of a hello. More are read in the background, since a game's options can mean building its board


class Gateway:
    def __init__(self, settings: Settings, dispatch: Dispatch, guests: Guests) -> None:
        self.closing = False  # whether the server is stopping
        self.lan_url: str | None = None
        self.dispatch = dispatch
        self.registry = dispatch.registry
        self.addresses = Addresses(settings.limits)
        # For welcomes and large frames. They are apart from requests, so that a player in debt can come back to play.
        self.shares = Shares(settings.limits)
        self._settings = settings
        self._accounts = dispatch.accounts
        self._guests = guests
        self._hosted_games = dispatch.hosted_games

    async def sign_in(
        self, socket: Socket, address: str | None, hello: requests.Hello, allowance: TokenBucket
    ) -> tuple[Connection, str]:
        """Return a connection for a hello, and the token by which it can come back. Raises `Refused`."""
        on_new = partial(self.addresses.count_account, address)
        signed_in = await self._accounts.sign_in(hello, on_new, self._guests.give_name)
        games, ids = None, self._hosted_games.ids
        if hello.games is not None:
            games = ids(hello.games) if len(hello.games) <= _FEW_GAMES else await in_background(ids, hello.games)
        connection = Connection(
            socket,
            hello,
            address=address,
            identity=signed_in.identity,
            name=signed_in.name,
            has_pass=signed_in.has_pass,
            games=games,
            limits=self._settings.limits,
            allowance=allowance,
        )
        return connection, signed_in.token

    def admit(self, connection: Connection) -> None:
        """Count it as present, in place of any older connection of the same client. Raises `Refused`."""
        others, most = self.registry.connections(connection.identity), self._settings.limits.player_connections
        older = [each for each in others if connection.client and each.client == connection.client]
        if len(others) - len(older) >= most and not connection.trusted:
            raise Refused("busy", f"a player may have {most:,} connections at once; close one first")
        self.registry.arrive(connection)
        for each in older:
            self.dispatch.leave(each)
            each.send_away("the same client has connected again")

    async def welcome(self, connection: Connection, token: str, reply: Reply) -> None:
        """Other tasks may run meanwhile, so news of the matches that it lists is held back to follow it."""
        connection.socket.hold()
        makes_links = connection.views or connection.admin
        welcome = events.Welcome(
            protocol=constants.PROTOCOL,
            name=connection.name,
            token=token,
            games=self._hosted_games.listing,
            previews=await self._hosted_games.previews() if connection.views else None,
            public_url=self._settings.public_url if makes_links else None,
            lan_url=self.lan_url if makes_links else None,
            organiser_pass=self._accounts.organiser_pass() if connection.views and connection.admin else None,
            matches=[state async for state in self.registry.take_seats(connection)],
        )
        is_large = sum(state.ply + _STATE_PLIES for state in welcome.matches) > _MANY_PLIES
        message = await encode_large(welcome, re=reply.id) if is_large else encode(welcome, re=reply.id)
        reply.size += len(message)
        connection.socket.release(message)
        if connection.present:
            self.dispatch.arrive(connection)

    def leave(self, connection: Connection) -> None:
        if not self.closing:  # when it is the server that leaves, everything stays as it is
            self.dispatch.leave(connection)
            self.registry.hand_over(connection.identity)
