"""Players who will play anyone, and are seated as soon as enough of them want the same terms."""

import random
from collections.abc import Iterator

from ...protocol.errors import Refused
from ..net.connection import Connection, Identity
from ..play.registry import MatchRegistry
from ..play.terms import Terms


class Seeks:
    def __init__(self, registry: MatchRegistry) -> None:
        self._registry = registry
        self._pools: dict[Terms, list[Connection]] = {}  # who seeks each, in the order of asking
        self._sought: dict[Connection, set[Terms]] = {}
        registry.on_end.append(lambda referee: self.retry(referee.identities))

    def add(self, connection: Connection, terms: Terms) -> None:
        """Add a seek, unless the connection has it already. Call `pair` after answering."""
        if terms not in self._sought.get(connection, ()):
            limits = connection.limits
            if sum(len(self._sought.get(each, ())) for each in connection.siblings) >= limits.player_seeks:
                raise Refused("busy", f"a player may have {limits.player_seeks} seeks open; cancel them first")
            if not connection.bot and (why := connection.why_full()):  # a bot's seek waits until it has room
                raise Refused("busy", why)
            self._sought.setdefault(connection, set()).add(terms)
            self._pools.setdefault(terms, []).append(connection)

    def pair(self, terms: Terms) -> None:
        chosen: dict[Identity, Connection] = {}
        for connection in self._pools.get(terms, []):
            if connection.has_room() and len(chosen) < terms.game.seats:
                chosen.setdefault(connection.identity, connection)
        if len(chosen) == terms.game.seats:
            players = random.sample(list(chosen.values()), len(chosen))
            for connection in players:
                self._withdraw(connection, terms)
            self._registry.start(terms, players)

    def listing(self) -> Iterator[tuple[Terms, Connection]]:
        return ((terms, each) for terms, pool in self._pools.items() for each in pool if each.has_room())

    def cancel(self, connection: Connection) -> None:
        for terms in list(self._sought.get(connection, ())):
            self._withdraw(connection, terms)

    def _withdraw(self, connection: Connection, terms: Terms) -> None:
        self._pools[terms].remove(connection)
        if not self._pools[terms]:
            del self._pools[terms]
        self._sought[connection].remove(terms)
        if not self._sought[connection]:
            del self._sought[connection]

    def retry(self, freed: list[Identity]) -> None:
        """Pair the seeks of these players again, since a bot that was full may have room now."""
        for identity in freed:
            for connection in self._registry.connections(identity):
                for terms in list(self._sought.get(connection, ())):
                    self.pair(terms)
