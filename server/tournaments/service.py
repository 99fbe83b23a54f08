"""Answers the requests about tournaments, and keeps a runner for each that has not finished."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import NamedTuple, assert_never

from ...games.errors import quoted
from ...ladder.tournament.state import NotPossible, Player, Tournament
from ...protocol import events, requests
from ...protocol.errors import Refused
from ...protocol.names import HOUSE_PREFIX, name_key
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.rows import Document
from ...storage.write.journal import wall_ms
from ..ids import new_id
from ..limits import Limits
from ..net.connection import Connection, Identity, Reply
from ..play.hosted_games import HostedGames
from ..play.registry import MatchRegistry
from ..play.services import Services
from . import reports
from .runner import Context, Runner, finished
from .stored import document_of, read_finished, read_tournament, read_unfinished
from .terms import settings_of

_LISTED_FINISHED = 20
_HOUR_MS = 3_600_000

Command = Callable[[Tournament], Tournament]


class _Origin(NamedTuple):
    address: str
    opened_at_ms: int


class Tournaments:
    def __init__(
        self, services: Services, archive: Archive, registry: MatchRegistry, hosted_games: HostedGames
    ) -> None:
        self._context = Context(services, registry, hosted_games)
        self._archive = archive
        self._runners: dict[str, Runner] = {}
        self._opening = asyncio.Lock()  # so that two requests cannot both take the last place
        self._origins: dict[str, _Origin] = {}  # of the tournaments that count against an address, by id
        registry.on_end.append(lambda referee: self._context.house_matches.discard(referee.match.id))

    async def recover(self, wait_ms: int) -> None:
        """Call it after the matches have been taken up."""
        referees = dict(self._context.registry.running)  # as they are now, since a match may end during the reading
        for tournament_id, opened_at_ms, tournament in await self._archive.read(read_unfinished):
            self._run(tournament_id, opened_at_ms, tournament).take_up(referees, wait_ms)

    def _run(self, tournament_id: str, opened_at_ms: int, tournament: Tournament) -> Runner:
        runner = self._runners[tournament_id] = Runner(self._context, tournament_id, opened_at_ms, tournament)
        self._context.services.tasks.start(runner.run()).add_done_callback(lambda _: self._runners.pop(tournament_id))
        return runner

    @asynccontextmanager
    async def renaming(self, guest: Identity, player: Identity, name: str) -> AsyncIterator[dict[str, Document]]:
        """Give a guest's places and tournaments to a name. The block must store the documents that it gets, by id."""
        documents = {}
        async with AsyncExitStack() as stack:
            for runner in [each for each in self._runners.values() if each.tournament.concerns(guest.key)]:
                change = runner.changing(lambda now: now.rename(guest.key, player.key, name))
                documents[runner.id] = await stack.enter_async_context(change)
            yield documents

    async def void(self, match_id: str) -> None:
        """Call it once the match has been stored as void."""
        for runner in list(self._runners.values()):
            await runner.void(match_id)

    async def answer(self, connection: Connection, request: requests.TournamentRequest, reply: Reply) -> None:
        match request:
            case requests.OpenTournament():
                reply.send(await (await self._open(connection, request)).report())
            case requests.Tournaments():
                await reply.send_large(await self._listing())
            case requests.Tournament():
                await self._show(connection, request, reply)
            case _:
                reply.send(await self._change(connection, request))

    async def _open(self, connection: Connection, request: requests.OpenTournament) -> Runner:
        tournament = Tournament(await in_background(settings_of, self._context.hosted_games, connection, request))
        async with self._opening:
            self._require_room(connection)
            tournament_id, now_ms = new_id(8), wall_ms()
            await self._context.services.journal.add_tournament(tournament_id, now_ms, document_of(tournament))
            if connection.address is not None and not connection.trusted:
                self._origins[tournament_id] = _Origin(connection.address, now_ms)
            return self._run(tournament_id, now_ms, tournament)

    def _require_room(self, connection: Connection) -> None:
        if connection.trusted:
            return
        limits, tournaments = connection.limits, (each.tournament for each in self._runners.values())
        owners = [each.settings.owner for each in tournaments if each.status != "finished"]
        if owners.count(connection.identity.key) >= limits.player_tournaments:
            raise Refused("busy", f"a player may have {limits.player_tournaments} tournaments open; end one first")
        if len(owners) >= limits.tournaments:
            raise Refused("busy", f"this server has {limits.tournaments} tournaments open, and no room for more")
        # Guests cost nothing, so without this one visitor could take every place, or open and end them without end.
        since_ms = wall_ms() - _HOUR_MS
        self._origins = {
            key: each for key, each in self._origins.items() if key in self._runners or each.opened_at_ms > since_ms
        }
        if sum(each.address == connection.address for each in self._origins.values()) >= limits.address_tournaments:
            counted = "tournaments that are unfinished or less than an hour old"
            raise Refused("rate_limited", f"an address may have {limits.address_tournaments} {counted}")

    async def _listing(self) -> events.Tournaments:
        live = {each.id: each.tournament for each in reversed(self._runners.values())}
        past = await self._archive.read(read_finished, _LISTED_FINISHED)
        return events.Tournaments(tournaments=[reports.listed(*each) for each in (live | past).items()])

    async def _show(self, connection: Connection, request: requests.Tournament, reply: Reply) -> None:
        """A connection follows one tournament at a time."""
        runner = self._runners.get(request.tournament)
        if runner is None:
            tournament = await self._archive.read(read_tournament, request.tournament)
            return await reply.send_large(await in_background(reports.report, request.tournament, tournament))
        reply.send(await runner.report())
        if request.follow:
            for other in self._runners.values():
                other.followers.discard(connection)
            runner.followers.add(connection)
        else:
            runner.followers.discard(connection)

    async def _change(self, connection: Connection, request: requests.TournamentCommand) -> events.Tournament:
        if (runner := self._runners.get(request.tournament)) is None:
            await self._archive.read(read_tournament, request.tournament)
            raise finished()
        try:
            await runner.change(self._command(connection, request, runner.tournament))
        except NotPossible as error:
            raise Refused("bad_message", str(error)) from None
        return await runner.report()

    def _command(self, connection: Connection, request: requests.TournamentCommand, tournament: Tournament) -> Command:
        """Check the connection's right to a request, and return what is to be done."""
        settings, own_key = tournament.settings, connection.identity.key
        name = request.name if isinstance(request, requests.JoinTournament | requests.LeaveTournament) else ""
        key = own_key if name is None else name_key(name)
        if key != own_key and own_key != settings.owner and not connection.admin:
            raise Refused("unauthorized", f"only {settings.by}, who opened this tournament, can do that")
        match request:
            case requests.JoinTournament():
                joiner = connection if key == own_key else self._house_bot(name or "")
                if not joiner.plays(settings.game):
                    raise Refused("not_found", f"{joiner.name} does not play {settings.game}")
                player = Player(key, joiner.name, joiner.bot)
                return partial(_enter, player, connection.limits)
            case requests.LeaveTournament():
                if key != own_key and tournament.place_of(key) is None:
                    raise Refused("not_found", f"this tournament has no player named {name}")
                # A house bot never comes back unasked, so the owner is left free to enter it again.
                bars = key != own_key and not key.startswith(HOUSE_PREFIX)
                return lambda now: now.leave(key, for_good=bars)
            case requests.StartTournament():
                return Tournament.start
            case requests.EndTournament():
                return Tournament.end
            case _:
                assert_never(request)

    def _house_bot(self, name: str) -> Connection:
        registry, identity = self._context.registry, Identity(name_key(name))
        if identity not in registry.house:
            raise Refused("not_found", f"no house bot {quoted(name)} is online; any other player joins by itself")
        return registry.connections(identity)[0]


def _enter(player: Player, limits: Limits, tournament: Tournament) -> Tournament:
    """House bots play one another with nobody there, on the server's own processor, so only a few may enter."""
    after = tournament.enter(player, limits.tournament_players)
    house_bots = sum(each.key.startswith(HOUSE_PREFIX) and not each.withdrawn for each in after.players)
    if player.key.startswith(HOUSE_PREFIX) and house_bots > limits.tournament_house_bots:
        raise Refused("busy", f"a tournament may have {limits.tournament_house_bots} house bots")
    return after
