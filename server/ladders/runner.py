"""Plays one ladder's schedule while its organiser is connected, and keeps the organiser told."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextvars import Context
from dataclasses import replace
from functools import partial

from ...games import Game, GameError
from ...games.remote.game import RemoteGame
from ...ladder.allocation import Allocation, Load, allocate, pair_off
from ...ladder.schedule import Entrant, Fixture
from ...ladder.standings import ResultCounter
from ...ladder.state import LadderState
from ...protocol import constants, events
from ...protocol.names import name_key
from ...records.match import FORFEITS
from ...storage.background import in_background
from ..lobby.challenges import Challenge, Challenges
from ..net.connection import Connection, Identity
from ..play.match import Match
from ..play.registry import MatchRegistry
from ..play.services import Services
from ..play.terms import Terms
from .reports import LadderReport, LiveReports
from .stored import result_of
from .terms import terms_of, with_beginning, with_luck

ANSWER_S = 45  # longer than a bot or an engine may take to start
_AFTER_A_DECLINE_S = 0.5
_PAIRS_AT_ONCE = 200  # that are scheduled in one commit
_MOST_FAULTS = 100  # of the game's code, before the ladder is stopped
_TIMED_MATCHES = 200  # the latest, from whose pace the time left is estimated
_NEWS_S = 0.25  # the shortest pause between two reports to the organiser
_PAUSE_BETWEEN_NEWS = 20  # times the processor time that the last report took


class LadderRunner:
    """Sends each fixture out as a challenge, so that no clock starts before every entrant has said that it is ready."""

    def __init__(
        self,
        state: LadderState,
        game: Game,
        secret: bytes | None,
        services: Services,
        registry: MatchRegistry,
        challenges: Challenges,
    ) -> None:
        self.state = state
        self.key = name_key(state.name)
        self.organiser: Connection | None = None
        self.stopping = False  # running matches finish, and no other begins
        self.reports = LiveReports(self._begin_report)
        self._game = game
        self._secret = secret
        self._services = services
        self._registry = registry
        self._challenges = challenges
        self._concurrency = 1
        # By fixture. None is for one that is being prepared, or for a match from before a restart.
        self._under_way: dict[int, Challenge | None] = {}
        self._prepared: dict[int, Terms] = {}
        self._stored = (list(state.schedule.entrants), len(state.schedule.fixtures))
        self._bots_asked_for: list[str] | None = None
        self._ended_at_s: deque[float] = deque(maxlen=_TIMED_MATCHES)
        self._filling = asyncio.Lock()
        self._filled: tuple[set[int], int] | None = None  # the entrants and the pairs that the schedule is full for
        self._forfeits: list[str] = []  # those that the organiser has yet to hear of, as are the faults
        self._faults: list[dict[str, str]] = []
        self._publishing = asyncio.Lock()
        self._news_due: asyncio.TimerHandle | None = None

    def take_charge(self, organiser: Connection, concurrency: int) -> None:
        if organiser is not self.organiser:
            self.stopping, self._bots_asked_for = False, None
        self.organiser, self._concurrency = organiser, concurrency

    async def finish(self) -> None:
        """Tell the organiser for the last time. Afterwards nothing more is stored, so the ladder may be read again."""
        await self.publish()
        self.organiser = None
        await self._fill()
        self._cancel_news()

    def adopt(self, match: Match) -> None:
        """Take a match that began before a restart as its fixture's."""
        if match.terms.fixture is not None:
            self._under_way[match.terms.fixture] = None

    def review_entrants(self) -> None:
        """Give each remote entrant the version of its newest connection, and let anyone into a standing ladder."""
        settings, schedule = self.state.settings, self.state.schedule
        current = {name_key(each.name): each for each in schedule.entrants if each.current}
        local = {name_key(each.name) for each in schedule.entrants if each.local}
        takes_anyone = settings.standing and len(current) < constants.LADDER_ENTRANTS
        for connection in self._registry.entrants(self.key):
            entrant, version = current.get(connection.identity.key), connection.version or ""
            if entrant is None:
                if takes_anyone and connection.identity.key not in local:
                    schedule.enrol(Entrant(connection.name, version, local=False))
            elif not entrant.local and entrant.version != version and (entrant.version is None or not settings.sprt):
                schedule.enrol(replace(entrant, version=version))
        self._store()
        if self._filled != self._to_fill():
            self._services.tasks.start(self._fill())

    def _to_fill(self) -> tuple[set[int], int]:
        return self.state.schedule.current(), self.state.ready_pairs()

    async def _fill(self) -> None:
        """Schedule all that the entrants and the openings allow, in parts so small that no commit waits long."""
        async with self._filling:
            while self._filled != (goal := self._to_fill()):
                for step, _ in enumerate(self.state.schedule.filling(self.state.ready_pairs()), 1):
                    if step % _PAIRS_AT_ONCE == 0:
                        await (self._store() or asyncio.sleep(0))
                await (self._store() or asyncio.sleep(0))
                self._filled = goal
                self.advance()

    def _store(self) -> asyncio.Future[None] | None:
        """Queue whatever is new in the schedule for the disk. Returns its commit, or None if nothing is new."""
        schedule, (entrants, count) = self.state.schedule, self._stored
        if schedule.entrants == entrants and len(schedule.fixtures) == count:
            return None
        self._stored = (list(schedule.entrants), len(schedule.fixtures))
        self.state.list_unplayed()
        fixtures = (
            {"number": each.number, "pair": each.pair, "players": each.players, "opening": each.opening}
            for each in schedule.fixtures[count:]
        )
        return self._services.journal.extend_ladder(self.key, [vars(each) for each in schedule.entrants], fixtures)

    def advance(self) -> None:
        """Start whatever can start. It is called after anything that may have freed a slot or an entrant."""
        if self.organiser is None:
            return
        load = Load(self._concurrency, self._capacity(), set(self._under_way), self.stopping)
        if self.state.settings.standing and not self.stopping:
            pair_off(self.state, load, self.reports.elo)
            self._store()
        allocation = allocate(self.state, load)
        for fixture in allocation.starts:
            self._start(fixture)
        entrants = self.state.schedule.entrants
        bots = sorted(entrants[index].name for index in allocation.needed if entrants[index].local)
        if bots != self._bots_asked_for:
            self._bots_asked_for = bots
            self.organiser.send(events.LadderNeeds(entrants=bots))
        self._dismiss_spare_bots(allocation)
        self._publish_soon()

    def _dismiss_spare_bots(self, allocation: Allocation) -> None:
        """Send idle local bots away. If the organiser did that, it could stop one just as it is given a match."""
        entrants, spare = self.state.schedule.entrants, allocation.spare_bots
        local = {name_key(each.name) for each in entrants if each.local}
        current = {(name_key(each.name), each.version): index for index, each in enumerate(entrants) if each.current}
        for connection in self._registry.entrants(self.key):
            index = current.get((connection.identity.key, connection.version or ""))
            if connection.identity.key not in local or index in allocation.needed or connection.capacity == 0:
                continue
            spare -= 1
            if (index is None or spare < 0) and not (connection.playing or connection.promised):
                self._dismiss(connection, "the ladder does not need this bot just now")

    def _dismiss(self, connection: Connection, why: str) -> None:
        connection.capacity = 0
        connection.send_away(why)

    def _connections(self, entrant: Entrant) -> list[Connection]:
        """Those that can play for this version of the entrant."""
        return [
            each
            for each in self._registry.connections(Identity(name_key(entrant.name), self.key))
            if each.capacity != 0 and (each.version or "") == entrant.version and each.plays(self.state.settings.game)
        ]

    def _capacity(self) -> dict[int, int]:
        schedule = self.state.schedule
        return {
            index: sum(each.capacity or 1 for each in self._connections(schedule.entrants[index]))
            for index in schedule.current()
        }

    def _start(self, fixture: Fixture) -> None:
        state, number = self.state, fixture.number
        make_terms = partial(terms_of, self._game, self.key, state.settings, number, state.opening_of(fixture))
        if not isinstance(self._game, RemoteGame):
            self._propose(fixture, make_terms())
        elif number in self._prepared:
            self._propose(fixture, self._prepared.pop(number))
        else:
            self._under_way[number] = None
            self._services.tasks.start(self._prepare(make_terms, number))

    def _propose(self, fixture: Fixture, terms: Terms) -> None:
        def dropped() -> None:
            del self._under_way[fixture.number]
            asyncio.get_running_loop().call_later(_AFTER_A_DECLINE_S, self.advance)

        players = [self._connections(self.state.schedule.entrants[index])[0] for index in fixture.players]
        versions = {each.identity: each.version for each in players}
        terms = with_luck(terms, self._secret, fixture, self.state.schedule.entrants)
        challenge = Challenge(terms, self.state.name, list(versions), versions=versions, on_dropped=dropped)
        self._under_way[fixture.number] = challenge
        self._challenges.propose(challenge)
        asyncio.get_running_loop().call_later(ANSWER_S, self._give_up_on, fixture.number, challenge.id)

    async def _prepare(self, make_terms: Callable[[], Terms], number: int) -> None:
        """Wait for a user's rules to reach the opening. Its players may go meanwhile, so it is allocated afresh."""
        try:
            self._prepared[number] = await in_background(lambda: with_beginning(make_terms()))
        except GameError as fault:
            self._put_aside(number, "", f"Its opening cannot be played: {fault}", getattr(fault, "traceback", ""))
        del self._under_way[number]
        self.advance()

    def _give_up_on(self, number: int, challenge_id: str) -> None:
        """Send away whoever has left a challenge unanswered, and would otherwise hold a slot for ever."""
        challenge = self._under_way.get(number)
        if challenge is None or challenge.id != challenge_id:
            return
        for identity in set(challenge.seats) - challenge.taken.keys():
            for connection in filter(challenge.suits, self._challenges.able(identity, challenge.terms)):
                self._dismiss(connection, f"a ladder's challenge went unanswered for {ANSWER_S} s")
        self._challenges.drop(challenge)

    def withdraw_challenges(self) -> None:
        for challenge in filter(None, list(self._under_way.values())):
            self._challenges.drop(challenge)

    def count(self, match: Match) -> None:
        """Take in a match that has ended. A fixture with no result stays on the schedule."""
        state, number, ending = self.state, match.terms.fixture, match.ending()
        if number is None:
            return
        self._under_way.pop(number, None)
        if ending is not None and match.fault is not None:
            self._put_aside(number, match.id, ending.result.detail, match.fault)
        elif ending is not None and ending.result.scores is not None:
            state.record(number, result_of(ending, state.settings))
            self._ended_at_s.append(time.monotonic())
            if ending.result.reason in FORFEITS:
                self._forfeits.append(f"match {match.id}: {ending.result.detail}")

    def _put_aside(self, number: int, match_id: str, detail: str, traceback: str) -> None:
        """Played again, it would fail again. A test takes its pairs in order, so it cannot go past the gap."""
        self.state.put_aside(number)
        self._faults.append({"match": match_id, "detail": detail, "log": traceback})
        if self.state.settings.sprt or len(self.state.set_aside) >= _MOST_FAULTS:
            self.stopping = True

    async def void(self, number: int) -> None:
        """Play a fixture again. Matches may be counted meanwhile, but no other voided."""
        others, counter = self.state.results_without(number), ResultCounter(self.state.settings.sprt)
        await in_background(self.state.count, others.items(), counter)
        self.state.void(number, counter, counted=len(others))
        self.advance()

    def _publish_soon(self) -> None:
        if self._news_due is None:
            self._news_due = asyncio.get_running_loop().call_later(
                max(_NEWS_S, _PAUSE_BETWEEN_NEWS * self.reports.cost_s),
                lambda: self._services.tasks.start(self.publish()),
                context=Context(),  # or its cost would be charged to whichever entrant brought it on
            )

    def _cancel_news(self) -> None:
        if self._news_due is not None:
            self._news_due.cancel()
            self._news_due = None

    async def publish(self) -> events.Ladder:
        """Send the report's first page to the organiser and the feed, and return it."""
        async with self._publishing:
            self._cancel_news()
            organiser = self.organiser  # one who comes meanwhile must not be told that the ladder has stopped
            first = await self.reports.page()
            if organiser is not None:
                forfeits, faults, self._forfeits, self._faults = self._forfeits, self._faults, [], []
                await organiser.send_large(first, forfeits=forfeits, faults=faults or None)
            if self._services.feed is not None:
                self._services.feed.ladder_changed(first)
            return first

    async def _begin_report(self) -> LadderReport:
        await self._fill()
        state, ends, remaining = self.state, self._ended_at_s, self.state.remaining()
        offline = (index for index, capacity in self._capacity().items() if capacity == 0)
        absent = {index for index in offline if not state.schedule.entrants[index].local}
        starts_no_more = self.stopping or remaining in (0, len(state.set_aside))
        if self.organiser is None or (starts_no_more and not self._under_way):
            return LadderReport(state, absent=absent)
        seconds_left = (
            round(remaining * (ends[-1] - ends[0]) / (len(ends) - 1)) if remaining and len(ends) > 1 else None
        )
        return LadderReport(state, "stopping" if self.stopping else "running", absent, seconds_left)
