from dataclasses import dataclass

import pytest

from plyhall.games import View, builtin_names, load_game
from plyhall.games.view import describe
from tests.games.checks.test_conformance import Sticks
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
