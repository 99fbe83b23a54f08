from plyhall.ladder.sprt import Sprt
from plyhall.ladder.standings import FixtureResult, ResultCounter
from tests.ladder.samples import schedule_of


def test_the_totals_have_results_forfeits_repeats_and_whole_pairs():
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
