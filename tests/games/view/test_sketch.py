"""Views in a terminal that has no colours."""

from textwrap import dedent

import pytest

from plyhall.games import Piece, Pile, View
from plyhall.games.errors import BreachOfContract
from tests.games.view.test_wire import drawn, showing


def assert_drawn(view, picture):
    assert dedent(drawn(showing(view))) == dedent(picture).strip("\n")


def test_each_row_of_hexagons_is_shifted_and_the_goals_are_named():
    goals = {"top": 0, "bottom": 0, "left": 1, "right": 1}
    picture = r"""
            =====
         1 \ X . . \
          2 \ . O . \
               =====
                a b c
        X Player 1: top and bottom
        O Player 2: left and right
    """
    assert_drawn(View([[0, None, None], [None, 1, None]], grid="hex", top_down=True, goals=goals), picture)


def test_lines_join_points_that_are_named_as_cells():
    points = {"a1": (0, 0), "b1": (5, 0), "a2": (0, 5), "b2": (5, 5)}
    view = View(points=points, lines=[("a1", "b1", "b2", "a1")], pieces={"b2": 1}, hands=[[Pile(0, 9)], [Pile(1, 0)]])
    picture = """
         2 .   O
             / |
         1 .---.
           a   b
        X Player 1: X9 in hand
        O Player 2
    """
    assert_drawn(view, picture)


def test_other_points_have_their_names_or_labels_under_them():
    view = View(points={"in": (0, 0), "out": (1, 0)}, lines=[("in", "out")], labels={"out": "end"}, pieces={"in": 0})
    assert_drawn(view, " X-----.\nin    end\nX Player 1   O Player 2")


def test_walls_are_drawn_between_cells_that_have_the_labels():
    picture = """
           +   +   +
         2   . | O
           +---+   +
         1   X   .
           +   +   +
             a   b
        X Player 1: 9 walls
        O Player 2: 8 walls
    """
    edges = {"a2-b2": True, "b2-b3": True, "b2-c2": False}
    assert_drawn(View([[None, 1], [0, None]], edges=edges, captions=["9 walls", "8 walls"]), picture)


def test_boxes_have_their_corners_labelled():
    edges = dict.fromkeys(("a1-b1", "a2-b2", "a1-a2", "b1-b2"), True)
    assert_drawn(View([[1]], edges=edges), " 2 +---+\n   | O |\n 1 +---+\n   a   b\nX Player 1   O Player 2")


def test_no_two_seats_pieces_are_written_alike():
    shapes = ("disc", "crown", "knight", "ring", "A", "7")
    rows = drawn(showing(View([[Piece(seat, shape) for shape in shapes] for seat in range(3)], top_down=True)))
    assert [row.split()[1:] for row in rows.splitlines()[:3]] == [
        ["X", "XK", "XN", "XO", "XA", "X7"],
        ["O", "k", "n", "OO", "OA", "O7"],
        ["Y", "YK", "YN", "YO", "YA", "Y7"],
    ]


def test_a_stack_is_written_from_the_bottom_up_and_a_pile_with_its_count():
    assert drawn(showing(View([[[0, 0, 1], Pile(1, 12), Pile(0, 0)]]))).splitlines()[0] == " 1 XXO O12   ."
    assert drawn(showing(View([[Pile(1, 12), Pile(0, 0)]], style="pits"))).splitlines()[0] == " 1 (O12) (X 0)"


def test_a_mark_is_a_sign_after_the_piece_and_moves_nothing():
    picture = """
         2 X!X!.
         1 . O k+
           a b c
        X Player 1   O Player 2
        ! winning line
        + in check
    """
    marks = {"a2": "win", "b2": "win", "c1": "check"}
    assert_drawn(View([[0, 0, None], [None, 1, Piece(1, "king")]], marks=marks), picture)


def test_marks_show_on_hexagons_and_points_and_are_named_for_edges_and_hands():
    assert drawn(showing(View([[0]], grid="hex", goals={"right": 0}, marks={"a1": "win"}))).startswith(" 1 X!\\\n")
    points = View(points={"a1": (0, 0), "b1": (1, 0)}, lines=[("a1", "b1")], pieces={"a1": 0}, marks={"a1": "win"})
    assert drawn(showing(points)).startswith(" 1 X!--.\n")
    others = View([[None]], edges={"a1-b1": True}, hands=[[0], []], marks={"a1-b1": "win", "hand0.0": "win"})
    assert drawn(showing(others)).endswith("\n! winning line: a1-b1 hand0.0")


def test_an_edge_far_off_the_board_or_a_long_text_does_not_swell_the_picture():
    assert len(drawn(showing(View([[None]], edges={"a9999-b9999": True}))).splitlines()) == 4
    assert drawn(showing(View([["w" * 9999, None]]))).splitlines()[0] == f" 1 {'w' * 63}… {'.':>64}"
    assert len(drawn(showing(View([[["long text"] * 64]]))).splitlines()[0]) == len(" 1 ") + 64


def test_too_many_lines_are_refused():
    with pytest.raises(BreachOfContract, match="at most 5000 pairs of points, not 5001"):
        drawn(showing(View(points={"p": (0, 0), "q": (1, 0)}, lines=[["p", "q"] * 2501])))


def test_a_piece_or_a_caption_cannot_begin_a_line_of_its_own():
    text = drawn(showing(View([["a\n\x1bb"]], captions=["1\nYou lost", "2"])))
    assert text.splitlines() == [" 1 a  b", "      a", "X Player 1: 1 You lost", "O Player 2: 2"]


def test_a_number_that_is_no_seat_has_no_colour():
    assert {seat for _, seat in showing(View([[1, 2, -1]])).diagram()} == {None, 0, 1}


def test_a_row_label_of_three_digits_keeps_off_the_board():
    assert drawn(showing(View([[None]] * 100))).splitlines()[:2] == ["100 .", " 99 ."]
