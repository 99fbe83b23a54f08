"""Takes each request of a signed-in connection to the part of the server that answers it."""

from __future__ import annotations

from functools import partial
from typing import assert_never

from ..games import Game, State
from ..protocol import events, requests
from ..protocol.errors import ORGANISERS_ONLY, Refused
from ..protocol.maps.ladders import RosterMember
from ..protocol.names import name_key
from ..storage.background import in_background
from ..storage.read.archive import Archive
from .accounts import Accounts
from .archive import explorer, queries
from .archive.leaderboards import Leaderboards
from .archive.review_queue import ReviewQueue
from .archive.stats_process import StatsProcess
from .hosted_games import HostedGames
from .ladders.service import Ladders
from .lobby import terms as proposals
from .lobby.challenges import Challenges
from .lobby.invitations import Invitations
from .lobby.listing import LobbyListing
from .lobby.seeks import Seeks
from .net.connection import Connection, Identity, Reply
from .net.rate_limit import Shares
from .play.registry import MatchRegistry
from .services import Services


class Dispatch:
    def __init__(
        self,
        services: Services,
        archive: Archive,
        hosted_games: HostedGames,
        accounts: Accounts,
        stats_process: StatsProcess,
    ) -> None:
        self.hosted_games = hosted_games
        self.registry = MatchRegistry(services, archive, hosted_games)
        self._archive = archive
        self._shares = Shares(services.limits)
        self._seeks = Seeks(self.registry)
        self._challenges = Challenges(self.registry, services.time, self._seeks.retry)
        self.invitations = Invitations(services.journal, archive, self.registry)
        self._listing = LobbyListing(services.tasks, self.registry, self._seeks)
        self._ladders = Ladders(services, archive, self.registry, self._challenges, hosted_games, accounts)
        self._leaderboards = Leaderboards(archive, self.registry)
        self.reviews = ReviewQueue(services.journal, archive, hosted_games, services.limits)
        self._accounts = accounts
        self._journal = services.journal
        self._stats_process = stats_process
        self.registry.on_end.append(lambda _: stats_process.nudge())

    def welcomed(self, connection: Connection) -> None:
        self._challenges.remind(connection)
        self.invitations.remind(connection)
        self._ladders.arrive(connection)

    def leave(self, connection: Connection) -> None:
        if connection.present:
            self.registry.leave(connection)
            self._seeks.cancel(connection)
            self._challenges.leave(connection)
            self._ladders.leave(connection)
            self.reviews.leave(connection)

    async def answer(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        """All but play itself comes out of the player's share of the server's time. Raises `Refused`."""
        if connection.trusted or self.is_urgent(request):
            return await self._handle(connection, request, read_ms, reply)
        share = self._shares.of(connection.identity)
        if isinstance(request, requests.Ping) and not share.is_resting:  # a short rest changes the order of nothing
            return await self._handle(connection, request, read_ms, reply)
        await share.run(partial(self._handle, connection, request, read_ms, reply))
        share.charge_for_answer(reply.size)

    def is_urgent(self, request: requests.AnyRequest) -> bool:
        """A move that is sent again is not, since its answer holds the whole match."""
        if not isinstance(request, requests.Move | requests.Resign | requests.Draw | requests.Abort):
            return False
        referee = self.registry.running.get(request.match)
        return referee is not None and not (isinstance(request, requests.Move) and request.ply < referee.match.ply)

    async def _handle(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        """A move still counts if its connection has closed since, but nothing new may begin."""
        match request:
            case requests.Move():
                await (await self.registry.find(request.match)).move(connection, request, read_ms, reply)
            case requests.Resign():
                await (await self.registry.find(request.match)).resign(connection, request, reply)
            case requests.Draw():
                await (await self.registry.find(request.match)).draw(connection, request, reply)
            case requests.Abort():
                await (await self.registry.find(request.match)).call_off(connection, request, reply)
            case _ if not connection.present:
                pass
            case requests.Watch():
                await self.registry.watch(connection, request.match, reply)
            case requests.Unwatch():
                if request.match in connection.watching:
                    self.registry.running[request.match].unwatch(connection)
                reply.ok()
            case requests.Seek() | requests.Challenge() if connection.identity.ladder_key is not None:
                raise Refused("unauthorized", "a ladder's entrant plays only in its ladder")
            case requests.Seek():
                terms = await proposals.terms_of(self.hosted_games, request)
                if connection.present:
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
                self._listing.read(connection, request.follow, reply)
            case requests.Position():
                game = await self._stored_game(request)
                await reply.send_large(await in_background(queries.position, game, request))
            case requests.Player():
                online = bool(self.registry.connections(Identity(name_key(request.name))))
                await reply.send_large(await queries.player(self._archive, request.name, online))
            case requests.Record() | requests.Matches() | requests.Export() | requests.Stats():
                await reply.send_large(await queries.answer(self._archive, request))
            case requests.Explore():
                await reply.send_large(await self._explore(connection, request))
            case requests.Book() if connection.identity.ladder_key is not None:
                raise Refused("unauthorized", "a ladder's entrant plays without the book")
            case requests.Book():
                game = await self._stored_game(request)
                reply.send(await explorer.look_up(self._archive, game, request, self._contested(connection, game)))
            case requests.Review():
                await reply.send_large(await self.reviews.ask(connection, request))
            case requests.HouseRequest() if not connection.trusted or connection.identity.ladder_key is not None:
                raise Refused("unauthorized", "only the searches of house bots and organisers are stored")
            case requests.Remember():
                await explorer.remember(self._journal, await self._stored_game(request), request)
                reply.ok()
            case requests.TakeReview():
                self.reviews.take(connection, reply)
            case requests.Reviewed():
                await self.reviews.report(connection, request)
                reply.ok()
            case requests.Log():
                reply.send(await queries.log(self._archive, request.match, connection))
            case requests.Leaderboard():
                game = await in_background(self.hosted_games.find, request.game)
                await reply.send_large(await self._leaderboards.of(game))
            case requests.Ladders():
                await reply.send_large(await self._ladders.listing())
            case requests.Ladder():
                await reply.send_large(await self._ladders.report(request.name, request.page))
            case requests.AdminRequest() if not connection.admin:
                raise Refused("unauthorized", ORGANISERS_ONLY)
            case requests.OpenLadder():
                await self._ladders.open(connection, request, reply)
            case requests.LadderOpenings():
                await reply.send_large(await self._ladders.openings(request.name, request.first))
            case requests.CloseLadder():
                await self._ladders.close(request, reply)
            case requests.Void():
                await self._ladders.void(request.match)
                self._leaderboards.forget()
                self._stats_process.nudge()
                reply.ok()
            case requests.Roster():
                self._hand_out(await self._accounts.enrol(request.add, request.remove), reply)
            case requests.ResetToken():
                self._hand_out([await self._accounts.reset_token(request.name)], reply)
            case requests.Ping():
                reply.send(events.Pong())
            case requests.Hello():
                raise Refused("bad_message", "this connection has said hello already")
            case _:
                assert_never(request)

    async def _challenge(self, connection: Connection, request: requests.Challenge, reply: Reply) -> None:
        if len(request.moves) >= connection.limits.match_plies:
            raise Refused("bad_message", f"a match has at most {connection.limits.match_plies:,} plies")
        terms = await proposals.terms_of(self.hosted_games, request)
        if not connection.present:
            return
        seats = self._challenges.lay_out(connection, request, terms)
        if None in seats:
            await self.invitations.issue(connection, seats, terms, reply)
        else:
            self._challenges.issue(connection, [each for each in seats if each], terms, reply)

    async def _stored_game(self, request: requests.PositionRequest) -> Game:
        """A seed that is new runs the game's own code."""
        if self.hosted_games.offers(request.game):
            return self.hosted_games.find(request.game)
        return await in_background(self.hosted_games.find_stored, request.game)

    async def _explore(self, connection: Connection, request: requests.Explore) -> events.Explore:
        async def catch_up() -> bool:
            counting = self._stats_process.catch_up()
            return await (counting if connection.trusted else self._shares.of(connection.identity).step_aside(counting))

        game, with_search = await self._stored_game(request), connection.identity.ladder_key is None
        contested = self._contested(connection, game)
        return await explorer.explore(self._archive, game, request, catch_up, with_search, contested)

    def _contested(self, connection: Connection, game: Game) -> list[State]:
        """Where the book is shut to all but an organiser, since an entrant could ask under any other name."""
        return [] if connection.admin else self.registry.in_ladders(game)

    def _hand_out(self, members: list[RosterMember], reply: Reply) -> None:
        """Whoever is signed in with a token that has been replaced is put out."""
        reply.send(events.Roster(members=members))
        renewed = {name_key(member["name"]) for member in members if member["new"]}
        for player in list(self.registry.everyone()):
            if player.identity.key in renewed:
                for connection in self.registry.connections(player.identity):
                    connection.peer.drop()
