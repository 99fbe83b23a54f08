"""All that is known of one ladder, whether it runs or not: its settings, schedule and results."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

from sqlalchemy import Connection

from ...games import Game, load_game
from ...games.catalog import with_seed
from ...ladder.backlog import Backlog
from ...ladder.ratings import load_numpy
from ...ladder.results import FixtureResult, ResultCounter
from ...ladder.schedule import Entrant, Fixture, Schedule, count_groups
from ...ladder.sprt import Sprt
from ...protocol.errors import Refused
from ...protocol.names import name_key
from ...protocol.timecontrol import read_time
from ...records.match import FORFEITS
from ...records.playing import Ending
from ...storage.background import in_background
from ...storage.read import ladders as stored_ladders
from ...storage.rows import StoredLadder
from ..play.clock import ClockSetting
from ..play.terms import Rulings, Terms


class LadderState:
    def __init__(
        self, stored: StoredLadder, fixtures: Iterable[Fixture] = (), endings: Iterable[tuple[int, Ending]] = ()
    ) -> None:
        self.name = stored.name
        self.key = name_key(stored.name)
        self.settings = settings = stored.settings
        self.openings = stored.openings
        self.anchor = stored.anchor
        self.standing = settings["pairs"] is None
        self.sprt = settings["sprt"] and Sprt(**settings["sprt"])
        self.game: str = settings["game"]
        self.time = read_time(settings["time"])
        self.rated: bool = settings.get("rated", True)
        self.set_aside: set[int] = set()  # fixtures at which the game's code has failed, until it is next opened
        seats = settings.get("seats") or load_game(self.game).seats
        self.schedule = Schedule(seats, (Entrant(**row) for row in stored.entrants), fixtures)
        self._outcomes = {number: self._outcome(number, ending) for number, ending in endings}
        self.counter = self._count(self._outcomes)
        self.unplayed = Backlog()
        self._listed = 0
        self.list_unplayed()

    def _outcome(self, number: int, ending: Ending) -> FixtureResult:
        """In a ladder that is not `rated`, no match is, and all count."""
        result, line = ending.result, ending.line or ""
        if (seed := self._opening(self.schedule.fixtures[number]).get("seed")) is not None:
            line = f"{line} {seed}"  # the same moves from another random start are another match
        at_fault = result.at_fault if result.reason in FORFEITS else None
        forfeit = None if at_fault is None else (at_fault, result.reason)
        return FixtureResult(result.scores or (), line, forfeit, ending.rated or not self.rated, result.utilities)

    def _count(self, outcomes: dict[int, FixtureResult]) -> ResultCounter:
        counter = ResultCounter(self.sprt)
        for number, outcome in outcomes.items():
            counter.add(self.schedule.fixtures[number], outcome)
        return counter

    def list_unplayed(self) -> None:
        """Call it when the schedule has grown."""
        for fixture in self.schedule.fixtures[self._listed :]:
            if fixture.number not in self._outcomes:
                self.unplayed.add(fixture)
        self._listed = len(self.schedule.fixtures)

    def record(self, number: int, ending: Ending) -> None:
        if number not in self._outcomes:
            self._outcomes[number] = outcome = self._outcome(number, ending)
            self.unplayed.discard(self.schedule.fixtures[number])
            self.counter.add(self.schedule.fixtures[number], outcome)

    async def void(self, number: int) -> None:
        """The fixture goes back on the schedule. Matches may be recorded meanwhile, but no other voided."""
        self._outcomes.pop(number, None)
        known = self._outcomes.copy()
        counter = await in_background(self._count, known)
        for later, outcome in islice(self._outcomes.items(), len(known), None):
            counter.add(self.schedule.fixtures[later], outcome)
        self.counter = counter
        self.unplayed.add(self.schedule.fixtures[number])

    def put_aside(self, number: int) -> None:
        self.set_aside.add(number)
        self.unplayed.discard(self.schedule.fixtures[number])

    def _opening(self, fixture: Fixture) -> dict[str, Any]:
        return self.openings[fixture.opening % len(self.openings)]

    def terms_of(self, fixture: Fixture, game: Game) -> Terms:
        opening, settings = self._opening(fixture), self.settings
        return Terms(
            with_seed(game, opening.get("seed")),
            ClockSetting.read(settings["time"]),
            rated=self.rated,
            start=opening["start"],
            opening=tuple(opening["moves"]),
            margin_ms=settings["margin_ms"],
            ladder_key=self.key,
            fixture=fixture.number,
            seed=opening.get("seed", settings["seed"]),
            rulings=Rulings(settings["win_score"], settings["most_plies"]),
            public=settings["public"],
        )

    def ready_pairs(self) -> int:
        """How many pairs each group should have on the schedule: those whose openings have come."""
        return 0 if self.standing else min(self.settings["pairs"], len(self.openings))

    def test_is_over(self) -> bool:
        return self.counter.totals.verdict is not None or self.counter.totals.exhausted

    def remaining(self) -> int | None:
        """Matches still to play, or None if there is no end. The schedule must be filled to `ready_pairs`."""
        if self.standing:
            return None
        if self.test_is_over():
            return 0
        schedule = self.schedule
        pairs_to_come: int = (self.settings["pairs"] - self.ready_pairs()) * count_groups(
            schedule.entrants, schedule.seats
        )
        return self.unplayed.count(schedule.current()) + len(self.set_aside) + pairs_to_come * schedule.seats


def read_state(connection: Connection, name: str) -> LadderState:
    """For `Archive.read`. Raises `Refused`."""
    load_numpy()  # now, or it would count as the cost of a report, which sets their pace
    key = name_key(name)
    stored = stored_ladders.ladder(connection, key)
    if stored is None:
        raise Refused("not_found", "there is no such ladder")
    fixtures = (Fixture(*row) for row in stored_ladders.schedule(connection, key))
    return LadderState(stored, fixtures, stored_ladders.endings(connection, key))
