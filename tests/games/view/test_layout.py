"""Hexagons, points, labels, piles and hands, as the wire has them, and the mistakes that authors make with them."""

import pytest

from plyhall.games import Piece, Pile, View
from plyhall.games.errors import BreachOfContract
from plyhall.games.view import describe
from tests.games.view.test_wire import showing
from tests.support.playouts import check_game

TWO = {"a": (0, 0), "s": (1, 0)}


def places_of(view, *moves):
    entries = describe(showing(view, moves=lambda _: moves))["moves"]
    return [entries[move]["places"] for move in moves]


def positions(view):
    return {place["name"]: (place["x"], place["y"]) for place in view["places"]}


def test_each_row_of_hexagons_is_half_a_cell_to_the_right():
    view = describe(showing(View([[None] * 2] * 2, grid="hex", goals={"left": 1})))
    assert positions(view) == {"a2": (0, 0), "b2": (1, 0), "a1": (0.5, 1), "b1": (1.5, 1)}
    assert (view["grid"], view["width"], view["columns"], view["goals"]) == ("hex", 2.5, ["a", "b"], {"left": 1})


def test_points_are_scaled_so_that_the_nearest_two_are_a_cell_apart():
    view = describe(showing(View(points={"p": (-30, 0), "q": (0, 40), "r": (70, 0)}, lines=[("p", "q", "r")])))
    assert positions(view) == {"p": (0, 0.8), "q": (0.6, 0), "r": (2, 0.8)}
    assert (view["width"], view["height"], view["lines"], view["columns"]) == (3, 1.8, [["p", "q", "r"]], [])
    assert [place["label"] for place in view["places"]] == ["p", "q", "r"]


def test_a_move_touches_the_points_that_it_names():
    assert places_of(View(points=TWO), "a", "sa", "a-s", "axs", "pass") == [["a"], ["s", "a"], *[["a", "s"]] * 2, []]
    numbered = View(points={"1": (0, 0), "2": (1, 0), "12": (2, 0)})
    assert places_of(numbered, "12-1", "21") == [["12", "1"], []]


def test_a_label_stands_for_its_place_unless_it_is_repeated():
    view = View([[None] * 4], labels={"a1": "1", "b1": "c1", "c1": "2", "d1": "2"}, touches={"far": ["1", "d1"]})
    assert places_of(view, "1", "c1", "2", "far") == [["a1"], ["b1"], [], ["a1", "d1"]]
    assert describe(showing(view))["columns"] == []


def test_stacks_piles_and_hands():
    view = View([[[0, Piece(1, "crown")], Pile(1, 0)]], hands=[[], [Pile(1, 2)]], touches={"1": ["hand1.0", "b1"]})
    sent = describe(showing(view))
    stack, empty = sent["places"]
    assert (stack["under"], stack["piece"]) == ([{"seat": 0, "shape": "disc"}], {"seat": 1, "shape": "crown"})
    assert "piece" not in empty
    assert (sent["hands"][1][0]["piece"]["count"], sent["moves"]["1"]["places"]) == (2, ["hand1.0", "b1"])


def test_a_piece_of_no_seat_is_found_under_a_stack_and_in_a_hand():
    assert "has 5 on a1" in check_game(showing(View([[[5, 0]]])))[0]
    assert "has 9 on hand0.0" in check_game(showing(View([[None]], hands=[[9], []])))[0]


@pytest.mark.parametrize(
    ("view", "words"),
    [
        (View(7), "the board is a list of rows"),
        (View([[None]], grid="hexagon"), '"square" or "hex", not .hexagon'),
        (View(grid="hex"), "needs a board"),
        (View([[None]], grid="hex", style="checks"), "cannot have the style checks"),
        (View([[None]], grid="hex", edges={"a1-b1": True}), "edges need a board of square cells"),
        (View([[None]], points=TWO), "either a board or points"),
        (View(points=[(0, 0)]), r"points is a dict that gives \(x, y\)"),
        (View(points={"a": (0, float("nan"))}), r"not \(0, nan\) for 'a'"),
        (View(points={3: (0, 0)}), "for a name of 1 to 20 characters, and not .* for 3"),
        (View(points={**TWO, "t": (1, 0)}), "the points s and t are too close"),
        (View(points={**TWO, "t": (99, 0)}), "the points a and s are too close"),
        (View(points={str(n): (n, 0) for n in range(626)}), "at most 625 points"),
        (View(points=TWO, style="rack"), "plain or pits"),
        (View(points=TWO, lines=("a", "s")), "two or more points, not 'a'"),
        (View(points=TWO, lines=[("a", "z")]), "names 'z', which is not among the points"),
        (View(points=TWO, lines=[("a", "")]), "names '', which is not among the points"),
        (View(points=TWO, pieces={"z": 0}), "not among the points: z"),
        (View([[None]], lines=[("a1", "a1")]), "lines need points"),
        (View([[None]], labels=["1"]), "labels is a dict"),
        (View([[None]], labels={"a1": 1}), "not 1 for 'a1'"),
        (View([[None]], labels={"b1": "1"}), "not on its board: b1"),
        (View([[None]], touches={"1": "a1"}), "a list of places for a move, and not 'a1'"),
        (View([[None]], goals={"north": 0}), '"top", .* for .north'),
        (View([[None]], goals={"top": 2}), "a seat from 0 to 1, not to 2"),
        (View([[None]], hands=[9, 9]), "a list for each of the 2 seats"),
        (View([[None]], hands=[[0] * 26, []]), "put equal pieces in a Pile"),
        (View(hands=[[], []]), "hands need a board or points"),
        (View([[Pile(0, -1)]]), "count is a whole number from 0"),
        (View([[[0] * 65]]), "try a Pile"),
        (View([[[[0]]]]), r"or a list of those, not \[0\]"),
    ],
)
def test_a_bad_view_is_refused_with_its_cause(view, words):
    for draw in (describe, lambda state: state.diagram()):
        with pytest.raises(BreachOfContract, match=words):
            draw(showing(view))
