"""The lobby's lists: who is online, who seeks a match, and what is being played."""

import asyncio
from itertools import islice

from ...protocol import events
from ...protocol.codec import encode
from ...protocol.maps import ListedTerms
from ..net.connection import Connection, Reply
from ..play.registry import MatchRegistry
from ..play.terms import Terms
from ..runtime.tasks import Tasks
from .seeks import Seeks

_LISTED = 100
_REFRESH_S = 0.4
_READERS_PER_ITERATION = 50


class LobbyListing:
    """Sends the lists to their readers. It polls the registry, and only while it has a reader, so play pays nothing."""

    def __init__(self, tasks: Tasks, registry: MatchRegistry, seeks: Seeks) -> None:
        self._tasks = tasks
        self._registry = registry
        self._seeks = seeks
        self._readers: dict[Connection, bytes] = {}  # with what each was last told
        self._refreshing: asyncio.Task[object] | None = None

    def read(self, connection: Connection, follow: bool, reply: Reply) -> None:
        lobby = self._snapshot()
        reply.send(lobby)
        if not follow:
            self._readers.pop(connection, None)
            return
        self._readers[connection] = encode(lobby)
        if self._refreshing is None or self._refreshing.done():
            self._refreshing = self._tasks.start(self._refresh())

    async def _refresh(self) -> None:
        while self._readers:
            await asyncio.sleep(_REFRESH_S)
            frame = encode(self._snapshot())
            for number, reader in enumerate(list(self._readers), 1):
                if not reader.present:
                    self._readers.pop(reader, None)
                elif self._readers.get(reader, frame) != frame:
                    self._readers[reader] = frame
                    reader.socket.send(frame)
                if number % _READERS_PER_ITERATION == 0:
                    await asyncio.sleep(0)

    def _snapshot(self) -> events.Lobby:
        registry = self._registry
        house = (registry.connections(identity)[0] for identity in registry.house)
        others = (each for each in registry.everyone() if _plays(each) and each.identity not in registry.house)
        seeks = islice(self._seeks.listing(), _LISTED)
        newest = (referee.match for referee in reversed(registry.running.values()) if referee.announced)
        return events.Lobby(
            house=sorted((each.name for each in house if _plays(each)), key=lambda name: (len(name), name)),
            online=[{"name": each.name, "bot": each.bot} for each in islice(others, _LISTED)],
            seeks=[{"by": connection.name, **_terms(terms)} for terms, connection in seeks],
            matches=[
                {"match": match.id, "players": [seat.name for seat in match.seats], **_terms(match.terms)}
                for match in islice(newest, _LISTED)
            ],
        )


def _plays(connection: Connection) -> bool:
    """Say whether it can be challenged. A ladder's entrant cannot, nor a client that said it plays no games."""
    return connection.identity.ladder_key is None and connection.games != frozenset()


def _terms(terms: Terms) -> ListedTerms:
    return ListedTerms(game=terms.game.id, time=terms.time.written() if terms.time else None, rated=terms.rated)
