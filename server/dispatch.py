"""Takes each request of a signed-in connection to the part of the server that answers it."""

from __future__ import annotations

from typing import assert_never

from ..protocol import events, requests
from ..protocol.errors import Refused
from ..storage.archive import Archive
from . import queries
from .challenges import Challenges
from .connection import Connection, Reply
from .hall import Hall
from .ladders import Ladders
from .match import Terms
from .referee import Services
from .seeks import Seeks
from .shelf import Shelf, position_after, require_playable


class Dispatch:
    def __init__(self, services: Services, archive: Archive, shelf: Shelf, admin_token: str) -> None:
        self.shelf = shelf
        self.hall = Hall(services, archive)
        self._archive = archive
        self._seeks = Seeks(self.hall)
        self._challenges = Challenges(self.hall)
        self._ladders = Ladders(services, archive, self.hall, self._challenges, shelf, admin_token)

    def welcomed(self, connection: Connection) -> None:
        self._challenges.remind(connection)
        self._ladders.arrive(connection)

    def leave(self, connection: Connection) -> None:
        if connection.present:
            self.hall.leave(connection)
            self._seeks.cancel(connection)
            self._challenges.leave(connection)
            self._ladders.leave(connection)

    async def handle(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        """Raises `Refused`. A move still counts if its connection has closed since, but nothing new may begin."""
        match request:
            case requests.Move():
                await (await self.hall.find(request.match)).move(connection, request, read_ms, reply)
            case requests.Resign():
                await (await self.hall.find(request.match)).resign(connection, request, reply)
            case requests.Draw():
                await (await self.hall.find(request.match)).draw(connection, request, reply)
            case _ if not connection.present:
                pass
            case requests.Watch():
                (await self.hall.find(request.match)).watch(connection, reply)
            case requests.Unwatch():
                if request.match in connection.watching:
                    self.hall.running[request.match].unwatch(connection)
                reply.ok()
            case requests.Seek():
                terms = Terms(self.shelf.find(request.game), request.time, request.rated)
                self._seeks.add(connection, terms)
                reply.ok()
                self._seeks.pair(terms)
            case requests.Challenge():
                game = self.shelf.find(request.game)
                require_playable(game, request.start, request.moves)
                start = request.start and game.start(request.start).to_text()
                terms = Terms(game, request.time, request.rated, start, tuple(request.moves))
                self._challenges.issue(connection, request, terms, reply)
            case requests.Accept():
                self._challenges.accept(connection, request.challenge, reply)
            case requests.Decline():
                self._challenges.decline(connection, request.challenge, reply)
            case requests.Cancel():
                if request.challenge is not None:
                    return self._challenges.decline(connection, request.challenge, reply)
                reply.ok()
                self._seeks.cancel(connection)
                self._challenges.cancel_all(connection)
            case requests.Position():
                state = position_after(self.shelf.find(request.game), request.start, request.moves)
                over = state.is_over()
                reply.send(events.Position(turn=None if over else state.turn, legal=[] if over else [*state.moves()]))
            case requests.Record():
                reply.send(await queries.record(self._archive, request.match))
            case requests.Matches():
                reply.send(await queries.matches(self._archive, request))
            case requests.OpenLadder():
                await self._ladders.open(connection, request, reply)
            case requests.CloseLadder():
                await self._ladders.close(request, reply)
            case requests.Ping():
                reply.send(events.Pong())
            case requests.Hello():
                raise Refused("bad_message", "this connection has said hello already")
            case _:
                assert_never(request)
