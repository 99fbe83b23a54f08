"""All that is known of one ladder, whether it runs or not: its settings, its schedule, and what is still to play."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NotRequired, TypedDict

from .backlog import Backlog
from .plan import Plan
from .schedule import Entrant, Fixture, Group, Schedule, count_groups
from .settings import BadLadder, LadderSettings, Mismatch
from .standings import Anchor, FixtureResult, ResultCounter

STANDING_OPENINGS = 200


class Opening(TypedDict):
    start: str | None
    moves: list[str]
    seed: NotRequired[int]  # for the game's option of that name


@dataclass
class LadderState:
    name: str
    settings: LadderSettings
    schedule: Schedule
    openings: list[Opening] = field(default_factory=list)
    anchor: Anchor | None = None
    plan: Plan | None = None  # if it is detached

    def __post_init__(self) -> None:
        self.counter = ResultCounter(self.settings.sprt)
        self.unplayed = Backlog()  # those under way too, as of the last `list_unplayed`
        self.set_aside: set[int] = set()  # fixtures at which the game's code has failed, until it is next opened
        self._results: dict[int, FixtureResult] = {}  # by fixture, in the order in which they came
        self._listed = 0

    def merge(
        self, settings: LadderSettings, entrants: Sequence[Entrant], openings: Sequence[Opening], first_opening: int
    ) -> None:
        """Take in more pairs, more openings and other entrants. Anything else raises `BadLadder`, with no change."""
        merged, known = self.settings.merge(settings), len(self.openings)
        if first_opening > known:
            raise BadLadder(f"the ladder has {known} openings, so the next is number {known}")
        if any(old != new for old, new in zip(self.openings[first_opening:], openings, strict=False)):
            raise Mismatch("other openings")
        self._require_same_roles(entrants)
        self.settings = merged
        self.openings = [*self.openings, *openings[known - first_opening :]]
        self.schedule.change_entrants(entrants, keep_remote=merged.standing)

    def _require_same_roles(self, entrants: Sequence[Entrant]) -> None:
        was_fixed = {each.name: each.fixed for each in self.schedule.entrants if each.current}
        for each in entrants:
            if was_fixed.get(each.name, each.fixed) != each.fixed:
                raise Mismatch(f"{each.name} as {'an entrant' if each.fixed else 'a fixed opponent'}")
        if self.settings.sprt:
            for old, new in zip(self.schedule.entrants, entrants, strict=False):
                if old.name != new.name or new.version not in (old.version, None):
                    raise Mismatch(f"{old.name} at version {old.version}, not {new.name} at {new.version}")

    def opening_of(self, fixture: Fixture) -> Opening:
        return self.openings[fixture.opening % len(self.openings)]

    def ready_pairs(self) -> int:
        """How many pairs each group should have on the schedule: those whose openings have come."""
        return min(self.settings.pairs or 0, len(self.openings))

    def openings_lacking(self, ahead: int) -> int:
        """How many more openings it needs now. A test may stop long before its cap, so it is kept only `ahead`."""
        wanted = self.settings.pairs or STANDING_OPENINGS
        if self.settings.sprt:
            played_pairs = self.counter.totals.matches // 2
            is_supplied = self.test_is_over() or len(self.openings) > played_pairs + ahead // 2
            wanted = 0 if is_supplied else min(wanted, played_pairs + ahead)
        return max(0, wanted - len(self.openings))

    def list_unplayed(self) -> None:
        """Bring `unplayed` up to date, after the schedule has grown."""
        for fixture in self.schedule.fixtures[self._listed :]:
            if fixture.number not in self._results:
                self.unplayed.add(fixture)
        self._listed = len(self.schedule.fixtures)

    def record(self, number: int, result: FixtureResult) -> None:
        """Count a fixture's result, unless it has one already."""
        if number in self._results:
            return
        fixture = self.schedule.fixtures[number]
        if (seed := self.opening_of(fixture).get("seed")) is not None:
            # The same moves from another random start are another match.
            result = replace(result, moves_digest=f"{result.moves_digest} {seed}")
        self._results[number] = result
        self.counter.add(fixture, result)
        if number < self._listed:  # none is while a ladder is being read, which saves a pass over its bit sets
            self.unplayed.discard(fixture)

    def put_aside(self, number: int) -> None:
        self.set_aside.add(number)
        self.unplayed.discard(self.schedule.fixtures[number])

    def take_back(self) -> None:
        """Undo every `put_aside`."""
        while self.set_aside:
            self.unplayed.add(self.schedule.fixtures[self.set_aside.pop()])

    def results_without(self, number: int) -> dict[int, FixtureResult]:
        results = self._results.copy()
        results.pop(number, None)
        return results

    def count(self, results: Iterable[tuple[int, FixtureResult]], counter: ResultCounter) -> None:
        """Add results to another counter. It changes nothing here, so it can run in a thread while play goes on."""
        for number, result in results:
            counter.add(self.schedule.fixtures[number], result)

    def void(self, number: int, counter: ResultCounter, counted: int) -> None:
        """Put a fixture back on the schedule. `counter` has the first `counted` of the other results."""
        self._results.pop(number, None)
        self.count(islice(self._results.items(), counted, None), counter)
        self.counter = counter
        self.unplayed.add(self.schedule.fixtures[number])

    def test_is_over(self) -> bool:
        return self.counter.totals.verdict is not None or self.counter.totals.exhausted

    def remaining(self) -> int | None:
        """The matches still to play, or None if there is no end. The schedule must be filled to `ready_pairs`."""
        if self.settings.pairs is None:
            return None
        if self.test_is_over():
            return 0
        schedule = self.schedule
        pairs_to_come = (self.settings.pairs - self.ready_pairs()) * count_groups(schedule.entrants, schedule.seats)
        return self.unplayed.count(schedule.current()) + self.count_set_aside() + pairs_to_come * schedule.seats

    def count_set_aside(self) -> int:
        """Those of an entrant that has been replaced would not be played anyway."""
        entrants, fixtures = self.schedule.entrants, self.schedule.fixtures
        return sum(all(entrants[index].current for index in fixtures[number].players) for number in self.set_aside)

    def unplayed_by_group(self) -> Counter[Group]:
        current = set() if self.test_is_over() else self.schedule.current()
        return Counter(self.schedule.fixtures[number].group for number in self.unplayed.numbers(current, current))
