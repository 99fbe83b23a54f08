from collections import Counter

import pytest

from plyhall.ladder.schedule import Entrant, Schedule, count_groups
from plyhall.ladder.sprt import Sprt
from plyhall.ladder.standings import FixtureResult, ResultCounter


def schedule_of(names, seats=2, pairs=0, fixed=""):
    schedule = Schedule(seats, [Entrant(name, "1", name in fixed) for name in names])
    schedule.fill(pairs)
    return schedule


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
        schedule.add_pair(schedule.next_group(range(4), elo), openings=200)
    met = Counter(each.players for each in schedule.fixtures[::2])
    assert min(met[0, 1], met[2, 3]) > 4 * max(met[0, 2], met[1, 3]) > 0
    assert 4 in schedule.next_group(range(5), elo)
    assert schedule.next_group([2], elo) is None


def test_the_tally_counts_results_forfeits_repeats_and_whole_pairs():
    first, second, third, _, fifth, _ = schedule_of("ab", pairs=3).fixtures
    counter = ResultCounter()
    counter.add(second, FixtureResult([1, 0], "x", (1, "time")))
    counter.add(third, FixtureResult([0, 1], "y"))
    counter.add(first, FixtureResult([0.5, 0.5], "z", (0, "time")))
    counter.add(fifth, FixtureResult([0, 1], "y"))
    assert vars(counter.totals.entrants[0]) == {
        "matches": 4,
        "wins": 0,
        "draws": 1,
        "losses": 3,
        "points": 0.5,
        "forfeits": {"time": 1},
        "utility": 0,
        "played_out": 0,
    }
    totals = counter.totals
    assert (totals.pentanomials, totals.meetings, totals.repeats) == ({(0, 1): (0, 1, 0, 0, 0)}, {(0, 1): (0, 1, 3)}, 1)


def test_a_sequential_test_counts_whole_pairs_in_the_schedules_order_and_then_no_more():
    fixtures = schedule_of("ab", pairs=200).fixtures
    counter = ResultCounter(Sprt(0, 50))
    for fixture in fixtures[1:]:
        counter.add(fixture, FixtureResult([fixture.players[0] == 0, fixture.players[0] == 1], str(fixture)))
    assert (counter.totals.llrs, counter.totals.verdict) == ([], None)
    counter.add(fixtures[0], FixtureResult([1, 0], ""))
    assert counter.totals.verdict == "H1"
    assert counter.totals.llrs[-2] < 2.944 < counter.totals.llrs[-1]
    assert counter.totals.pentanomials[0, 1] == (0, 0, 0, 0, len(counter.totals.llrs))
