"""Opens and closes ladders for organisers, and passes each the news that concerns it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from ...games import Game
from ...ladder.schedule import Schedule
from ...ladder.settings import LadderSettings
from ...ladder.state import LadderState, Opening
from ...protocol import events, requests
from ...protocol.errors import Refused
from ...protocol.maps import ListedLadder
from ...protocol.names import name_key
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ..accounts import Accounts
from ..lobby.challenges import Challenges
from ..net.connection import Connection, Reply
from ..play.draws import new_secret
from ..play.hosted_games import HostedGames
from ..play.referee import Referee
from ..play.registry import MatchRegistry
from ..play.services import Services
from . import open_request
from .reports import StoppedReports
from .runner import LadderRunner
from .stored import read_openings, read_state

_LISTED = 100
_PAGE_MOVES = 50_000  # in one answer of openings
_MOVES_PER_OPENING = 10  # that an opening counts for, besides its own


@dataclass
class Ladders:
    """A ladder runs while its organiser is connected. Its schedule and results are in the database."""

    services: Services
    archive: Archive
    registry: MatchRegistry
    challenges: Challenges
    hosted_games: HostedGames
    accounts: Accounts

    def __post_init__(self) -> None:
        self._runners: dict[str, LadderRunner] = {}
        self._stopped = StoppedReports(self.archive)
        self._lock = asyncio.Lock()  # ladders are opened, retired and voided one at a time
        self.registry.on_end.append(self._match_ended)

    async def open(self, organiser: Connection, request: requests.OpenLadder, reply: Reply) -> None:
        """Create the ladder, go on with the one of that name, or change the one that this organiser is running."""
        key, journal = name_key(request.name), self.services.journal
        async with self._lock:
            game = await in_background(self.hosted_games.find, request.game)
            settings = await in_background(open_request.check, request, game)
            runner = self._runners.get(key)
            if runner is not None and runner.organiser not in (None, organiser):
                raise Refused("busy", f"the ladder {runner.state.name} is being run by another command")
            if request.dry_run:
                return await reply.send_large(await self._dry_run(request, settings))
            if runner is None:
                if await self.archive.ladder(key) is None:
                    # Tried on a blank one first, since a refusal must store nothing.
                    open_request.apply(_blank(request.name, settings), request, settings)
                    await journal.add_ladder(key, request.name, settings.to_json(), new_secret())
                runner = await self._load(key, game)
            state = runner.state
            open_request.apply(state, request, settings)
            self._runners[key] = runner  # from here on it hears of every match that ends
            anchor = vars(state.anchor) if state.anchor else None
            await journal.revise_ladder(key, state.settings.to_json(), state.openings, anchor)
            runner.take_charge(organiser, request.concurrency)
            runner.review_entrants()
            await journal.extend_ladder(key, [vars(each) for each in state.schedule.entrants], [])
            local = [each.name for each in open_request.entrants_of(request) if each.local]
            passes = {name: self.accounts.pass_for(name, state.name) for name in local}
            runner.advance()
            await reply.send_large((await runner.publish()).model_copy(update={"passes": passes}))
        if not organiser.present:
            self.leave(organiser)

    async def _dry_run(self, request: requests.OpenLadder, settings: LadderSettings) -> events.LadderPlan:
        state = _blank(request.name, settings)
        with suppress(Refused):  # it is a new one
            state = await self.archive.read(read_state, request.name)
        return await in_background(open_request.dry_run, state, request, settings)

    async def _load(self, key: str, game: Game) -> LadderRunner:
        stored = await self.archive.ladder(key)
        assert stored is not None
        # A match left from before a restart may end during the query, and be missed by it.
        ended: list[Referee] = []
        self.registry.on_end.append(ended.append)
        try:
            state = await self.archive.read(read_state, key)
        finally:
            self.registry.on_end.remove(ended.append)
        runner = LadderRunner(state, game, stored.secret, self.services, self.registry, self.challenges)
        for referee in self._matches_of(key):
            runner.adopt(referee.match)
        for referee in ended:
            if referee.match.terms.ladder_key == key:
                runner.count(referee.match)
        return runner

    async def close(self, request: requests.CloseLadder, reply: Reply) -> None:
        """Stop a ladder. With `finish`, running matches are played out, and the organiser hears when they have been."""
        runner = self._runners.get(name_key(request.name))
        if runner is None:
            raise Refused("not_found", f"no ladder named {request.name} is running")
        runner.stopping = True
        runner.withdraw_challenges()
        if request.finish:
            return await reply.send_large(await runner.publish())
        await self._retire(runner, runner.organiser)
        await reply.send_large(await runner.reports.page())

    async def report(self, name: str, page: int) -> events.Ladder:
        if (runner := self._runners.get(name_key(name))) is not None:
            return await runner.reports.page(page)
        return await self._stopped.page(name_key(name), page)

    async def openings(self, name: str, first: int) -> events.LadderOpenings:
        """Give some stored openings, from number `first` on. There are none past the last, or of a new ladder."""
        page: list[Opening] = []
        moves = 0
        for opening in (await self.archive.read(read_openings, name_key(name)))[first:]:
            page.append(opening)
            moves += len(opening["moves"]) + _MOVES_PER_OPENING
            if moves >= _PAGE_MOVES:
                break
        return events.LadderOpenings(openings=page)

    async def listing(self) -> events.Ladders:
        ladders = [
            ListedLadder(name=name, game=game, time=time, running=name_key(name) in self._runners)
            for name, game, time in await self.archive.newest_ladders(_LISTED)
        ]
        return events.Ladders(ladders=ladders)

    async def void(self, match_id: str) -> None:
        """Make a match count nowhere, though it keeps its result. In a ladder, its fixture is played again."""
        async with self._lock:
            if (stored := await self.archive.outline(match_id)) is None:
                raise Refused("not_found", "there is no such match")
            if stored.summary.scores is None:
                raise Refused("bad_message", "that match has no result to void")
            if not stored.summary.voided:
                await self.services.journal.void_match(match_id)
                self._stopped.forget(stored.ladder_key or "")
                if (runner := self._runners.get(stored.ladder_key or "")) is not None and stored.fixture is not None:
                    await runner.void(stored.fixture)

    def arrive(self, connection: Connection) -> None:
        runner = self._runners.get(connection.identity.ladder_key or "")
        if runner is not None and runner.organiser is not None:
            runner.review_entrants()
            runner.advance()

    def leave(self, connection: Connection) -> None:
        self.arrive(connection)  # an entrant's going changes as much as its coming
        for runner in self._runners.values():
            if runner.organiser is connection:
                runner.organiser = None
                runner.withdraw_challenges()
                self.services.tasks.start(self._retire(runner, None))

    async def _retire(self, runner: LadderRunner, organiser: Connection | None) -> None:
        """End a run. The organiser's bots go with it, so their matches are aborted, not left to be lost on time."""
        key = runner.key
        if runner.organiser is organiser:
            await self._abort_matches(key)  # at once, since their clocks run while the lock is waited for
        async with self._lock:
            if runner.organiser is organiser and self._runners.get(key) is runner:
                await self._abort_matches(key)
                await runner.finish()
                self._stopped.forget(key)
                del self._runners[key]

    async def _abort_matches(self, key: str) -> None:
        await asyncio.gather(*(each.abort("the ladder was stopped") for each in self._matches_of(key)))

    def _matches_of(self, key: str) -> list[Referee]:
        return [referee for referee in self.registry.running.values() if referee.match.terms.ladder_key == key]

    def _match_ended(self, referee: Referee) -> None:
        if (runner := self._runners.get(referee.match.terms.ladder_key or "")) is not None:
            runner.count(referee.match)
            runner.advance()
        elif referee.match.terms.ladder_key is not None:
            self._stopped.forget(referee.match.terms.ladder_key)


def _blank(name: str, settings: LadderSettings) -> LadderState:
    return LadderState(name, settings, Schedule(settings.seats))
