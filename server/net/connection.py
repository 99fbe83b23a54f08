"""A client that has signed in, and the way back to it."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import NamedTuple

from ...games import BrokenGame
from ...games.catalog import without_seed
from ...protocol import events
from ...protocol.codec import encode, encode_in_parts, pack
from ...protocol.errors import Refused
from ...protocol.requests import Hello, RequestId
from ...records.playing import Seat
from ...storage.background import give_way, in_background
from ...storage.errors import StorageError
from ..limits import Limits, TokenBucket
from ..play.match import NotAllowed
from .socket import Peer

log = logging.getLogger(__name__)


class Identity(NamedTuple):
    """Who a connection speaks for. A ladder's entrant is apart from any account of the same name."""

    key: str
    ladder_key: str | None = None


class Connection:
    allowance: TokenBucket  # of messages

    def __init__(
        self, peer: Peer, identity: Identity, name: str, hello: Hello, games: frozenset[str] | None, limits: Limits
    ) -> None:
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
        self.limits = limits
        self.siblings = [self]  # all of its player's connections
        self.playing: set[str] = set()
        self.watching: set[str] = set()
        self.promised: set[str] = set()  # challenges in which it holds a seat

    def send(self, event: events.Event) -> None:
        self.peer.write_one(encode(event))

    @property
    def is_players_bot(self) -> bool:
        """Whether it is a bot that the organiser does not run. Its few places must not be held for long."""
        return self.bot and not self.trusted

    def plays(self, game_id: str) -> bool:
        return self.games is None or without_seed(game_id) in self.games

    def has_room(self) -> bool:
        return self.why_full() is None

    def why_full(self) -> str | None:
        """A challenge in which it holds a seat counts as a match."""
        if self.capacity is not None and len(self.playing) + len(self.promised) >= self.capacity:
            return "this connection has no room for another match"
        most = self.limits.bot_matches if self.bot else self.limits.player_matches
        held = 0 if self.bot else len(self.playing)  # each of a person's connections has all of their matches
        for each in self.siblings:
            held += len(each.promised) + len(each.playing) * each.bot
        return None if held < most or self.trusted else f"a player may have {most:,} matches and challenges at once"

    def seat(self) -> Seat:
        return Seat(self.identity.key, self.name, self.bot, self.version)


@dataclass(slots=True)
class Reply:
    """The way back for one request's direct answer."""

    peer: Peer
    id: RequestId | None
    match: str | None = None
    size: int = 0  # the bytes that it has sent

    def send(self, event: events.Event) -> None:
        self.write(encode(event, re=self.id))

    async def send_large(self, event: events.Event) -> None:
        """For an answer that no later news depends on, since that may overtake it."""
        self.write(await in_background(encode_in_parts, event, give_way, re=self.id))

    def write(self, message: bytes) -> None:
        self.size += len(message)
        self.peer.write_one(message)

    def ok(self, **fields: object) -> None:
        """With any fields of `events.Ok`."""
        if self.id is not None:
            self.peer.write_one(pack({"re": self.id, "type": "ok", **fields}))

    def refuse(self, error: BaseException) -> None:
        refusal = _as_refusal(error)
        self.peer.refusals[refusal.code] += 1
        self.send(events.Error(code=refusal.code, message=str(refusal), match=self.match, cause=refusal.cause))


def _as_refusal(error: BaseException) -> Refused:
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
