"""Takes each request of a signed-in connection to the part of the server that answers it.

Whether the connection may make the request was settled when it was decoded, by the request's `role`.
"""

from dataclasses import dataclass
from functools import partial
from typing import assert_never

from ..protocol import events, requests
from ..protocol.errors import Refused
from ..storage.background import in_background
from ..storage.read.archive import Archive
from .accounts import Accounts
from .archive import queries
from .archive.leaderboards import Leaderboards
from .archive.positions import Positions
from .archive.review_queue import ReviewQueue
from .archive.stats_process import StatsProcess
from .course.service import Course
from .files.bundles import Bundles
from .files.games import UploadedGames
from .ladders.service import Ladders
from .lobby.service import Lobby
from .net.connection import Connection, Reply
from .net.rate_limit import Shares
from .play.hints import Hints
from .play.hosted_games import HostedGames
from .play.referee import Referee
from .play.registry import MatchRegistry
from .tournaments.service import Tournaments
from .workers.jobs import Jobs
from .workers.pool import Workers


@dataclass(frozen=True)
class Dispatch:
    shares: Shares
    registry: MatchRegistry
    lobby: Lobby
    hosted_games: HostedGames
    archive: Archive
    positions: Positions
    reviews: ReviewQueue
    hints: Hints
    stats_process: StatsProcess
    leaderboards: Leaderboards
    ladders: Ladders
    tournaments: Tournaments
    accounts: Accounts
    course: Course
    workers: Workers
    jobs: Jobs
    bundles: Bundles
    uploaded_games: UploadedGames

    def arrive(self, connection: Connection) -> None:
        """Tell the parts of the server about a connection that has been welcomed."""
        self.lobby.arrive(connection)
        self.ladders.arrive(connection)
        self.workers.arrive(connection)

    def leave(self, connection: Connection) -> None:
        if connection.present:
            self.registry.leave(connection)
            self.lobby.leave(connection)
            self.ladders.leave(connection)
            self.workers.leave(connection)
            self.reviews.leave(connection)
            self.hints.leave(connection)
            self.course.downloads.leave(connection)

    def referee_for(self, request: requests.AnyRequest) -> Referee | None:
        """Return the referee of a running match, if this is play in it. Such a request waits for no share.

        A move that is sent again does not count, since its answer holds the whole match. Nor does a takeback, which
        replays it.
        """
        referee = self.registry.running.get(request.match) if isinstance(request, requests.PlayRequest) else None
        if referee is None or (isinstance(request, requests.Move) and request.ply < referee.match.ply):
            return None
        return referee if referee.announced and not isinstance(request, requests.Takeback) else None

    async def answer(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        """Answer any other request, out of the player's share of the server's time. Raises `Refused`."""
        share = self.shares.of(connection.identity)
        # A ping waits only for a short rest, so that it keeps its order.
        if connection.trusted or (isinstance(request, requests.Ping) and not share.is_resting):
            return await self._route(connection, request, read_ms, reply)
        await share.run(partial(self._route, connection, request, read_ms, reply))
        share.charge_for_answer(reply.size)

    async def _route(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        if isinstance(request, requests.PlayRequest):
            referee = await self.registry.find(request.match)  # of a match that is over, a resent move or a takeback
            await referee.answer(connection, request, read_ms, reply)
        elif not connection.present:
            pass  # a move still counts if its connection has closed since, but nothing new may begin
        elif isinstance(request, requests.LobbyRequest):
            await self.lobby.answer(connection, request, reply)
        elif isinstance(request, requests.ArchiveRequest):
            await self._route_to_archive(connection, request, reply)
        elif isinstance(request, requests.LadderRequest):
            await self._route_to_ladders(connection, request, reply)
        elif isinstance(request, requests.TournamentRequest):
            await self.tournaments.answer(connection, request, reply)
        elif isinstance(request, requests.CourseRequest):
            answer = await self.course.answer(connection, request)
            if isinstance(answer, events.Ok):
                return reply.ok()
            await reply.send_large(answer)
        elif isinstance(request, requests.WorkerRequest):
            await self._route_to_workers(connection, request, reply)
        else:
            await self._route_the_rest(connection, request, reply)

    async def _route_to_archive(self, connection: Connection, request: requests.ArchiveRequest, reply: Reply) -> None:
        match request:
            case requests.Record() | requests.Matches() | requests.Export() | requests.Stats():
                await reply.send_large(await queries.answer(self.archive, request))
            case requests.Player():
                online = self.registry.is_online(request.name)
                await reply.send_large(await queries.player(self.archive, request.name, online))
            case requests.Log():
                reply.send(await queries.log(self.archive, request.match, connection))
            case requests.Prints():
                await reply.send_large(await queries.prints(self.archive, request.match, connection))
            case requests.Position():
                await reply.send_large(await self.positions.describe(request))
            case requests.Explore():
                await reply.send_large(await self.positions.explore(connection, request))
            case requests.Book():
                reply.send(await self.positions.look_up(connection, request))
            case requests.Remember():
                await self.positions.remember(request)
                reply.ok()
            case requests.Review():
                await reply.send_large(await self.reviews.ask(connection, request))
            case requests.TakeReview():
                self.reviews.take(connection, reply)
            case requests.Reviewed():
                await self.reviews.report(connection, request)
                reply.ok()
            case _:
                assert_never(request)

    async def _route_to_ladders(self, connection: Connection, request: requests.LadderRequest, reply: Reply) -> None:
        match request:
            case requests.Leaderboard():
                game = await in_background(self.hosted_games.find, request.game)
                await reply.send_large(await self.leaderboards.of(game))
            case requests.Ladders():
                await reply.send_large(await self.ladders.listing())
            case requests.Ladder():
                await reply.send_large(await self.ladders.page(request.name, request.page))
            case requests.OpenLadder():
                open_ladder = self.course.open_detached if request.detach else self.ladders.open
                await reply.send_large(await open_ladder(connection, request))
            case requests.LadderOpenings():
                await reply.send_large(await self.ladders.openings(request.name, request.first))
            case requests.CloseLadder():
                await reply.send_large(await self.ladders.close(request))
            case requests.ResumeLadder():
                await reply.send_large(await self.ladders.resume(request.name))
            case requests.Void():
                await self.ladders.void(request.match)
                await self.tournaments.void(request.match)
                self.leaderboards.forget()
                self.stats_process.nudge()
                reply.ok()
            case _:
                assert_never(request)

    async def _route_to_workers(self, connection: Connection, request: requests.WorkerRequest, reply: Reply) -> None:
        match request:
            case requests.Fetch():
                return reply.send(await self.bundles.part(request.files, request.offset))
            case requests.Workers():
                return reply.send(self.workers.listing())
            case requests.WorkerToken():
                return reply.send(events.WorkerToken(token=self.accounts.worker_token))
            case requests.CannotRun():
                self.ladders.note_unable(connection, request)
            case requests.JobDone():
                self.jobs.finish(connection, request)
            case requests.LastWords():
                if (awaited := connection.last_words.get(request.match)) is not None and not awaited.done():
                    awaited.set_result(request)
            case _:
                assert_never(request)
        reply.ok()

    async def _roster_after(self, connection: Connection, request: requests.RosterRequest) -> events.Roster:
        match request:
            case requests.Roster():
                return events.Roster(members=await self.accounts.enrol(request.add, request.remove))
            case requests.ResetToken():
                return events.Roster(members=[await self.accounts.reset_token(request.name)])
            case requests.ImportRoster():
                return await self.course.import_roster(connection, request)

    async def _route_the_rest(self, connection: Connection, request: requests.OtherRequest, reply: Reply) -> None:
        match request:
            case requests.Watch():
                await self.registry.watch(connection, request.match, reply)
            case requests.Unwatch():
                self.registry.unwatch(connection, request.match)
                reply.ok()
            case requests.Roster() | requests.ResetToken() | requests.ImportRoster():
                reply.send(roster := await self._roster_after(connection, request))
                # Whoever is signed in with a token that has been replaced is put out.
                self.registry.drop_players(member["name"] for member in roster.members if member["new"])
            case requests.Hint() | requests.TakeHint() | requests.Hinted():
                await self.hints.answer(connection, request, reply)
            case requests.Ping():
                reply.send(events.Pong())
            case requests.Hello():
                raise Refused("bad_message", "this connection has said hello already")
            case _:
                assert_never(request)
