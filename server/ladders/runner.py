"""Plays one ladder's schedule while its organiser is connected."""

from __future__ import annotations

import asyncio
import time
from collections import Counter, deque
from dataclasses import replace

from ...games import Game
from ...ladder.schedule import Entrant, Fixture
from ...protocol import events, limits
from ...protocol.names import name_key
from ...records.match import FORFEITS
from ..lobby.challenges import Challenge, Challenges
from ..net.connection import Connection, Identity
from ..play.match import Match
from ..play.registry import MatchRegistry
from ..services import Services
from .live_reports import LiveReports
from .reports import Snapshot, take_snapshot
from .stored import LadderState

ANSWER_S = 45  # longer than a bot or an engine may take to start
_AFTER_A_DECLINE_S = 0.5
_FILLED_AT_ONCE = 200  # pairs
_LOOKED_AHEAD = 200  # fixtures of local bots
_FEWEST_KEPT_BOTS = 8
_MOST_FAULTS = 100  # of the game's code, before the ladder is stopped


class LadderRunner:
    """Each fixture goes out as a challenge, so no clock starts before every entrant has said that it is ready."""

    def __init__(
        self, state: LadderState, game: Game, services: Services, registry: MatchRegistry, challenges: Challenges
    ) -> None:
        self.state = state
        self.organiser: Connection | None = None
        self.concurrency = 1
        self.stopping = False  # running matches finish, and no other begins
        self.news = LiveReports(services, self._snapshot, lambda: self.organiser)
        self._game = game
        self._services = services
        self._registry = registry
        self._challenges = challenges
        self._busy: dict[int, Challenge | None] = {}
        self._stored = (list(state.schedule.entrants), len(state.schedule.fixtures))
        self._needs: list[str] | None = None
        self._ended_at_s: deque[float] = deque(maxlen=200)
        self._filling = asyncio.Lock()
        self._filled: tuple[set[int], int] | None = None  # the entrants and the pairs that the schedule is full for

    def take_charge(self, organiser: Connection, concurrency: int) -> None:
        if organiser is not self.organiser:
            self.stopping, self._needs = False, None
        self.organiser, self.concurrency = organiser, concurrency

    async def finish(self) -> None:
        """Tell the organiser for the last time. Afterwards nothing more is stored, so the ladder may be read again."""
        await self.news.publish()
        self.organiser = None
        await self._fill()
        self.news.cancel()

    def adopt(self, match: Match) -> None:
        """Count a running match as its fixture's: it began before a restart."""
        if match.terms.fixture is not None:
            self._busy[match.terms.fixture] = None

    def review_entrants(self) -> None:
        """A remote entrant's version is that of its newest connection. A standing ladder takes in whoever comes."""
        state, schedule = self.state, self.state.schedule
        known = {name_key(each.name): each for each in schedule.entrants if each.current}
        for connection in self._registry.entrants(state.key):
            entrant = known.get(connection.identity.key)
            version = connection.version or ""
            if entrant is None:
                was_local = any(
                    each.local and name_key(each.name) == connection.identity.key for each in schedule.entrants
                )
                if state.standing and not was_local and len(known) < limits.LADDER_ENTRANTS:
                    schedule.enrol(Entrant(connection.name, version, local=False))
            elif not entrant.local and entrant.version != version and not (state.sprt and entrant.version is not None):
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
                for step, _ in enumerate(self.state.schedule.filling(goal[1]), 1):
                    if step % _FILLED_AT_ONCE == 0:
                        await (self._store() or asyncio.sleep(0))
                await (self._store() or asyncio.sleep(0))
                self._filled = goal
                self.advance()

    def _store(self) -> asyncio.Future[None] | None:
        """Whatever is new in the schedule, if anything is."""
        schedule, count = self.state.schedule, self._stored[1]
        if (schedule.entrants, len(schedule.fixtures)) == self._stored:
            return None
        self._stored = (list(schedule.entrants), len(schedule.fixtures))
        self.state.list_unplayed()
        fixtures = (
            {"number": each.number, "pair": each.pair, "players": each.players, "opening": each.opening}
            for each in schedule.fixtures[count:]
        )
        return self._services.journal.extend_ladder(
            self.state.key, [vars(each) for each in schedule.entrants], fixtures
        )

    def advance(self) -> None:
        if self.organiser is None:
            return
        schedule, room = self.state.schedule, self._room()
        engaged = Counter(index for number in self._busy for index in schedule.fixtures[number].players)
        coming: list[Fixture] = []
        if not self.stopping and not self.state.test_is_over():
            local = {index for index in room if schedule.entrants[index].local}
            available = local | {index for index in room if room[index]}
            if self.state.standing:
                self._pair_off(available, room)
            coming = self._propose_matches(available, local, room, engaged)
        self._ask_for_bots(set(engaged), coming)
        self.news.publish_soon()

    def _propose_matches(
        self, available: set[int], local: set[int], room: dict[int, int], engaged: Counter[int]
    ) -> list[Fixture]:
        """Fill the free slots in the schedule's order. Returns the next fixtures that wait for local bots or slots."""
        free = {index for index in available if engaged[index] < room[index]}
        coming: list[Fixture] = []
        for number in self.state.unplayed.numbers(available, free, local):
            if number in self._busy:
                continue
            full = len(self._busy) >= self.concurrency
            if len(coming) >= (min(len(local) ** 2, _LOOKED_AHEAD) if full else _LOOKED_AHEAD + self.concurrency):
                break
            fixture = self.state.schedule.fixtures[number]
            if full:
                free.clear()
            if free.issuperset(fixture.players):
                self._propose(fixture)
                engaged.update(fixture.players)
                free -= {index for index in fixture.players if engaged[index] >= room[index]}
            elif not local.isdisjoint(fixture.players):
                coming.append(fixture)
        return coming

    def _pair_off(self, available: set[int], room: dict[int, int]) -> None:
        """Schedule only as far ahead as keeps every slot in use, so that each choice is made on fresh ratings."""
        schedule = self.state.schedule
        open_fixtures = [schedule.fixtures[number] for number in self.state.unplayed.numbers(available, available)]
        booked = Counter(index for each in open_fixtures for index in each.players)
        for _ in range(len(open_fixtures), self.concurrency + 1, schedule.seats):
            group = schedule.next_group([index for index in available if booked[index] <= room[index]], self.news.elo)
            if group is None:
                break
            schedule.add_pair(group, len(self.state.openings))
            booked.update(group * schedule.seats)
        self._store()

    def _ask_for_bots(self, needed: set[int], coming: list[Fixture]) -> None:
        """Tell the organiser which of its bots should be up: those at play, and as many of the next as it will keep."""
        entrants = self.state.schedule.entrants
        most = max(_FEWEST_KEPT_BOTS, self.state.schedule.seats * (self.concurrency + 1))
        for fixture in coming:
            if sum(entrants[index].local for index in needed.union(fixture.players)) > most:
                break
            needed.update(fixture.players)
        needs = sorted(entrants[index].name for index in needed if entrants[index].local)
        if needs != self._needs and self.organiser is not None:
            self._needs = needs
            self.organiser.send(events.LadderNeeds(entrants=needs))
        self._dismiss_spare_bots(needed, most)

    def _dismiss_spare_bots(self, needed: set[int], most: int) -> None:
        """The server sends them away, and not the organiser, so that none is stopped just as it is given a match."""
        room = most - len(needed)
        local = {name_key(each.name) for each in self.state.schedule.entrants if each.local}
        current = {
            (name_key(each.name), each.version): index
            for index, each in enumerate(self.state.schedule.entrants)
            if each.current
        }
        for connection in self._registry.entrants(self.state.key):
            index = current.get((connection.identity.key, connection.version or ""))
            if connection.identity.key not in local or index in needed or connection.capacity == 0:
                continue
            room -= 1
            if (index is None or room < 0) and not (connection.playing or connection.promised):
                self._dismiss(connection, "the ladder does not need this bot just now")

    def _dismiss(self, connection: Connection, why: str) -> None:
        connection.capacity = 0
        connection.send(events.Error(code="replaced", message=why))
        self._services.tasks.start(connection.peer.close())

    def _identity(self, entrant: Entrant) -> Identity:
        return Identity(name_key(entrant.name), self.state.key)

    def _connections(self, entrant: Entrant) -> list[Connection]:
        connections = self._registry.connections(self._identity(entrant))
        return [
            each
            for each in connections
            if each.capacity != 0 and (each.version or "") == entrant.version and each.plays(self.state.game)
        ]

    def _room(self) -> dict[int, int]:
        """How many matches each current entrant can play at once."""
        schedule = self.state.schedule
        return {
            index: sum(each.capacity or 1 for each in self._connections(schedule.entrants[index]))
            for index in schedule.current()
        }

    def _propose(self, fixture: Fixture) -> None:
        def dropped() -> None:
            del self._busy[fixture.number]
            asyncio.get_running_loop().call_later(_AFTER_A_DECLINE_S, self.advance)

        entrants = [self.state.schedule.entrants[index] for index in fixture.players]
        versions = {self._identity(each): self._connections(each)[0].version for each in entrants}
        challenge = Challenge(
            self.state.terms_of(fixture, self._game), self.state.name, list(versions), None, versions, dropped
        )
        self._busy[fixture.number] = challenge
        self._challenges.propose(challenge)
        asyncio.get_running_loop().call_later(ANSWER_S, self._give_up_on, fixture.number, challenge.id)

    def _give_up_on(self, number: int, challenge_id: str) -> None:
        """An entrant that leaves a challenge unanswered would otherwise hold a slot for ever."""
        challenge = self._busy.get(number)
        if challenge is None or challenge.id != challenge_id:
            return
        for identity in set(challenge.seats) - challenge.taken.keys():
            for connection in filter(challenge.suits, self._challenges.able(identity, challenge.terms)):
                self._dismiss(connection, f"a ladder's challenge went unanswered for {ANSWER_S} s")
        self._challenges.drop(challenge)

    def count(self, match: Match) -> None:
        """Take in a match that has ended. A fixture with no result stays on the schedule."""
        number, ending = match.terms.fixture, match.ending()
        if number is None:
            return
        self._busy.pop(number, None)
        if ending is not None and match.fault is not None:
            # Played again, it would fail again. A test takes its pairs in order, so it cannot go past the gap.
            self.state.put_aside(number)
            self.news.faults.append({"match": match.id, "detail": ending.result.detail, "log": match.fault})
            self.stopping |= bool(self.state.sprt) or len(self.state.set_aside) >= _MOST_FAULTS
        elif ending is not None and ending.result.scores is not None:
            self.state.record(number, ending)
            self._ended_at_s.append(time.monotonic())
            if ending.result.reason in FORFEITS:
                self.news.forfeits.append(f"match {match.id}: {ending.result.detail}")

    def withdraw_challenges(self) -> None:
        for challenge in list(self._busy.values()):
            if challenge is not None:
                self._challenges.drop(challenge)

    async def _snapshot(self) -> Snapshot:
        await self._fill()
        state, ends, remaining = self.state, self._ended_at_s, self.state.remaining()
        absent = {
            index for index, room in self._room().items() if not room and not state.schedule.entrants[index].local
        }
        if self.organiser is None or (not self._busy and (self.stopping or remaining in (0, len(state.set_aside)))):
            return take_snapshot(state, absent=absent)
        seconds_left = (
            round(remaining * (ends[-1] - ends[0]) / (len(ends) - 1)) if remaining and len(ends) > 1 else None
        )
        return take_snapshot(state, "stopping" if self.stopping else "running", absent, seconds_left)
