"""Plays one ladder's schedule, on its organiser's machine or on workers. Both kinds of ladder run through this."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace

from ...games import Game, GameError
from ...ladder.allocation import Load, allocate, pair_off
from ...ladder.schedule import Entrant
from ...ladder.standings import ResultCounter
from ...ladder.state import LadderState
from ...protocol import constants
from ...protocol.names import name_key
from ...records.match import FORFEITS
from ...storage.background import in_background
from ...storage.write.journal import wall_ms
from ..net.connection import Connection
from ..play.match import Match
from ..workers.pool import NO_WORKER, Worker
from .context import Context
from .machine import Machine
from .news import News
from .openings import OpeningFeed
from .reports import LadderReport, LiveReports
from .scheduler import Scheduler
from .starter import Starter
from .stored import result_of

_REMOTE_CONCURRENCY = 100  # in a detached ladder, of matches that need no worker
_MOST_FAULTS = 100  # fixtures that are put aside, before the ladder is stopped
_MOST_ABORTS = 5  # of one fixture on workers, before it is taken to be the cause
_TIMED_MATCHES = 200  # the latest, from whose pace the time left is estimated


class LadderRunner:
    """`on_over` is called when a detached ladder has nothing more to do."""

    def __init__(
        self,
        context: Context,
        state: LadderState,
        game: Game,
        secret: bytes | None,
        on_over: Callable[["LadderRunner"], None],
    ) -> None:
        self.state = state
        self.key = name_key(state.name)
        self.is_running = False
        self.stopping = False  # running matches finish, and no other begins
        self.last_fault: str | None = None
        self.reports = LiveReports(self._begin_report)
        self.news = News(context.services, self.reports)
        self.scheduler = Scheduler(state, context.services, self.advance)
        self.starter = Starter(context, state, game, secret, self._free, self._opening_failed)
        self._openings = OpeningFeed(context, state, game, self.scheduler.update)
        self._context = context
        self._on_over = on_over
        self._concurrency = 1  # of the organiser's machine
        self._home = Machine(context, state, None)
        self._on_workers: dict[str, Machine] = {}
        self._under_way: dict[int, Machine] = {}  # by fixture
        self._taken_pairs: set[int] = set()
        self._aborts: Counter[int] = Counter()  # by fixture
        self._ended_at_s: deque[float] = deque(maxlen=_TIMED_MATCHES)
        self._timer: asyncio.TimerHandle | None = None  # for the last deadline

    # Beginning and ending

    @property
    def organiser(self) -> Connection | None:
        return self.news.organiser

    def run_for(self, organiser: Connection, concurrency: int) -> None:
        """Run while the organiser is connected, which starts the local bots."""
        if organiser is not self.organiser:
            self.stopping = False
            self._home.ask_again()
        self.is_running, self.news.organiser, self._concurrency = True, organiser, concurrency
        self.review_entrants()

    def run_detached(self) -> None:
        """Run as the plan now says."""
        assert self.state.plan is not None
        self.is_running, self.stopping = True, self.state.plan.status == "paused"
        if self.stopping:
            self.starter.withdraw()
        self._context.workers.enlist(self)
        self._look_again_at(self.state.plan.intake.closes_at_ms if self.state.plan.intake else None)
        self.review_entrants()
        for worker in self._on_workers.copy():
            self._context.workers.offer(worker)
        self.advance()

    def _look_again_at(self, moment_ms: int | None) -> None:
        if self._timer is not None:
            self._timer.cancel()
        if moment_ms is not None:
            self._timer = asyncio.get_running_loop().call_later((moment_ms - wall_ms()) / 1000 + 1, self.advance)

    def lose_organiser(self) -> None:
        self.is_running, self.news.organiser = False, None
        self.starter.withdraw()

    def is_over(self) -> bool:
        """Whether no match is under way, and none will start unless something is changed."""
        if self._under_way or self.stopping:
            return not self._under_way
        plan = self.state.plan
        awaits_more = plan is not None and plan.intake is not None and plan.intake.is_open(wall_ms())
        has_no_more = self.scheduler.is_full and self.state.remaining() in (0, self.state.count_set_aside())
        return has_no_more and not (awaits_more or self._context.unchecked[self.key])

    async def finish(self) -> None:
        """Publish for the last time. Afterwards nothing more is stored, so the ladder may be read again."""
        self._openings.stop()
        self._look_again_at(None)
        await self.news.publish()
        self.is_running, self.news.organiser = False, None
        for worker in self._context.workers.present.values():
            self._machine(worker.id).ask_for(set(), worker.connection)
        for machine in self._on_workers.values():
            machine.dismiss_all_bots()
        self._context.workers.release(self)
        await self.scheduler.fill()
        self.news.cancel()

    def adopt(self, match: Match) -> None:
        """Take a match that began before a restart as its fixture's."""
        if match.terms.fixture is not None:
            machine = self._machine(next((seat.worker for seat in match.seats if seat.worker), None))
            self._under_way[match.terms.fixture] = machine
            machine.under_way.add(match.terms.fixture)
            self._note_pairs(machine)

    def review_entrants(self) -> None:
        """Give each remote entrant the version of its newest connection, and let anyone into a standing ladder."""
        settings, schedule = self.state.settings, self.state.schedule
        current = {name_key(each.name): each for each in schedule.entrants if each.current}
        local = {name_key(each.name) for each in schedule.entrants if each.local}
        takes_anyone = settings.standing and len(current) < constants.LADDER_ENTRANTS
        for connection in self._home.bots():
            entrant, version = current.get(connection.identity.key), connection.version or ""
            if entrant is None:
                if takes_anyone and connection.identity.key not in local:
                    schedule.enrol(Entrant(connection.name, version, local=False))
            elif not entrant.local and entrant.version != version and (entrant.version is None or not settings.sprt):
                schedule.enrol(replace(entrant, version=version))
        self.scheduler.update()

    # Starting matches

    def advance(self, worker: str | None = None) -> None:
        """Start whatever can start. It is called after anything that may have freed an entrant, or a worker's slot."""
        if not self.is_running:
            return
        if self.state.settings.standing and self.state.openings and not self.stopping:
            self._pair_off()
        if self.organiser is not None:
            self._allocate(self._home, self._concurrency, self.organiser)
        else:
            self._advance_detached(worker)
        if self.news.has_readers or self.state.settings.standing:  # whose pairings follow the reports' ratings
            self.news.publish_soon()

    def _advance_detached(self, worker: str | None) -> None:
        if self.scheduler.remote:
            self._allocate(self._home, self._within_cap(self._home, _REMOTE_CONCURRENCY), None)
        self._context.workers.offer(worker)
        self._context.workers.spread(self)
        self._openings.top_up()
        if self.is_over():
            self._on_over(self)

    def _pair_off(self) -> None:
        slots = self._concurrency
        if self.organiser is None:
            on_workers = sum(each.slots for each in self._context.workers.present.values())
            slots = self._within_cap(None, on_workers + min(len(self.scheduler.remote), _REMOTE_CONCURRENCY))
        capacity = dict.fromkeys(self.scheduler.local, slots) | self._remote_capacity()
        pair_off(self.state, Load(slots, capacity, self._under_way.keys()), self.reports.elo)
        self.scheduler.store()

    def _allocate(self, machine: Machine, concurrency: int, starter: Connection | None) -> None:
        """`starter` is who starts the machine's local bots, if anyone does."""
        on_worker, current = machine.worker is not None, self.scheduler.current
        capacity = dict.fromkeys(self.scheduler.local - machine.unable(), 0) if starter else {}
        up = (current.get(each.identity.key, -1) for each in machine.bots())
        capacity |= {index: machine.capacity(index) for index in up if index in capacity}
        capacity |= self._remote_capacity(but_for=machine)
        elsewhere = self._taken_pairs - machine.pairs
        allocation = allocate(
            self.state, Load(concurrency, capacity, machine.under_way, self.stopping, on_worker, elsewhere)
        )
        machine.booked = allocation.booked if on_worker else []
        for fixture in allocation.starts:
            self._under_way[fixture.number] = machine
            machine.under_way.add(fixture.number)
            self.starter.start(fixture, machine)
        self._note_pairs(machine)
        if starter is not None:
            machine.ask_for(allocation.needed, starter)
            machine.dismiss_spare_bots(allocation, current)

    def _remote_capacity(self, but_for: Machine | None = None) -> dict[int, int]:
        """With a machine, the matches that the remote entrants play on all the others are taken off."""
        if not self.scheduler.remote:
            return {}
        fixtures = self.state.schedule.fixtures
        others = (number for number, machine in self._under_way.items() if but_for and machine is not but_for)
        engaged = Counter(index for number in others for index in fixtures[number].players)
        return {index: max(0, self._home.capacity(index) - engaged[index]) for index in self.scheduler.remote}

    def _within_cap(self, machine: Machine | None, matches: int) -> int:
        """Cut the matches that a machine could play, or that all could, to what the plan's `concurrency` leaves."""
        if self.state.plan is None or self.state.plan.concurrency is None:
            return matches
        others = (each for each in (self._home, *self._on_workers.values()) if machine and each is not machine)
        return max(0, min(matches, self.state.plan.concurrency - sum(each.taken for each in others)))

    def _note_pairs(self, machine: Machine) -> None:
        fixtures = self.state.schedule.fixtures
        self._taken_pairs -= machine.pairs
        machine.pairs = {fixtures[number].pair for number in machine.under_way} | {each.pair for each in machine.booked}
        self._taken_pairs |= machine.pairs

    def _release(self, number: int) -> str | None:
        """Take a fixture off its machine, and return that one's worker."""
        if (machine := self._under_way.pop(number, None)) is None:
            return None
        machine.under_way.remove(number)
        self._note_pairs(machine)
        return machine.worker

    def _free(self, number: int, after_s: float) -> None:
        worker = self._release(number)
        if after_s:
            asyncio.get_running_loop().call_later(after_s, self.advance, worker)
        else:
            self.advance(worker)

    # Workers

    def _machine(self, worker: str | None) -> Machine:
        if worker is not None and worker not in self._on_workers:
            self._on_workers[worker] = Machine(self._context, self.state, worker)
        return self._home if worker is None else self._on_workers[worker]

    def _slots_for_a_match(self, worker: Worker) -> int:
        return min(worker.slots, self.state.plan.cores if self.state.plan else 1)

    def slots_on(self, worker: Worker) -> int:
        machine = self._on_workers.get(worker.id)
        return machine.taken * self._slots_for_a_match(worker) if machine and machine.taken else 0

    def use(self, worker: Worker, slots: int) -> bool:
        machine, room = self._machine(worker.id), slots // self._slots_for_a_match(worker)
        if self.is_running:
            self._allocate(machine, self._within_cap(machine, room), worker.connection)
        return machine.taken >= room or bool(machine.unable())

    def lose(self, worker: Worker) -> None:
        """Its matches are aborted as its bots go, and stay on the schedule."""
        machine = self._machine(worker.id)
        machine.booked = []
        machine.ask_again()
        self.starter.withdraw(machine.under_way)
        machine.dismiss_all_bots()
        self._note_pairs(machine)
        if not machine.under_way:
            del self._on_workers[worker.id]
        self.advance()

    def note_unable(self, worker: Worker, name: str) -> None:
        if (index := self.scheduler.current.get(name_key(name))) is not None:
            retry_s = self._machine(worker.id).note_unable(index)
            asyncio.get_running_loop().call_later(retry_s + 1, self.advance, worker.id)
            self.advance(worker.id)

    # Results

    def count(self, match: Match) -> None:
        """Take in a match that has ended. A fixture with no result stays on the schedule."""
        state, number, ending = self.state, match.terms.fixture, match.ending()
        if number is None:
            return
        self.starter.forget(number)
        worker = self._release(number)
        if ending is not None and ending.result.scores is not None:
            state.record(number, result_of(ending, state.settings))
            self._ended_at_s.append(time.monotonic())
            if ending.result.reason in FORFEITS:
                self.news.add_forfeit(match.id, ending.result.detail)
        elif ending is not None:
            self._aborts[number] += worker is not None
            if match.fault is not None or self._aborts[number] >= _MOST_ABORTS:
                self._put_aside(number, match.id, ending.result.detail, match.fault or "")
        self.advance(worker)

    def _opening_failed(self, number: int, fault: GameError) -> None:
        self._put_aside(number, "", f"Its opening cannot be played: {fault}", getattr(fault, "traceback", ""))

    def _put_aside(self, number: int, match_id: str, detail: str, traceback: str) -> None:
        """Played again, it would fail again. A test takes its pairs in order, so it cannot go past the gap."""
        self.state.put_aside(number)
        self.news.add_fault(match_id, detail, traceback)
        self.last_fault = f"match {match_id} is put aside. {detail}" if match_id else detail
        if self.state.settings.sprt or len(self.state.set_aside) >= _MOST_FAULTS:
            self.stopping = True

    def try_again(self) -> None:
        """Put back on the schedule all that was put aside."""
        self.state.take_back()
        self._aborts.clear()
        self.last_fault = None

    async def void(self, number: int) -> None:
        """Play a fixture again. Matches may be counted meanwhile, but no other voided."""
        others, counter = self.state.results_without(number), ResultCounter(self.state.settings.sprt)
        await in_background(self.state.count, others.items(), counter)
        self.state.void(number, counter, counted=len(others))
        self.advance()

    # Reports

    async def _begin_report(self) -> LadderReport:
        await self.scheduler.fill()
        state, ends, remaining = self.state, self._ended_at_s, self.state.remaining()
        absent = {index for index, capacity in self._remote_capacity().items() if capacity == 0}
        if not self.is_running or self.is_over():
            return LadderReport(state, absent=absent, trouble=self.last_fault)
        seconds_left = (
            round(remaining * (ends[-1] - ends[0]) / (len(ends) - 1)) if remaining and len(ends) > 1 else None
        )
        return LadderReport(state, "stopping" if self.stopping else "running", absent, seconds_left, self._trouble())

    def _trouble(self) -> str | None:
        present = self._context.workers.present
        if not present and (self.scheduler.local or not self.state.openings):
            return NO_WORKER
        unable = [self._machine(worker).unable() for worker in present]
        if stuck := set.intersection(*unable) if unable else None:
            return f"no worker can start {self.state.schedule.entrants[min(stuck)].name}; `admin workers` says why"
        return self._openings.trouble or self.last_fault
