"""Plays one ladder's schedule while its organiser is connected."""

from __future__ import annotations

import asyncio
import time
from collections import Counter, deque
from dataclasses import replace

from ..games import Game
from ..ladder.schedule import Entrant, Fixture
from ..protocol import events, limits
from ..protocol.codec import encode
from ..protocol.names import name_key
from ..records.match import FORFEITS
from .challenges import Challenge, Challenges
from .connection import Connection, Identity
from .hall import Hall
from .ladder_book import LadderBook
from .match import Match
from .referee import Services

ANSWER_S = 45  # longer than a bot or an engine may take to start
_AFTER_A_DECLINE_S = 0.5
_REPORT_S = 0.25
_FEWEST_KEPT_BOTS = 8
_MOST_FAULTS = 100  # of the game's code, before the ladder is stopped


class LadderRun:
    """Each fixture goes out as a challenge, so no clock starts before every entrant has said that it is ready."""

    def __init__(self, book: LadderBook, game: Game, services: Services, hall: Hall, challenges: Challenges) -> None:
        self.book = book
        self.organiser: Connection | None = None
        self.concurrency = 1
        self.stopping = False  # running matches finish, and no other begins
        self._game = game
        self._services = services
        self._hall = hall
        self._challenges = challenges
        self._busy: dict[int, Challenge | None] = {}
        self._stored = (list(book.schedule.entrants), len(book.schedule.fixtures))
        self._needs: list[str] | None = None
        self._forfeits: list[str] = []
        self._faults: list[dict[str, str]] = []
        self._ended_at_s: deque[float] = deque(maxlen=200)
        self._elo: dict[int, float] = {}
        self._report_due: asyncio.TimerHandle | None = None
        self._report_pause_s = _REPORT_S

    def take_charge(self, organiser: Connection, concurrency: int) -> None:
        if organiser is not self.organiser:
            self.stopping, self._needs = False, None
        self.organiser, self.concurrency = organiser, concurrency

    def adopt(self, match: Match) -> None:
        """Count a running match as its fixture's: it began before a restart."""
        if match.terms.fixture is not None:
            self._busy[match.terms.fixture] = None

    def review_entrants(self) -> None:
        """A remote entrant's version is that of its newest connection. A standing ladder takes in whoever comes."""
        book, schedule = self.book, self.book.schedule
        known = {name_key(each.name): each for each in schedule.entrants if each.current}
        for connection in self._hall.entrants(book.key):
            entrant = known.get(connection.identity.key)
            version = connection.version or ""
            if entrant is None:
                was_local = any(
                    each.local and name_key(each.name) == connection.identity.key for each in schedule.entrants
                )
                if book.standing and not was_local and len(known) < limits.LADDER_ENTRANTS:
                    schedule.enrol(Entrant(connection.name, version, local=False))
            elif not entrant.local and entrant.version != version and not (book.sprt and entrant.version is not None):
                schedule.enrol(replace(entrant, version=version))
        if not book.standing:
            schedule.fill(min(book.settings["pairs"], len(book.openings)))
        self._store()

    def _store(self) -> None:
        schedule = self.book.schedule
        entrants, count = self._stored
        if (schedule.entrants, len(schedule.fixtures)) != self._stored:
            rows = [vars(each) for each in schedule.entrants]
            self._services.journal.extend_ladder(self.book.key, rows, map(vars, schedule.fixtures[count:]))
            self.book.list_unplayed(count if schedule.entrants == entrants else 0)
            self._stored = (list(schedule.entrants), len(schedule.fixtures))

    def advance(self) -> None:
        if self.organiser is None:
            return
        entrants = self.book.schedule.entrants
        room = {index: self._room(each) for index, each in enumerate(entrants) if each.current}
        available = {index for index in room if room[index] or entrants[index].local}
        engaged = Counter(index for number in self._busy for index in self.book.schedule.fixtures[number].players)
        coming: list[Fixture] = []  # those that wait for a slot, or for a local bot to start
        if not self.stopping and self.book.tally.verdict is None:
            if self.book.standing:
                self._pair_off(available)
            enough = min(sum(entrants[index].local for index in available) ** 2, 200)
            for fixture in self.book.unplayed.values():
                full = len(self._busy) >= self.concurrency
                if (full and len(coming) >= enough) or len(coming) > 200 + self.concurrency:
                    break
                if fixture.number in self._busy or not available.issuperset(fixture.players):
                    continue
                if not full and all(engaged[index] < room[index] for index in fixture.players):
                    engaged.update(fixture.players)
                    self._propose(fixture)
                elif any(entrants[index].local for index in fixture.players):
                    coming.append(fixture)
        self._ask_for_bots(set(engaged), coming)
        self._report_soon()

    def _pair_off(self, available: set[int]) -> None:
        """Schedule only as far ahead as keeps every slot in use, so that each choice is made on fresh ratings."""
        schedule = self.book.schedule
        open_fixtures = [each for each in self.book.unplayed.values() if available.issuperset(each.players)]
        booked = Counter(index for each in open_fixtures for index in each.players)
        for _ in range(len(open_fixtures), self.concurrency + 1, schedule.seats):
            free = [index for index in available if booked[index] <= self._room(schedule.entrants[index])]
            if (group := schedule.next_group(free, self._elo)) is not None:
                schedule.add_pair(group)
                booked.update(group * schedule.seats)
        self._store()

    def _ask_for_bots(self, needed: set[int], coming: list[Fixture]) -> None:
        """Tell the organiser which of its bots should be up: those at play, and as many of the next as it will keep."""
        entrants = self.book.schedule.entrants
        most = max(_FEWEST_KEPT_BOTS, self.book.schedule.seats * (self.concurrency + 1))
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
        local = {name_key(each.name) for each in self.book.schedule.entrants if each.local}
        current = {
            (name_key(each.name), each.version): index
            for index, each in enumerate(self.book.schedule.entrants)
            if each.current
        }
        for connection in self._hall.entrants(self.book.key):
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
        return Identity(name_key(entrant.name), self.book.key)

    def _connections(self, entrant: Entrant) -> list[Connection]:
        connections = self._hall.connections(self._identity(entrant))
        return [
            each
            for each in connections
            if each.capacity != 0 and (each.version or "") == entrant.version and each.plays(self.book.game)
        ]

    def _room(self, entrant: Entrant) -> int:
        return sum(each.capacity or 1 for each in self._connections(entrant))

    def _propose(self, fixture: Fixture) -> None:
        def dropped() -> None:
            del self._busy[fixture.number]
            asyncio.get_running_loop().call_later(_AFTER_A_DECLINE_S, self.advance)

        entrants = [self.book.schedule.entrants[index] for index in fixture.players]
        versions = {self._identity(each): self._connections(each)[0].version for each in entrants}
        challenge = Challenge(
            self.book.terms_of(fixture, self._game), self.book.name, list(versions), None, versions, dropped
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
            self.book.put_aside(number)
            self._faults.append({"match": match.id, "detail": ending.result.detail, "log": match.fault})
            self.stopping |= bool(self.book.sprt) or len(self.book.set_aside) >= _MOST_FAULTS
        elif ending is not None and ending.result.scores is not None:
            self.book.record(number, ending)
            self._ended_at_s.append(time.monotonic())
            if ending.result.reason in FORFEITS:
                self._forfeits.append(f"match {match.id}: {ending.result.detail}")

    def withdraw_challenges(self) -> None:
        for challenge in list(self._busy.values()):
            if challenge is not None:
                self._challenges.drop(challenge)

    def report(self) -> events.Ladder:
        book, ends = self.book, self._ended_at_s
        remaining = book.remaining()
        entrants = enumerate(book.schedule.entrants)
        absent = [index for index, each in entrants if each.current and not each.local and not self._room(each)]
        if self.organiser is None or (not self._busy and (self.stopping or remaining in (0, len(book.set_aside)))):
            return book.report(absent)
        seconds_left = (
            round(remaining * (ends[-1] - ends[0]) / (len(ends) - 1)) if remaining and len(ends) > 1 else None
        )
        return book.report(absent).model_copy(
            update={"status": "stopping" if self.stopping else "running", "seconds_left": seconds_left}
        )

    def _report_soon(self) -> None:
        if self._report_due is None:
            self._report_due = asyncio.get_running_loop().call_later(self._report_pause_s, self.publish)

    def publish(self) -> events.Ladder:
        """However large the ladder, reports take at most a twentieth of the server's time."""
        if self._report_due is not None:
            self._report_due.cancel()
        started_s = time.thread_time()
        report = self.report()
        if self.book.standing:
            self._elo = {index: rating.elo for index, rating in self.book.ratings().items()}
        if self.organiser is not None:
            self.organiser.peer.write_one(encode(report, forfeits=self._forfeits, faults=self._faults or None))
        if self._services.feed is not None:
            self._services.feed.ladder_changed(report)
        self._forfeits, self._faults, self._report_due = [], [], None
        self._report_pause_s = max(_REPORT_S, 20 * (time.thread_time() - started_s))
        return report
