"""A client that has signed in, and the way back to it."""

import asyncio
from dataclasses import dataclass
from typing import NamedTuple

from ...games.catalog import without_seed
from ...protocol import events
from ...protocol.codec import encode, encode_in_parts
from ...protocol.requests import Hello, LastWords, RequestId, Role
from ...records.playing import Seat
from ...storage.background import give_way, in_background
from ..limits import Limits
from .rate_limit import TokenBucket
from .socket import Socket


class Identity(NamedTuple):
    """Who a connection speaks for. A ladder's entrant is apart from any account of the same name.

    So is its copy on each worker, and a match therefore never passes from one worker to another.
    """

    key: str
    ladder_key: str | None = None
    worker: str | None = None

    @classmethod
    def of(cls, seat: Seat, ladder_key: str | None) -> "Identity":
        return cls(seat.player_key, ladder_key, seat.worker)


async def encode_large(event: events.Event, **changes: object) -> bytes:
    """Encode an event in the background, resting now and then while there is play."""
    return await in_background(encode_in_parts, event, give_way, **changes)


class Connection:
    def __init__(
        self,
        socket: Socket,
        hello: Hello,
        *,
        address: str | None,
        identity: Identity,
        name: str,
        has_pass: bool,
        games: frozenset[str] | None,
        limits: Limits,
        allowance: TokenBucket,
    ) -> None:
        self.socket = socket
        self.address = address  # that limits count against
        self.identity = identity
        self.name = name
        self.client = hello.client
        self.bot = hello.bot
        self.version = hello.version
        self._game_versions = {} if hello.ladder else hello.game_versions or {}
        self.views = hello.views
        self.follows_takebacks = hello.takebacks
        self.admin = hello.admin_token is not None  # a wrong one never gets this far
        self.has_pass = has_pass
        self.trusted = self.admin or has_pass  # whether the organiser runs it, so that few limits apply
        self.slots = hello.slots if identity.worker and not identity.ladder_key else None  # only a worker has any
        self.roles = self._roles()
        self.games = games  # the ids of those that it plays, without seeds; None for all
        self.capacity = (hello.capacity or 1) if hello.bot else None
        self.limits = limits
        self.allowance = allowance  # of messages
        self.present = True
        self.siblings = [self]  # all of its player's connections
        self.playing: set[str] = set()  # the ids of matches, as is `watching`
        self.watching: set[str] = set()
        self.promised: set[str] = set()  # challenges in which it holds a seat
        self.last_words: dict[str, asyncio.Future[LastWords]] = {}  # that it has been asked for, by match

    def _roles(self) -> frozenset[Role]:
        if self.identity.worker is not None:
            return frozenset({Role.ANYONE, Role.WORKER if self.slots else Role.PLAYER})
        is_entrant = self.identity.ladder_key is not None
        held = {
            Role.ANYONE: True,
            Role.PLAYER: True,
            Role.SIGNED_IN: True,
            Role.NON_ENTRANT: not is_entrant,
            Role.HOUSE: self.trusted and not is_entrant,
            Role.ORGANISER: self.admin,
        }
        return frozenset(role for role in held if held[role])

    def send(self, event: events.Event) -> None:
        self.socket.send(encode(event))

    async def send_large(self, event: events.Event, **changes: object) -> None:
        self.socket.send(await encode_large(event, **changes))

    def send_away(self, why: str) -> None:
        """Close it, and tell its client not to come back."""
        self.send(events.Error(code="replaced", message=why))
        self.socket.close(reason="replaced")

    def dismiss(self, why: str) -> None:
        """Send a ladder's bot away. From now on it is given no match, though its socket has yet to close."""
        self.capacity = 0
        self.send_away(why)

    @property
    def is_players_bot(self) -> bool:
        """Whether it is a bot that the organiser does not run. Its few places must not be held for long."""
        return self.bot and not self.trusted

    def plays(self, game_id: str) -> bool:
        return self.games is None or without_seed(game_id) in self.games

    def has_room(self) -> bool:
        return self.why_full() is None

    def why_full(self) -> str | None:
        """Say why it can take no more matches, if so. A challenge in which it holds a seat counts as one."""
        if self.capacity is not None and len(self.playing) + len(self.promised) >= self.capacity:
            return "this connection has no room for another match"
        most = self.limits.bot_matches if self.bot else self.limits.player_matches
        held = 0 if self.bot else len(self.playing)  # each of a person's connections has all of their matches
        for each in self.siblings:
            held += len(each.promised) + (len(each.playing) if each.bot else 0)
        return None if held < most or self.trusted else f"a player may have {most:,} matches and challenges at once"

    def seat(self, game_id: str) -> Seat:
        version = self._game_versions.get(without_seed(game_id), self.version)
        return Seat(self.identity.key, self.name, self.bot, version, self.identity.worker)


@dataclass(slots=True)
class Reply:
    """The way back for one request's direct answer."""

    socket: Socket
    id: RequestId | None = None
    match: str | None = None  # the request's, which an error names
    size: int = 0  # the bytes that it has sent

    def send(self, event: events.Event) -> None:
        self._write(encode(event, re=self.id))

    async def send_large(self, event: events.Event) -> None:
        """Later news may overtake this answer, so none must depend on it."""
        self._write(await encode_large(event, re=self.id))

    def ok(self, challenge: str | None = None, rated: bool | None = None) -> None:
        """Only a request with an id is answered so."""
        if self.id is not None:
            self.send(events.Ok(challenge=challenge, rated=rated))

    def _write(self, message: bytes) -> None:
        self.size += len(message)
        self.socket.send(message)
