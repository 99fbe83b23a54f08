"""Takes each request of a signed-in connection to the part of the server that answers it."""

from __future__ import annotations

from typing import Any, assert_never

from ..protocol import events, requests
from ..protocol.errors import Refused
from ..protocol.names import HOUSE_PREFIX, name_key
from ..protocol.timecontrol import MoveTime
from ..storage.archive import Archive
from . import explorer, queries
from .accounts import Accounts
from .challenges import Challenges
from .connection import Connection, Identity, Reply
from .hall import Hall
from .invitations import Invitations
from .ladders import Ladders
from .leaderboards import Leaderboards
from .match import Terms
from .noticeboard import Noticeboard
from .referee import Services
from .reviews import Reviews
from .seeks import Seeks
from .shelf import Shelf, require_playable
from .statistician import Statistician

_LEAST_HOUSE_MOVE_MS, _USUAL_MOVES = 100, 50


class Dispatch:
    def __init__(
        self, services: Services, archive: Archive, shelf: Shelf, accounts: Accounts, statistician: Statistician
    ) -> None:
        self.shelf = shelf
        self.hall = Hall(services, archive, shelf)
        self._archive = archive
        self._seeks = Seeks(self.hall)
        self._challenges = Challenges(self.hall, services.time, self._seeks.retry)
        self.invitations = Invitations(services.journal, archive, self.hall)
        self._noticeboard = Noticeboard(services.tasks, self.hall, self._seeks)
        self._ladders = Ladders(services, archive, self.hall, self._challenges, shelf, accounts)
        self._leaderboards = Leaderboards(archive, self.hall)
        self.reviews = Reviews(services.journal, archive, shelf, services.limits)
        self._accounts = accounts
        self._journal = services.journal
        self._statistician = statistician
        self.hall.on_end.append(lambda _: statistician.nudge())

    def welcomed(self, connection: Connection) -> None:
        self._challenges.remind(connection)
        self.invitations.remind(connection)
        self._ladders.arrive(connection)

    def leave(self, connection: Connection) -> None:
        if connection.present:
            self.hall.leave(connection)
            self._seeks.cancel(connection)
            self._challenges.leave(connection)
            self._ladders.leave(connection)
            self.reviews.leave(connection)

    async def handle(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        """Raises `Refused`. A move still counts if its connection has closed since, but nothing new may begin."""
        match request:
            case requests.Move():
                await (await self.hall.find(request.match)).move(connection, request, read_ms, reply)
            case requests.Resign():
                await (await self.hall.find(request.match)).resign(connection, request, reply)
            case requests.Draw():
                await (await self.hall.find(request.match)).draw(connection, request, reply)
            case requests.Abort():
                await (await self.hall.find(request.match)).call_off(connection, request, reply)
            case _ if not connection.present:
                pass
            case requests.Watch():
                await self.hall.watch(connection, request.match, reply)
            case requests.Unwatch():
                if request.match in connection.watching:
                    self.hall.running[request.match].unwatch(connection)
                reply.ok()
            case requests.Seek() | requests.Challenge() if connection.identity.ladder_key is not None:
                raise Refused("unauthorized", "a ladder's entrant plays only in its ladder")
            case requests.Seek():
                game = self.shelf.find(request.game)
                require_playable(game, None, ())
                terms = Terms(game, request.time, request.rated and self.shelf.may_rate(game))
                self._seeks.add(connection, terms)
                reply.ok()
                self._seeks.pair(terms)
            case requests.Challenge():
                await self._challenge(connection, request, reply)
            case requests.Accept() if request.challenge in self.invitations:
                await self.invitations.accept(connection, request.challenge, reply)
            case requests.Accept():
                self._challenges.accept(connection, request.challenge, reply)
            case requests.Decline() | requests.Cancel():
                if request.challenge is None:
                    reply.ok()
                    self._seeks.cancel(connection)
                    self._challenges.cancel_all(connection)
                elif request.challenge in self.invitations:
                    await self.invitations.decline(connection, request.challenge, reply)
                else:
                    self._challenges.decline(connection, request.challenge, reply)
            case requests.Invitation():
                reply.send(await self.invitations.look_up(request.challenge))
            case requests.Lobby():
                self._noticeboard.read(connection, request.follow, reply)
            case requests.Position():
                reply.send(queries.position(self.shelf.find_stored(request.game), request))
            case requests.Player():
                online = bool(self.hall.connections(Identity(name_key(request.name))))
                reply.send(await queries.player(self._archive, request.name, online))
            case requests.Record():
                reply.send(await queries.record(self._archive, request.match))
            case requests.Matches():
                reply.send(await queries.matches(self._archive, request))
            case requests.Export():
                reply.send(await queries.export(self._archive, request))
            case requests.Stats():
                reply.send(await queries.stats(self._archive, request))
            case requests.Explore():
                game = self.shelf.find_stored(request.game)
                reply.send(await explorer.explore(self._archive, game, request, self._statistician.catch_up))
            case requests.Book() if connection.identity.ladder_key is not None:
                raise Refused("unauthorized", "a ladder's entrant plays without the book")
            case requests.Book():
                reply.send(await explorer.look_up(self._archive, self.shelf.find_stored(request.game), request))
            case requests.Review():
                reply.send(await self.reviews.ask(connection, request))
            case requests.HouseRequest() if not connection.trusted or connection.identity.ladder_key is not None:
                raise Refused("unauthorized", "only the searches of house bots and organisers are stored")
            case requests.Remember():
                await explorer.remember(self._journal, self.shelf.find_stored(request.game), request)
                reply.ok()
            case requests.TakeReview():
                self.reviews.take(connection, reply)
            case requests.Reviewed():
                await self.reviews.report(connection, request)
                reply.ok()
            case requests.Log():
                reply.send(await queries.log(self._archive, request.match, connection))
            case requests.Leaderboard():
                reply.send(await self._leaderboards.of(self.shelf.find(request.game)))
            case requests.Ladders():
                reply.send(await self._ladders.listing())
            case requests.Ladder():
                reply.send(await self._ladders.report(request.name, request.page))
            case requests.AdminRequest() if not connection.admin:
                raise Refused("unauthorized", "that is for an organiser, whose hello has the admin token")
            case requests.OpenLadder():
                await self._ladders.open(connection, request, reply)
            case requests.LadderOpenings():
                reply.send(await self._ladders.openings(request.name, request.first))
            case requests.CloseLadder():
                await self._ladders.close(request, reply)
            case requests.Void():
                await self._ladders.void(request.match)
                self._leaderboards.forget()
                self._statistician.nudge()
                reply.ok()
            case requests.Roster():
                self._hand_out(await self._accounts.enrol(request.add), reply)
            case requests.ResetToken():
                self._hand_out([await self._accounts.reset_token(request.name)], reply)
            case requests.Ping():
                reply.send(events.Pong())
            case requests.Hello():
                raise Refused("bad_message", "this connection has said hello already")
            case _:
                assert_never(request)

    async def _challenge(self, connection: Connection, request: requests.Challenge, reply: Reply) -> None:
        game = self.shelf.find(request.game)
        if len(request.moves) >= connection.limits.match_plies:
            raise Refused("bad_message", f"a match has at most {connection.limits.match_plies:,} plies")
        require_playable(game, request.start, request.moves)
        start = request.start if game.file else request.start and game.start(request.start).to_text()
        rated = request.rated and self.shelf.may_rate(game) and not _hurries_the_house(request)
        terms = Terms(game, request.time, rated, start, tuple(request.moves))
        seats = self._challenges.lay_out(connection, request, terms)
        if None in seats:
            await self.invitations.issue(connection, seats, terms, reply)
        else:
            self._challenges.issue(connection, [each for each in seats if each], terms, reply)

    def _hand_out(self, members: list[dict[str, Any]], reply: Reply) -> None:
        """Whoever is signed in with a token that has been replaced is put out."""
        reply.send(events.Roster(members=members))
        renewed = {name_key(member["name"]) for member in members if member["token"]}
        for player in list(self.hall.everyone()):
            if player.identity.key in renewed:
                for connection in self.hall.connections(player.identity):
                    connection.peer.drop()


def _hurries_the_house(request: requests.Challenge) -> bool:
    """House bots accept any clock, so one that they cannot keep would be a rated win for the asking."""
    time = request.time
    if time is None or not any(name and name_key(name).startswith(HOUSE_PREFIX) for name in request.opponents):
        return False
    move_ms = time.move_ms if isinstance(time, MoveTime) else time.base_ms // _USUAL_MOVES + time.increment_ms
    return move_ms < _LEAST_HOUSE_MOVE_MS
