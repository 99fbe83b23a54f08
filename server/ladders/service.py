"""Opens and closes ladders for organisers, and passes each the news that concerns it."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Any

from ...games import Game
from ...protocol import events, requests
from ...protocol.errors import Refused
from ...protocol.names import name_key
from ...storage.background import in_background
from ...storage.read import ladders as stored_ladders
from ...storage.read.archive import Archive
from ...storage.rows import StoredLadder
from ..accounts import Accounts
from ..hosted_games import HostedGames
from ..lobby.challenges import Challenges
from ..net.connection import Connection, Reply
from ..play.referee import Referee
from ..play.registry import MatchRegistry
from ..services import Services
from . import opening
from .reports import StoppedReports
from .runner import LadderRunner
from .stored import LadderState, read_state

_LISTED = 100
_PAGE_MOVES = 50_000  # in one answer of openings, where each opening counts for ten more


class Ladders:
    """A ladder runs while its organiser is connected. Its schedule and results are in the database."""

    def __init__(
        self,
        services: Services,
        archive: Archive,
        registry: MatchRegistry,
        challenges: Challenges,
        hosted_games: HostedGames,
        accounts: Accounts,
    ) -> None:
        self._services = services
        self._archive = archive
        self._registry = registry
        self._challenges = challenges
        self._hosted_games = hosted_games
        self._accounts = accounts
        self._runs: dict[str, LadderRunner] = {}
        self._stopped = StoppedReports(archive)
        self._lock = asyncio.Lock()
        self._ended_while_loading: list[Referee] | None = None
        registry.on_end.append(self._match_ended)

    async def open(self, organiser: Connection, request: requests.OpenLadder, reply: Reply) -> None:
        """Create the ladder, go on with the one of that name, or change the one that this organiser is running."""
        key = name_key(request.name)
        game = self._hosted_games.find(request.game)
        async with self._lock:
            settings = await in_background(opening.read_settings, request, game)  # it runs the game's rules
            run = self._runs.get(key)
            if run is not None and run.organiser not in (None, organiser):
                raise Refused("busy", f"the ladder {run.state.name} is being run by another command")
            if request.dry_run:
                return await reply.send_large(await self._find_bounds(request, settings))
            if run is None:
                if await self._archive.ladder(key, whole=False) is None:
                    opening.merge(_new_state(request, settings), request, settings)  # a refusal must store nothing
                    await self._services.journal.add_ladder(key, request.name, settings)
                run = await self._load(key, game)
            state = run.state
            opening.merge(state, request, settings)
            self._runs[key] = run  # from here on it hears of every match that ends
            await self._services.journal.revise_ladder(key, state.settings, state.openings, state.anchor)
            run.take_charge(organiser, request.concurrency)
            run.review_entrants()
            await self._services.journal.extend_ladder(key, [vars(each) for each in state.schedule.entrants], [])
            local = [each.name for each in request.entrants if each.version is not None]
            passes = {name: self._accounts.pass_for(name, state.name) for name in local}
            run.advance()
            await reply.send_large((await run.news.publish()).model_copy(update={"passes": passes}))
        if not organiser.present:
            self.leave(organiser)

    async def _find_bounds(self, request: requests.OpenLadder, settings: dict[str, Any]) -> events.LadderPlan:
        state = _new_state(request, settings)
        with suppress(Refused):
            state = await self._archive.read(read_state, request.name)
        return await in_background(opening.find_bounds, state, request, settings)

    async def _load(self, key: str, game: Game) -> LadderRunner:
        # A match left from before a restart may end during the query, and be missed by it.
        ended: list[Referee] = []
        self._ended_while_loading = ended
        try:
            state = await self._archive.read(read_state, key)
        finally:
            self._ended_while_loading = None
        run = LadderRunner(state, game, self._services, self._registry, self._challenges)
        for referee in self._matches_of(key):
            run.adopt(referee.match)
        for referee in ended:
            if referee.match.terms.ladder_key == key:
                run.count(referee.match)
        return run

    async def close(self, request: requests.CloseLadder, reply: Reply) -> None:
        """With `finish`, running matches are played out, and the organiser hears when they have been."""
        run = self._runs.get(name_key(request.name))
        if run is None:
            raise Refused("not_found", f"no ladder named {request.name} is running")
        run.stopping = True
        run.withdraw_challenges()
        if request.finish:
            return await reply.send_large(await run.news.publish())
        await self._retire(run, run.organiser)
        await reply.send_large(await run.news.page())

    async def report(self, name: str, page: int) -> events.Ladder:
        if (run := self._runs.get(name_key(name))) is not None:
            return await run.news.page(page)
        return await self._stopped.page(name_key(name), page)

    async def openings(self, name: str, first: int) -> events.LadderOpenings:
        """Some of those that are stored, from number `first` on. There are none past the last, or of a new ladder."""
        page: list[dict[str, Any]] = []
        moves = 0
        for each in (await self._archive.read(stored_ladders.openings, name_key(name)))[first:]:
            page.append(each)
            if (moves := moves + len(each["moves"]) + 10) >= _PAGE_MOVES:
                break
        return events.LadderOpenings(openings=page)

    async def listing(self) -> events.Ladders:
        return events.Ladders(
            ladders=[
                {
                    "name": name,
                    "game": settings["game"],
                    "time": settings["time"],
                    "running": name_key(name) in self._runs,
                }
                for name, settings in await self._archive.ladders(_LISTED)
            ]
        )

    async def void(self, match_id: str) -> None:
        """The match keeps its result, and counts nowhere. In a ladder, its fixture is played again."""
        async with self._lock:
            stored = await self._archive.outline(match_id)
            if stored is None:
                raise Refused("not_found", "there is no such match")
            if stored.summary.scores is None:
                raise Refused("bad_message", "that match has no result to void")
            if not stored.summary.voided:
                await self._services.journal.void_match(match_id)
                self._stopped.forget(stored.ladder_key or "")
                if (run := self._runs.get(stored.ladder_key or "")) is not None and stored.fixture is not None:
                    await run.state.void(stored.fixture)
                    run.advance()

    def arrive(self, connection: Connection) -> None:
        if (run := self._runs.get(connection.identity.ladder_key or "")) is not None and run.organiser is not None:
            run.review_entrants()
            run.advance()

    def leave(self, connection: Connection) -> None:
        self.arrive(connection)  # an entrant's going changes as much as its coming
        for run in self._runs.values():
            if run.organiser is connection:
                run.organiser = None
                run.withdraw_challenges()
                self._services.tasks.start(self._retire(run, None))

    async def _retire(self, run: LadderRunner, organiser: Connection | None) -> None:
        """The organiser's bots go with it, so their matches are aborted rather than left to be lost on time."""
        key = run.state.key
        if run.organiser is organiser:
            await self._abort_matches(key)  # at once, since their clocks run while the turnstile is waited for
        async with self._lock:
            if run.organiser is organiser and self._runs.get(key) is run:
                await self._abort_matches(key)
                await run.finish()
                self._stopped.forget(key)
                del self._runs[key]

    async def _abort_matches(self, key: str) -> None:
        await asyncio.gather(*(each.abort("the ladder was stopped") for each in self._matches_of(key)))

    def _matches_of(self, key: str) -> list[Referee]:
        return [referee for referee in self._registry.running.values() if referee.match.terms.ladder_key == key]

    def _match_ended(self, referee: Referee) -> None:
        if self._ended_while_loading is not None:
            self._ended_while_loading.append(referee)
        if (run := self._runs.get(referee.match.terms.ladder_key or "")) is not None:
            run.count(referee.match)
            run.advance()
        elif referee.match.terms.ladder_key is not None:
            self._stopped.forget(referee.match.terms.ladder_key)


def _new_state(request: requests.OpenLadder, settings: dict[str, Any]) -> LadderState:
    return LadderState(StoredLadder(request.name, settings, [], [], None))
