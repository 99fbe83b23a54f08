from dataclasses import dataclass

import pytest

from plyhall.games import Piece, View, add_game, builtin_names, load_game
from plyhall.games.errors import BreachOfContract
from plyhall.games.view import describe
from tests.games.checks.test_conformance import Sticks
from tests.support import needs
from tests.support.playouts import check_game, playout


def flagged(view, flag):
    return {place["name"] for place in view["places"] if place.get(flag)}


def after(game, moves):
    states = load_game(game).replay(None, moves.split())
    return describe(states[-1], (states[-2], moves.split()[-1]))


@pytest.mark.parametrize("name", builtin_names())
def test_every_move_can_be_told_from_the_others_by_its_places_or_its_picture(name):
    for state in playout(load_game(name).start(), 1)[:-1]:
        moves = describe(state)["moves"]
        assert list(moves) == state.moves()
        assert len({str((each["places"], each.get("piece"))) for each in moves.values()}) == len(moves)
        assert all(each["places"] for move, each in moves.items() if move != "pass")


def test_a_winning_diagonal_and_the_last_stone_are_marked():
    view = after("connect4", "1 2 2 3 3 4 3 4 4 7 4")
    assert (flagged(view, "mark"), flagged(view, "last"), view["moves"]) == ({"a1", "b2", "c3", "d4"}, {"d4"}, {})


def test_check_and_both_squares_of_the_last_move_are_marked():
    view = after("chess", "e2e4 f7f6 d1h5")
    assert (flagged(view, "mark"), flagged(view, "last")) == ({"e8"}, {"d1", "h5"})
    assert view["moves"] == {"g7g6": {"text": "g6", "places": ["g7", "g6"]}}


def test_othello_counts_its_rows_from_the_top():
    disc = next(place for place in after("othello", "d3")["places"] if place.get("last"))
    assert disc == {"name": "d3", "x": 3, "y": 2, "piece": {"seat": 0, "shape": "disc"}, "last": True}


def test_an_edge_lies_between_its_cells():
    view = after("dotsandboxes,rows=2,columns=1", "a1-b1 a2-a3")
    drawn = {place["name"]: (place["x"], place["y"], place["edge"]) for place in view["places"] if place.get("drawn")}
    assert drawn == {"a1-b1": (0, 1.5, "across"), "a2-a3": (-0.5, 0, "upright")}


def test_a_game_with_no_view_gives_its_text():
    view = describe(Sticks(left=1))
    assert (view["text"], view["moves"]) == ("Sticks(left=1, turn=0)", {"1": {"text": "1", "places": []}})


@dataclass(frozen=True)
class DrawnSticks(Sticks):
    row: int = 1

    def view(self):
        return View(
            [["|"] * self.left + [None] * (7 - self.left)], {n: ["abc"[int(n) - 1] + str(self.row)] for n in "123"}
        )


def test_a_users_view_is_one_line_and_its_mistakes_are_found():
    assert check_game(DrawnSticks()) == []
    assert describe(DrawnSticks())["places"][0]["piece"] == {"seat": None, "shape": "|"}
    assert "not on its board: a2 b2 c2" in check_game(DrawnSticks(row=2))[0]


def showing(view, **methods):
    return type("Shown", (Sticks,), {"view": lambda _: view, **methods})(left=1)


def drawn(state):
    return "".join(text for text, _ in state.diagram())


def test_only_a_whole_number_from_0_to_9_is_sent_as_pips():
    dice = describe(showing(View([[None]], dice=(0, 9, 3.0, 10, -1, 0.5, "6", "heads"))))["dice"]
    assert repr(dice) == "[0, 9, 3, '10', '-1', '0.5', '6', 'heads']"


def test_a_view_with_no_dice_or_squares_has_no_keys_for_them():
    view = describe(showing(View([[None]])))
    assert " ".join(view) == "seats moves width height places columns rows style flips captions"
    assert view["places"] == [{"name": "a1", "x": 0, "y": 0}]


def test_a_game_with_no_board_shows_its_text_with_dice_and_captions():
    state = showing(View(dice=[4, "x2"], captions=[7, 0]), __str__=lambda _: "4 at stake", chances=lambda _: {})
    view = describe(state)
    assert (view["text"], view["dice"], view["captions"]) == ("4 at stake", [4, "x2"], ["7", "0"])
    assert "places" not in view
    assert drawn(state) == "4 at stake\n[4] [x2]"


def test_the_terminal_asks_for_no_view_of_a_game_without_chance_that_has_its_own_text():
    assert drawn(showing("no view", __str__=lambda _: "one stick")) == "one stick"


def test_ur_has_gaps_with_counts_rosettes_under_pieces_and_four_dice():
    state = add_game(str(needs.ROOT / "examples/ur.py")).initial.read_moves("4 e1a1 1 a1a2 4 e3a3 3")[1]
    assert [line.rstrip() for line in drawn(state).splitlines()] == [
        " 3 *O*   .    .    .   (O6)       *    .",
        " 2  X    .    .    *    .    .    .    .",
        " 1  *    .    .    .   (X6)       *    .",
        "    a    b    c    d    e    f    g    h",
        "X White: 6 waiting, 0 home",
        "O Black: 6 waiting, 0 home",
        "[1] [1] [1] [0]",
    ]
    places = {place["name"]: place for place in describe(state)["places"]}
    assert (places["a3"]["square"], places["a3"]["piece"]) == ("star", vars(Piece(1)))
    assert (places["f1"]["square"], "square" in places["b1"]) == ("gap", False)


@pytest.mark.parametrize(
    ("view", "words"),
    [
        (View(dice=3), r"dice is a list .* not 3"),
        (View(dice="35"), "dice is a list"),
        (View(dice=[1] * 31), "at most 30 faces"),
        (View(dice=[None]), "a number or a text, .* not None"),
        (View(dice=[True]), "not True"),
        (View(dice=["a long face"]), "at most 8 characters"),
        (View(dice=["a\nb"]), "a die's face"),
        (View([[None]], squares={"a1": "hole"}), '"gap" or "star" .*hole'),
        (View([[None]], squares=["a1"]), '"gap" or "star"'),
        (View([[None]], squares={"b7": "gap"}), "not on its board: b7"),
        (View(marks={"a1": "win"}), "not on its board: a1"),
        (View(edges={"a1-b1": True}), "edges need a board"),
    ],
)
def test_bad_dice_and_squares_are_named(view, words):
    with pytest.raises(BreachOfContract, match=words):
        describe(showing(view))
