from collections import Counter

import pytest

from plyhall.ladder.schedule import Entrant, Schedule, count_groups
from tests.ladder.samples import schedule_of


def test_a_pair_is_one_opening_from_both_seats():
    fixtures = schedule_of("ab", pairs=2).fixtures
    assert [(each.number, each.pair, each.players, each.opening) for each in fixtures] == [
        (0, 0, (0, 1), 0),
        (1, 0, (1, 0), 0),
        (2, 1, (0, 1), 1),
        (3, 1, (1, 0), 1),
    ]


@pytest.mark.parametrize(("seats", "size"), [(2, 40), (3, 60), (4, 40)])
def test_every_entrant_takes_every_seat_equally_often(seats, size):
    schedule = schedule_of("abcde", seats, pairs=2)
    assert len(schedule.fixtures) == 2 * seats * count_groups(schedule.entrants, seats) == size
    assert set(Counter(place for each in schedule.fixtures for place in enumerate(each.players)).values()) == {
        size // 5
    }


def test_with_fixed_opponents_the_others_meet_only_those():
    assert list(schedule_of("abxy", fixed="xy").groups()) == [(0, 2), (0, 3), (1, 2), (1, 3)]
    assert list(schedule_of("abxy", seats=3, fixed="xy").groups()) == [(0, 2, 3), (1, 2, 3)]


def test_a_changed_entrant_starts_again_on_the_same_openings_and_an_old_version_can_return():
    schedule = schedule_of("ab", pairs=2)
    schedule.enrol(Entrant("b", "2"))
    schedule.fill(2)
    assert [(each.players, each.opening) for each in schedule.fixtures[4::2]] == [((0, 2), 0), ((0, 2), 1)]
    schedule.enrol(Entrant("b", "1"))
    schedule.fill(2)
    assert [schedule.current().issuperset(each.players) for each in schedule.fixtures] == [True] * 4 + [False] * 4


def test_a_standing_ladder_favours_those_who_have_played_least_and_near_ratings():
    schedule, elo = schedule_of("abcde"), {0: 0, 1: 20, 2: 600, 3: 620}
    for _ in range(200):
        schedule.add_pair(schedule.next_group(range(4), elo), opening_count=200)
    met = Counter(each.players for each in schedule.fixtures[::2])
    assert min(met[0, 1], met[2, 3]) > 4 * max(met[0, 2], met[1, 3]) > 0
    assert 4 in schedule.next_group(range(5), elo)
    assert schedule.next_group([2], elo) is None


def test_a_standing_ladder_meets_its_fixed_opponents_equally_often_and_waits_for_them():
    schedule = Schedule(2, [Entrant(name, "1", fixed=name in "xy") for name in "abxy"])
    for _ in range(20):
        schedule.add_pair(schedule.next_group(range(4), {2: -900, 3: 10}), opening_count=20)
    assert Counter(each.group for each in schedule.fixtures[::2]) == {(0, 2): 5, (0, 3): 5, (1, 2): 5, (1, 3): 5}
    assert schedule.next_group([0, 1], {}) is schedule.next_group([2, 3], {}) is None
