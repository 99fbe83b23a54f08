"""Opens, changes and closes ladders, and passes each the news that concerns it."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace

from ...games import Game
from ...ladder.plan import Plan
from ...ladder.schedule import Entrant, Schedule
from ...ladder.settings import LadderSettings
from ...ladder.state import LadderState, Opening
from ...protocol import events, requests
from ...protocol.errors import Refused
from ...protocol.maps import ListedLadder
from ...protocol.names import name_key
from ...storage.background import in_background
from ...storage.rows import StoredLadder
from ..files.games import UploadedGames
from ..net.connection import Connection
from ..play.draws import new_secret
from ..play.referee import Referee
from . import open_request
from .context import Context
from .reports import LadderReport, StoppedReports
from .runner import LadderRunner
from .stored import plan_in, read_openings, read_state, require_ladder, settings_in

log = logging.getLogger(__name__)

_LISTED = 100
_PAGE_MOVES = 50_000  # in one answer of openings
_MOVES_PER_OPENING = 10  # that an opening counts for, besides its own


class Ladders:
    """A ladder runs while its organiser is connected, or if it is detached, until it is paused or has finished.

    Its schedule and results are in the database, so only one that runs is kept in memory.
    """

    def __init__(self, context: Context, games: UploadedGames) -> None:
        self._context = context
        self._archive, self._journal, self._registry = context.archive, context.services.journal, context.registry
        self._games = games
        self._runners: dict[str, LadderRunner] = {}
        self._stopped = StoppedReports(self._archive)
        self._lock = asyncio.Lock()  # ladders are opened, changed, retired and voided one at a time
        self._registry.on_end.append(self._match_ended)

    async def recover(self) -> None:
        """Go on with the detached ladders that the last server was running, or was letting finish their matches."""
        async with self._lock:
            has_matches = {referee.match.terms.ladder_key for referee in self._registry.running.values()}
            for key, plan in (await self._archive.plans()).items():
                if key not in self._runners and (plan["status"] == "running" or key in has_matches):
                    try:
                        (await self._detached(key)).run_detached()
                    except Refused as refusal:
                        log.warning("The ladder %s waits: %s", key, refusal)

    # Opening

    async def open(self, organiser: Connection, request: requests.OpenLadder) -> events.Ladder | events.LadderPlan:
        """Create the ladder, go on with the one of that name, or change the one that is running."""
        key = name_key(request.name)
        async with self._lock:
            game = await in_background(self._context.hosted_games.find, request.game)
            settings = await in_background(open_request.check, request, game)
            _require_free(runner := self._runners.get(key), organiser, request)
            if request.dry_run:
                return await self._dry_run(request, settings)
            program = await self._games.program_of(game) if request.detach else events.Program(text=game.id)
            if runner is None:
                if await self._archive.ladder(key) is None:
                    # Tried on a blank one first, since a refusal must store nothing.
                    open_request.apply(_blank(request.name, settings), request, settings, program)
                    await self._journal.add_ladder(key, request.name, settings.to_json(), new_secret())
                runner = await self._load(key, game)
            state = runner.state
            open_request.apply(state, request, settings, program)
            self._runners[key] = runner  # from here on it hears of every match that ends
            stored = [self._journal.set_openings(key, state.openings), runner.scheduler.store(even_if_same=True)]
            await asyncio.gather(*filter(None, stored), self._store(state))
            if request.detach:
                runner.run_detached()
                return await runner.news.publish()
            runner.run_for(organiser, request.concurrency or 1)
            local = [each.name for each in open_request.entrants_of(request) if each.local]
            passes = {name: self._context.accounts.pass_for(name, state.name) for name in local}
            runner.advance()
            report = await runner.news.publish()
        if not organiser.present:
            self.leave(organiser)
        return report.model_copy(update={"passes": passes})

    async def _dry_run(self, request: requests.OpenLadder, settings: LadderSettings) -> events.LadderPlan:
        state = _blank(request.name, settings)
        with suppress(Refused):  # it is a new one
            state = await self._archive.read(read_state, request.name)
        return await in_background(open_request.dry_run, state, request, settings)

    async def _load(self, key: str, game: Game) -> LadderRunner:
        stored = require_ladder(await self._archive.ladder(key))
        # A match left from before a restart may end during the query, and be missed by it.
        ended: list[Referee] = []
        self._registry.on_end.append(ended.append)
        try:
            state = await self._archive.read(read_state, key)
        finally:
            self._registry.on_end.remove(ended.append)
        runner = LadderRunner(self._context, state, game, stored.secret, self._rest_soon)
        for referee in self._matches_of(key):
            runner.adopt(referee.match)
        for referee in ended:
            if referee.match.terms.ladder_key == key:
                runner.count(referee.match)
        return runner

    async def _store(self, state: LadderState) -> None:
        anchor, plan = (None if each is None else asdict(each) for each in (state.anchor, state.plan))
        await self._journal.revise_ladder(name_key(state.name), state.settings.to_json(), anchor, plan)

    # Detached ladders

    async def game_of(self, stored: StoredLadder) -> Game:
        """Raises `Refused` unless this server hosts the very rules with which the ladder began."""
        settings = settings_in(stored)
        game = await in_background(self._context.hosted_games.find, settings.game)
        if game.file is not None and game.rules_version != settings.rules_version:
            raise Refused("not_found", f"the server has other rules of {game.name} than {stored.name} began with")
        return game

    async def _detached(self, key: str) -> LadderRunner:
        """Return a detached ladder's runner, which is loaded if need be. The caller must let it run."""
        stored = require_ladder(await self._archive.ladder(key))
        _require_plan(stored)
        if key not in self._runners:
            self._runners[key] = await self._load(key, await self.game_of(stored))
        return self._runners[key]

    async def revise(self, name: str, change: Callable[[Plan], Plan]) -> None:
        """Change a detached ladder's plan, even if this server cannot run it. Raises `Refused`."""
        async with self._lock:
            await self._revise(name_key(name), change)

    async def _revise(self, key: str, change: Callable[[Plan], Plan] = lambda plan: plan) -> None:
        """One that was idle is run again, since it may now have more to do."""
        stored = require_ladder(await self._archive.ladder(key))
        plan = change(_require_plan(stored))
        plan = replace(plan, status="running", trouble=None) if plan.status == "idle" else plan
        await self._journal.revise_ladder(key, stored.settings, stored.anchor, asdict(plan))
        self._stopped.forget(key)
        with suppress(Refused):
            runner = await self._detached(key)
            runner.state.plan = plan
            runner.run_detached()

    async def resume(self, name: str) -> events.Ladder:
        async with self._lock:
            (await self._detached(name_key(name))).try_again()
            await self._revise(name_key(name), lambda plan: replace(plan, status="running", trouble=None))
        return await self.page(name, 0)

    async def enrol(self, name: str, entrant: Entrant) -> None:
        """Make a submission its author's current version. It is on disk when this returns. Raises `Refused`."""
        async with self._lock:
            runner = await self._detached(name_key(name))
            try:
                open_request.require_room_for(entrant, runner.state.settings, runner.state.schedule.entrants)
                runner.state.schedule.enrol(entrant)
                runner.scheduler.store()
            finally:
                await self._revise(runner.key)

    def _rest_soon(self, runner: LadderRunner) -> None:
        self._context.services.tasks.start(self._rest(runner))

    async def _rest(self, runner: LadderRunner) -> None:
        """Let go of a detached ladder that has nothing to do, so that no later server loads it either."""
        async with self._lock:
            state = runner.state
            if self._runners.get(runner.key) is runner and state.plan is not None and runner.is_over():
                trouble = runner.last_fault or state.plan.trouble
                state.plan = replace(state.plan, status="paused" if runner.stopping else "idle", trouble=trouble)
                await self._store(state)
                await self._forget(runner)

    async def games_in_use(self) -> dict[str, str]:
        """Name a ladder that is running or is paused, for the key of each game's name that has one."""
        plans = await self._archive.plans()
        keys = [*self._runners, *(key for key, plan in plans.items() if plan["status"] == "paused")]
        stored = [require_ladder(await self._archive.ladder(key)) for key in keys]
        return {str(each.settings["game"]).partition(",")[0].casefold(): each.name for each in stored}

    # Stopping

    async def close(self, request: requests.CloseLadder) -> events.Ladder:
        """Stop a ladder. With `finish`, running matches are played out, and the organiser hears when they have been."""
        runner = self._runners.get(name_key(request.name))
        if runner is None:
            raise Refused("not_found", f"no ladder named {request.name} is running")
        runner.stopping = True
        runner.starter.withdraw()
        if runner.state.plan is not None:
            await self.revise(request.name, lambda plan: replace(plan, status="paused"))
            if not request.finish:
                await self._abort_matches(runner.key)
            return await self.page(request.name, 0)
        if request.finish:
            return await runner.news.publish()
        await self._retire(runner, runner.organiser)
        return await runner.reports.page()

    async def _retire(self, runner: LadderRunner, organiser: Connection | None) -> None:
        """End an organiser's run. Its bots go with it, so their matches are aborted, not left to be lost on time."""

        def is_due() -> bool:
            return runner.organiser is organiser and runner.state.plan is None

        if is_due():
            await self._abort_matches(runner.key)  # at once, since their clocks run while the lock is waited for
        async with self._lock:
            if is_due() and self._runners.get(runner.key) is runner:
                await self._abort_matches(runner.key)
                await self._forget(runner)

    async def _forget(self, runner: LadderRunner) -> None:
        await runner.finish()
        self._stopped.forget(runner.key)
        del self._runners[runner.key]

    async def _abort_matches(self, key: str) -> None:
        await asyncio.gather(*(each.abort("the ladder was stopped") for each in self._matches_of(key)))

    def _matches_of(self, key: str) -> list[Referee]:
        return [referee for referee in self._registry.running.values() if referee.match.terms.ladder_key == key]

    # Questions

    async def page(self, name: str, number: int) -> events.Ladder:
        if (runner := self._runners.get(name_key(name))) is not None:
            return await runner.reports.page(number)
        return await in_background((await self.report(name)).page, number)

    async def report(self, name: str) -> LadderReport:
        runner = self._runners.get(name_key(name))
        return await (runner.reports.report() if runner else self._stopped.report(name_key(name)))

    async def openings(self, name: str, first: int) -> events.LadderOpenings:
        """Give some stored openings, from number `first` on. There are none past the last, or of a new ladder."""
        page: list[Opening] = []
        moves = 0
        for opening in (await self._archive.read(read_openings, name_key(name)))[first:]:
            page.append(opening)
            moves += len(opening["moves"]) + _MOVES_PER_OPENING
            if moves >= _PAGE_MOVES:
                break
        return events.LadderOpenings(openings=page)

    async def listing(self) -> events.Ladders:
        ladders = [
            ListedLadder(name=name, game=game, time=time, running=name_key(name) in self._runners)
            for name, game, time in await self._archive.newest_ladders(_LISTED)
        ]
        return events.Ladders(ladders=ladders)

    async def void(self, match_id: str) -> None:
        """Make a match count nowhere, though it keeps its result. In a ladder, its fixture is played again."""
        async with self._lock:
            if (stored := await self._archive.outline(match_id)) is None:
                raise Refused("not_found", "there is no such match")
            if stored.summary.scores is None:
                raise Refused("bad_message", "that match has no result to void")
            if stored.summary.voided:
                return
            await self._journal.void_match(match_id)
            if stored.ladder_key is None or stored.fixture is None:
                return
            self._stopped.forget(stored.ladder_key)
            if (runner := self._runners.get(stored.ladder_key)) is not None:
                await runner.void(stored.fixture)
            else:
                with suppress(Refused):  # it is not detached
                    await self._revise(stored.ladder_key)

    # News

    def arrive(self, connection: Connection) -> None:
        _, key, worker = connection.identity
        if (runner := self._runners.get(key or "")) is not None and runner.is_running:
            if worker is None:
                runner.review_entrants()
            runner.advance(worker)
        elif key is not None and worker is not None and connection.present and not connection.playing:
            connection.dismiss("the ladder is not running")

    def leave(self, connection: Connection) -> None:
        tasks, identity = self._context.services.tasks, connection.identity
        if identity.worker is not None and not self._registry.connections(identity):
            for referee in self._registry.matches_of(identity):
                tasks.start(referee.abort(f"the worker of {connection.name} has gone"))
        self.arrive(connection)  # an entrant's going changes as much as its coming
        for runner in self._runners.values():
            if runner.organiser is connection:
                runner.lose_organiser()
                tasks.start(self._retire(runner, None))

    def advance(self, key: str) -> None:
        if (runner := self._runners.get(key)) is not None:
            runner.advance()

    def note_unable(self, connection: Connection, report: requests.CannotRun) -> None:
        worker, runner = self._context.workers.of(connection), self._runners.get(name_key(report.ladder))
        if worker is not None and runner is not None and runner.state.plan is not None:
            log.warning("The worker %s cannot play in %s: %s", connection.name, runner.state.name, report.detail)
            worker.trouble = report.detail
            runner.note_unable(worker, report.entrant)

    def _match_ended(self, referee: Referee) -> None:
        if (runner := self._runners.get(referee.match.terms.ladder_key or "")) is not None:
            runner.count(referee.match)
        elif referee.match.terms.ladder_key is not None:
            self._stopped.forget(referee.match.terms.ladder_key)


def _blank(name: str, settings: LadderSettings) -> LadderState:
    return LadderState(name, settings, Schedule(settings.seats))


def _require_free(runner: LadderRunner | None, organiser: Connection, request: requests.OpenLadder) -> None:
    if runner is None:
        return
    if runner.organiser is not None and (runner.organiser is not organiser or request.detach):
        raise Refused("busy", f"the ladder {runner.state.name} is being run by another command")
    if runner.state.plan is not None and not request.detach:
        raise Refused("busy", f"the ladder {runner.state.name} is running on the server; change it with --detach")


def _require_plan(stored: StoredLadder) -> Plan:
    if (plan := plan_in(stored)) is None:
        raise Refused("bad_message", f"{stored.name} runs only while its organiser's command does; it is not detached")
    return plan
