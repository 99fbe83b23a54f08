"""Views in a terminal that has no colours."""

from textwrap import dedent

from plyhall.games import Piece, Pile, View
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
