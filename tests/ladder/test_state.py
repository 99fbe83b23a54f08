import pytest

from plyhall.ladder.schedule import Entrant
from plyhall.ladder.settings import BadLadder
from plyhall.ladder.sprt import Sprt
from plyhall.ladder.standings import FixtureResult, ResultCounter
from tests.ladder.samples import entrants_of, openings_of, settings_of, state_of

FIRST_WINS = FixtureResult([1, 0], "moves")


def current(state):
    return [(each.name, each.version) for each in state.schedule.entrants if each.current]


def test_matches_remain_though_their_openings_have_not_come_and_a_result_counts_once():
    state = state_of(entrants_of("abc"), pairs=3)
    assert (len(state.schedule.fixtures), state.remaining()) == (6, 18)
    for _ in range(2):
        state.record(0, FIRST_WINS)
    assert (state.remaining(), state.counter.totals.matches) == (17, 1)
    assert state.unplayed_by_group() == {(0, 1): 1, (0, 2): 2, (1, 2): 2}


def test_a_fixture_that_is_put_aside_remains_and_is_not_offered():
    state = state_of(entrants_of("ab"))
    state.put_aside(0)
    assert (state.remaining(), state.unplayed_by_group()) == (2, {(0, 1): 1})


def test_a_void_result_is_taken_out_and_one_that_came_during_the_recount_is_kept():
    state = state_of(entrants_of("abc"))
    state.record(0, FIRST_WINS)
    state.record(1, FIRST_WINS)
    others = state.results_without(0)
    state.count(others.items(), counter := ResultCounter())
    state.record(2, FIRST_WINS)
    state.void(0, counter, counted=len(others))
    assert state.counter.totals.meetings == {(0, 1): (0, 0, 1), (0, 2): (1, 0, 0)}
    assert state.unplayed_by_group()[0, 1] == 1


@pytest.mark.parametrize(("seeds", "repeats"), [((7, 7), 1), ((7, 8), 0)])
def test_the_same_moves_from_another_random_start_are_no_repeat(seeds, repeats):
    state = state_of(entrants_of("ab"), "12", pairs=2)
    state.openings = [{"start": None, "moves": [], "seed": seed} for seed in seeds]
    state.record(0, FIRST_WINS)
    state.record(2, FIRST_WINS)
    assert state.counter.totals.repeats == repeats


def test_openings_that_overlap_the_known_ones_are_added_once():
    state = state_of(entrants_of("ab"), "12", pairs=2)
    state.merge(settings_of(pairs=3), entrants_of("ab"), openings_of("23"), first_opening=1)
    assert (state.openings, state.ready_pairs()) == (openings_of("123"), 3)


@pytest.mark.parametrize(("pairs", "names"), [(1, "ac"), (None, "axc")])
def test_those_who_are_not_named_again_leave_but_for_a_standing_ladders_remote_entrants(pairs, names):
    state = state_of([*entrants_of("ab"), *entrants_of("x", local=False)], pairs=pairs)
    state.merge(settings_of(pairs=pairs), entrants_of("ac"), [], first_opening=1)
    assert current(state) == [(name, "1") for name in names]


def test_a_remote_entrant_that_is_named_again_keeps_its_version():
    state = state_of(entrants_of("ab", local=False))
    state.merge(settings_of(), [Entrant(name, None, local=False) for name in "ab"], [], first_opening=1)
    assert current(state) == [("a", "1"), ("b", "1")]


@pytest.mark.parametrize(
    ("entrants", "columns", "first", "words"),
    [
        (entrants_of("ab"), "2", 0, "other openings"),
        (entrants_of("ab"), "3", 2, "the next is number 1"),
        (entrants_of("ab", fixed="b"), "2", 1, "b as an entrant"),
        ([*entrants_of("a"), Entrant("b", "2")], "2", 1, "b at version 1, not b at 2"),
    ],
)
def test_a_refused_change_changes_nothing(entrants, columns, first, words):
    state = state_of(entrants_of("ab"), sprt=Sprt(0, 5))
    with pytest.raises(BadLadder, match=words):
        state.merge(settings_of(pairs=2, sprt=Sprt(0, 5)), entrants, openings_of(columns), first)
    assert (state.settings.pairs, state.openings, state.schedule.entrants) == (1, openings_of("1"), entrants_of("ab"))
