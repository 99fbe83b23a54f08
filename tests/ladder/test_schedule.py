from collections import Counter

import pytest

from plyhall.ladder.schedule import round_robin, round_robin_size
from plyhall.ladder.standings import Tally


def test_a_pair_is_one_opening_from_both_seats():
    fixtures = list(round_robin("ab", 2, [["4"], ["3"]]))
    assert [(each.number, each.pair, "".join(each.players), each.opening) for each in fixtures] == [
        (0, 0, "ab", ("4",)),
        (1, 0, "ba", ("4",)),
        (2, 1, "ab", ("3",)),
        (3, 1, "ba", ("3",)),
    ]


@pytest.mark.parametrize(("seats", "size"), [(2, 40), (3, 60), (4, 40)])
def test_every_entrant_takes_every_seat_equally_often(seats, size):
    fixtures = list(round_robin("abcde", seats, [["x"], ["y"]]))
    assert len(fixtures) == round_robin_size(5, seats, 2) == size
    assert set(Counter(place for each in fixtures for place in enumerate(each.players)).values()) == {size // 5}


def test_the_tally_counts_results_and_whole_pairs():
    first, second, third, _ = round_robin("ab", 2, [["4"], ["3"]])
    tally = Tally("ab")
    tally.add(second, [1, 0], out_of_time=1)
    tally.add(third, [0, 1], out_of_time=None)
    tally.add(first, [0.5, 0.5], out_of_time=0)
    assert tally.standings() == [
        {"name": "b", "games": 3, "wins": 2, "draws": 1, "losses": 0, "time_losses": 0, "points": 2.5},
        {"name": "a", "games": 3, "wins": 0, "draws": 1, "losses": 2, "time_losses": 1, "points": 0.5},
    ]
    assert tally.pairings() == [{"a": "a", "b": "b", "pentanomial": [0, 1, 0, 0, 0]}]
