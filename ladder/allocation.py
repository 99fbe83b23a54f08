"""Decides which of a running ladder's fixtures start now on one machine, and which local bots should be up there."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass

from .schedule import Fixture
from .state import LadderState

LOOK_AHEAD = 200  # fixtures that are searched for the next local bots to start
FEWEST_BOTS_UP = 8  # local bots that may be kept up, however few matches run at once


@dataclass(frozen=True)
class Load:
    """How busy one machine is with a ladder, and how busy it may be."""

    concurrency: int  # the most matches at once
    capacity: Mapping[int, int]  # how many matches each current entrant can play at once; 0 if it is not connected
    under_way: Set[int]  # fixtures, by number
    stopping: bool = False
    on_worker: bool = False
    elsewhere: Set[int] = frozenset()  # pairs that other machines have taken on


@dataclass(frozen=True)
class Allocation:
    starts: list[Fixture]
    booked: list[Fixture]  # those whose bots are to be started now
    needed: set[int]  # entrants that are at play, or soon will be
    spare_bots: int  # how many local bots may stay up besides those


def allocate(state: LadderState, load: Load) -> Allocation:
    """Fill the free slots in the schedule's order, and ask for the bots of as many later fixtures as may be up.

    A worker has no core to spare, so it starts bots only for its free slots, where that takes time from no match.
    """
    schedule = state.schedule
    local = {index for index, each in enumerate(schedule.entrants) if each.local}
    engaged = Counter(index for number in load.under_way for index in schedule.fixtures[number].players)
    starts, waiting = ([], []) if load.stopping or state.test_is_over() else _next_fixtures(state, load, engaged)
    if load.on_worker:
        del waiting[max(0, load.concurrency - len(load.under_way) - len(starts)) :]
    needed = set(engaged).union(*(fixture.players for fixture in starts))
    most_up = max(FEWEST_BOTS_UP, schedule.seats * (load.concurrency + 1))  # every slot's bots, and the next match's
    booked = []
    for fixture in waiting:
        if len(local & needed.union(fixture.players)) > most_up:
            break
        booked.append(fixture)
        needed.update(fixture.players)
    return Allocation(starts, booked, needed, most_up - len(needed))


def _next_fixtures(state: LadderState, load: Load, engaged: Counter[int]) -> tuple[list[Fixture], list[Fixture]]:
    """The fixtures that can start now, and the next ones that wait for a local bot or for a slot."""
    available = _available(state, load)
    local = {index for index in available if state.schedule.entrants[index].local}
    free = {index for index in available if load.capacity[index] > engaged[index]}
    room = {index: load.capacity[index] - engaged[index] for index in free}
    starts: list[Fixture] = []
    waiting: list[Fixture] = []
    for number in state.unplayed.numbers(available, free, awaited=local):
        fixture = state.schedule.fixtures[number]
        if fixture.pair in load.elsewhere or number in load.under_way:
            continue
        is_full = len(load.under_way) + len(starts) >= load.concurrency
        # With no slot to fill, it is enough to see each local bot meet each other.
        enough = min(len(local) ** 2, LOOK_AHEAD) if is_full else LOOK_AHEAD + load.concurrency
        if len(waiting) >= enough or (is_full and load.on_worker):
            break
        has_local = not local.isdisjoint(fixture.players)
        if load.on_worker and not has_local:
            continue
        if is_full:
            free.clear()
        if free.issuperset(fixture.players):
            starts.append(fixture)
            room |= {index: room[index] - 1 for index in fixture.players}
            free -= {index for index in fixture.players if room[index] == 0}
        elif has_local:
            waiting.append(fixture)
    return starts, waiting


def _available(state: LadderState, load: Load) -> set[int]:
    """The entrants that are connected, and the local ones, which can be started."""
    return {index for index, capacity in load.capacity.items() if capacity or state.schedule.entrants[index].local}


def pair_off(state: LadderState, load: Load, elo: Mapping[int, float]) -> None:
    """Schedule a standing ladder's next pairs: only enough to fill its slots, so that each follows fresh ratings."""
    schedule, available = state.schedule, _available(state, load)
    unplayed = [schedule.fixtures[number] for number in state.unplayed.numbers(available, available)]
    scheduled = Counter(index for each in unplayed for index in each.players)
    for _ in range(len(unplayed), load.concurrency + 1, schedule.seats):
        group = schedule.next_group([index for index in available if scheduled[index] <= load.capacity[index]], elo)
        if group is None:
            break
        schedule.add_pair(group, len(state.openings))
        scheduled.update(group * schedule.seats)
    state.list_unplayed()
