"""Matches proposed to named players, by a player or by a ladder. One begins when every seat is taken."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

from ...games.errors import quoted
from ...protocol import events, requests
from ...protocol.codec import encode
from ...protocol.errors import Refused
from ...protocol.names import name_key
from ..ids import new_id
from ..net.connection import Connection, Identity, Reply
from ..play import announcements
from ..play.match import SHORT_ABSENCE_MS
from ..play.registry import MatchRegistry
from ..play.terms import Terms
from ..play.timekeeper import Timekeeper


@dataclass(eq=False)
class Challenge:
    """A proposed match. `taken` has the connections that have accepted, and `owner` is None if a ladder made it."""

    terms: Terms
    by: str
    seats: list[Identity]
    owner: Connection | None = None
    versions: dict[Identity, str | None] = field(default_factory=dict)  # where a seat is for one version of a bot
    on_dropped: Callable[[], None] | None = None
    taken: dict[Identity, Connection] = field(default_factory=dict)
    id: str = field(default_factory=lambda: new_id(20))

    def suits(self, connection: Connection) -> bool:
        identity = connection.identity
        return identity in self.seats and self.versions.get(identity, connection.version) == connection.version

    def event(self) -> events.Challenged:
        return announcements.challenged(self.id, self.terms, self.by)


class Challenges:
    """`on_freed` is told the players of each challenge that is dropped, since they may have room again."""

    def __init__(self, registry: MatchRegistry, time: Timekeeper, on_freed: Callable[[list[Identity]], None]) -> None:
        self._time = time
        self._on_freed = on_freed
        self._registry = registry
        self._open: dict[str, Challenge] = {}
        self._concerning: dict[Identity, dict[str, Challenge]] = {}  # those with a seat for each player

    def able(self, identity: Identity, terms: Terms) -> list[Connection]:
        """Return the player's connections that could take a seat now."""
        return [each for each in self._registry.connections(identity) if each.plays(terms.game.id) and each.has_room()]

    def lay_out(self, connection: Connection, request: requests.Challenge, terms: Terms) -> list[Identity | None]:
        """Decide who is to sit where. None is a seat for whoever comes. Raises `Refused`."""
        count = terms.game.seats
        if len(request.opponents) != count - 1:
            raise Refused("bad_message", f"`opponents` needs {count - 1} for {terms.game.id}: one for each other seat")
        if request.seat is not None and request.seat not in range(count):
            raise Refused("bad_message", f"`seat` must be from 0 to {count - 1}")
        self._require_room(connection, terms)
        seats = [None if name is None else self._opponent(name, terms) for name in request.opponents]
        seats.insert(random.randrange(count) if request.seat is None else request.seat, connection.identity)
        named = [each for each in seats if each is not None]
        if len(set(named)) < len(named):
            raise Refused("bad_message", "each seat needs a different player", "same_player")
        return seats

    def _require_room(self, connection: Connection, terms: Terms) -> None:
        limits = connection.limits
        if why := connection.why_full():
            raise Refused("busy", why)
        if sum(len(each.promised) for each in connection.siblings) >= limits.player_challenges:
            raise Refused("busy", f"a player may have {limits.player_challenges} challenges open; cancel some first")
        most = limits.player_given_plies
        if terms.opening and self._given_plies(connection.identity) + len(terms.opening) > most:
            raise Refused("busy", f"a player's challenges and matches may have {most:,} given moves; end some first")

    def _given_plies(self, identity: Identity) -> int:
        own = (each for each in self._concerning.get(identity, {}).values() if identity in each.taken)
        return self._registry.given_plies(identity) + sum(len(each.terms.opening) for each in own)

    def issue(self, connection: Connection, seats: list[Identity], terms: Terms, reply: Reply) -> None:
        challenge = Challenge(terms, connection.name, seats, owner=connection)
        reply.ok(challenge=challenge.id, rated=terms.rated)
        self.propose(challenge)

    def _opponent(self, name: str, terms: Terms) -> Identity:
        identity = Identity(name_key(name))
        connections = self._registry.connections(identity)
        if not connections:
            raise Refused("not_found", f"no player named {quoted(name)} is online", "offline")
        if not any(each.plays(terms.game.id) for each in connections):
            raise Refused("not_found", f"{connections[0].name} does not play {terms.game.id}")
        if not self.able(identity, terms):
            raise Refused("busy", f"{connections[0].name} has no room for another match")
        return identity

    def propose(self, challenge: Challenge) -> None:
        self._open[challenge.id] = challenge
        owner, message = challenge.owner, encode(challenge.event())
        for identity in challenge.seats:
            self._concerning.setdefault(identity, {})[challenge.id] = challenge
            if owner is None or identity != owner.identity:
                for connection in filter(challenge.suits, self.able(identity, challenge.terms)):
                    connection.socket.send(message)
        if owner is not None:
            self._take_seat(challenge, owner)

    def accept(self, connection: Connection, challenge_id: str, reply: Reply) -> None:
        challenge = self._addressed_to(connection, challenge_id)
        if connection.identity in challenge.taken:
            return reply.ok()
        if why := connection.why_full():
            if not any(map(challenge.suits, self.able(connection.identity, challenge.terms))):
                self.drop(challenge)
            raise Refused("busy", why)
        reply.ok()
        self._take_seat(challenge, connection)

    def decline(self, connection: Connection, challenge_id: str, reply: Reply) -> None:
        challenge = self._addressed_to(connection, challenge_id)
        reply.ok()
        self.drop(challenge)

    def cancel_all(self, connection: Connection) -> None:
        for challenge in [self._open[each] for each in connection.promised]:
            if challenge.owner is connection:
                self.drop(challenge)

    def remind(self, connection: Connection) -> None:
        """Tell a new connection what its player has been asked."""
        if not connection.has_room():
            return
        for challenge in self._concerning.get(connection.identity, {}).values():
            unanswered = challenge.suits(connection) and connection.identity not in challenge.taken
            if unanswered and connection.plays(challenge.terms.game.id):
                connection.send(challenge.event())

    def leave(self, connection: Connection) -> None:
        others = self._registry.connections(connection.identity)
        for challenge in list(self._concerning.get(connection.identity, {}).values()):
            # A bot's other connections may have been full, and so never asked. A ladder will ask again.
            asked = not challenge.versions and any(each.has_room() for each in others)
            unanswerable = challenge.suits(connection) and connection.identity not in challenge.taken and not asked
            if challenge.id in connection.promised or unanswerable:
                self.drop(challenge)

    def drop_all(self, identity: Identity) -> None:
        for challenge in list(self._concerning.get(identity, {}).values()):
            self.drop(challenge)

    def drop(self, challenge: Challenge) -> None:
        if self._close(challenge):
            for identity in challenge.seats:
                for connection in self._registry.connections(identity):
                    connection.send(events.Declined(challenge=challenge.id))
            if challenge.on_dropped is not None:
                challenge.on_dropped()
            self._on_freed(challenge.seats)

    def _addressed_to(self, connection: Connection, challenge_id: str) -> Challenge:
        challenge = self._open.get(challenge_id)
        if challenge is None or not challenge.suits(connection):
            raise Refused("not_found", "there is no such challenge; it may have been withdrawn")
        return challenge

    def _take_seat(self, challenge: Challenge, connection: Connection) -> None:
        challenge.taken[connection.identity] = connection
        connection.promised.add(challenge.id)
        if len(challenge.taken) == len(challenge.seats):
            self._close(challenge)
            self._registry.start(challenge.terms, [challenge.taken[identity] for identity in challenge.seats])
        elif connection.is_players_bot and challenge.owner not in (None, connection):
            # The seat takes one of the bot's places, which a third player who never answers would hold for ever.
            self._time.set_alarm(challenge, self._time.now_ms() + SHORT_ABSENCE_MS, lambda: self.drop(challenge))

    def _close(self, challenge: Challenge) -> bool:
        """Forget the challenge, and say whether it was still open."""
        if self._open.pop(challenge.id, None) is None:
            return False
        self._time.clear_alarm(challenge)
        for connection in challenge.taken.values():
            connection.promised.discard(challenge.id)
        for identity in challenge.seats:
            del self._concerning[identity][challenge.id]
            if not self._concerning[identity]:
                del self._concerning[identity]
        return True
