"""Schedules a ladder's pairs of matches: who plays whom, in which seats, from which opening.

A *fixture* is one scheduled match. A *pair* is the fixtures that play one opening once in each rotation of the seats.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from math import comb

from pydantic import TypeAdapter

Group = tuple[int, ...]  # entrants, by their places in the ladder's list, in rising order

_HALF_AS_OFTEN_ELO = 200  # in a standing ladder, one who is this far off is met half as often as an equal


@dataclass(frozen=True)
class Entrant:
    """One version of one bot. A changed bot is a new entrant, and the old one keeps its results."""

    name: str
    version: str | None  # None until a remote entrant has first connected
    fixed: bool = False  # a reference opponent: the others play against the fixed ones, and not against each other
    local: bool = True  # started by the organiser's command, or by a worker
    current: bool = True
    bot: str | None = None  # what a worker is to run, from the bundle `files`
    files: str | None = None
    submitted: bool = False  # whether it was handed in, and so is not the organiser's to list
    time: dict[str, int] | None = field(default=None, hash=False)  # its own clock, in place of the ladder's


read_entrants = TypeAdapter(list[Entrant]).validate_python  # from the JSON in which they are stored


@dataclass(frozen=True, slots=True)
class Fixture:
    number: int
    pair: int
    players: tuple[int, ...]  # entrants, by seat
    opening: int

    @property
    def group(self) -> Group:
        return tuple(sorted(self.players))


def count_groups(entrants: Sequence[Entrant], seats: int) -> int:
    """How many groups `Schedule.groups` would give."""
    fixed = sum(each.current and each.fixed for each in entrants)
    others = sum(each.current and not each.fixed for each in entrants)
    return others * comb(fixed, seats - 1) if fixed else comb(others, seats)


def all_against_all(count: int) -> list[list[tuple[int, int]]]:
    """Arrange every two of `count` entrants in rounds, each two by seat. These are Berger's tables.

    The last entrant stays put, and the others stand in a circle, across which they are paired. Each has the first seat
    as often as the second, give or take one. With an odd count, whoever would meet the last sits the round out.
    """
    circle = count - 1 + count % 2
    rounds = []
    for number in range(circle):
        top = number * (circle + 1) // 2 % circle
        with_last = [] if count % 2 else [(circle, top) if number % 2 else (top, circle)]
        across = [((top + step) % circle, (top - step) % circle) for step in range(1, circle // 2 + 1)]
        rounds.append(with_last + across)
    return rounds


class Schedule:
    """A ladder's entrants and fixtures. Both lists only grow, so a place in either means the same for ever."""

    def __init__(self, seats: int, entrants: Iterable[Entrant] = (), fixtures: Iterable[Fixture] = ()) -> None:
        self.seats = seats
        self.entrants = list(entrants)
        self.fixtures = list(fixtures)
        self._meetings: Counter[Group] = Counter()  # how many pairs each has on the schedule
        self._met: defaultdict[int, Counter[int]] = defaultdict(Counter)  # pairs with both; [a][a] is all of a's
        for fixture in self.fixtures[::seats]:
            self._count(fixture.group)

    def _count(self, group: Group) -> None:
        self._meetings[group] += 1
        for entrant in group:
            for other in group:
                self._met[entrant][other] += 1

    def current(self) -> set[int]:
        return {index for index, each in enumerate(self.entrants) if each.current}

    def change_entrants(self, entrants: Sequence[Entrant], keep_remote: bool) -> None:
        """Enrol these, and retire the others, but for submissions, which nothing here replaces.

        A remote entrant keeps the version with which it has connected.
        """
        named = {each.name for each in entrants}
        for index, known in enumerate(self.entrants):
            if known.name not in named and not known.submitted and (known.local or not keep_remote):
                self._retire(index)
        remote = {each.name for each in self.entrants if each.current and not each.local}
        submitted = {each.name for each in self.entrants if each.current and each.submitted}
        for entrant in entrants:
            if (entrant.local or entrant.name not in remote) and entrant.name not in submitted:
                self.enrol(entrant)

    def enrol(self, entrant: Entrant) -> None:
        """Make this the current version of its name. A version that was here before takes up its old results."""
        same = [index for index, each in enumerate(self.entrants) if each.name == entrant.name]
        for index in same:
            self._retire(index)
        known = next((index for index in same if self.entrants[index].version in (entrant.version, None)), None)
        if known is None:
            self.entrants.append(entrant)
        else:
            self.entrants[known] = entrant

    def _retire(self, index: int) -> None:
        self.entrants[index] = replace(self.entrants[index], current=False)

    def groups(self) -> Iterator[Group]:
        """Who is to meet: all against all, or if some are fixed, each of the others against those."""
        current = [index for index, each in enumerate(self.entrants) if each.current]
        fixed = [index for index in current if self.entrants[index].fixed]
        if not fixed:
            return combinations(current, self.seats)
        others = [index for index in current if index not in fixed]
        return (tuple(sorted((index, *rest))) for index in others for rest in combinations(fixed, self.seats - 1))

    def fill(self, pairs: int) -> None:
        """Schedule pairs until every group has `pairs` of them, each on an opening of its own."""
        for _ in self.filling(pairs):
            pass

    def filling(self, pairs: int) -> Iterator[None]:
        """Do as `fill` does in steps, each of which adds at most one pair.

        All groups finish an opening before any begins the next, so a ladder that stops early is still even.
        """
        for opening in range(pairs):
            for group in self.groups():
                if self._meetings[group] == opening:
                    self.add_pair(group, pairs)
                yield

    def add_pair(self, group: Group, opening_count: int) -> None:
        """Schedule the group's next opening in each rotation of the seats. After the last opening comes the first."""
        pair, opening = len(self.fixtures) // self.seats, self._meetings[group] % opening_count
        self._count(group)
        for shift in range(self.seats):
            self.fixtures.append(Fixture(len(self.fixtures), pair, group[shift:] + group[:shift], opening))

    def next_group(self, present: Iterable[int], elo: Mapping[int, float]) -> Group | None:
        """Choose a standing ladder's next group: whoever has played least, with those near in rating or seldom met.

        Where there are fixed opponents, only they are met, and all equally often.
        """
        ranked = sorted(present, key=lambda index: (self._met[index][index], index))
        fixed = {index for index in self.current() if self.entrants[index].fixed}
        first = next((index for index in ranked if index not in fixed), None)
        others = [index for index in ranked if (index in fixed if fixed else index != first)]
        if first is None or len(others) < self.seats - 1:
            return None
        met = self._met[first]

        def cost(other: int) -> float:
            distance = 0 if fixed else (elo.get(first, 0) - elo.get(other, 0)) / _HALF_AS_OFTEN_ELO
            return (met[other] + 1) * (1 + distance**2)  # it grows with each meeting, so nobody is left out for good

        return tuple(sorted([first, *sorted(others, key=cost)[: self.seats - 1]]))
