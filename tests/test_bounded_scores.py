"""A score that is only a bound is taken for an exact one nowhere."""

import pytest

from plyhall.cli.terminal.output import score_text
from plyhall.games import load_game
from plyhall.ladder.rulings import Rulings
from plyhall.records import PlyRecord
from plyhall.records.pgn.comments import write_comment
from plyhall.records.playing import Seat
from plyhall.server.play.adjudication import AGREED_PLIES
from plyhall.server.play.match import Match
from plyhall.server.play.terms import Terms


@pytest.mark.parametrize(
    ("leader_says", "other_says", "adjudicated"),
    [(None, None, True), ("lower", "upper", True), ("upper", None, False), (None, "lower", False)],
)
def test_a_bound_counts_towards_adjudication_only_if_it_proves_the_lead(leader_says, other_says, adjudicated):
    seats = (Seat("a", "Ada", True), Seat("b", "Bob", True))
    match = Match.create("m", Terms(load_game("connect4"), None, rulings=Rulings(win_score=500)), seats)
    reports = ({"score": 900, "bound": leader_says}, {"score": -900, "bound": other_says})
    for move in "12345671234567"[:AGREED_PLIES]:
        match = match.begin_turn(0).move(match.turn, match.ply, move, now_ms=0, info=reports[match.turn])
    assert (match.result is not None) == adjudicated


@pytest.mark.parametrize(
    ("info", "text"),
    [
        ({"score": 31, "bound": "lower"}, ">= +31"),
        ({"score": 0, "bound": "upper", "proved": True}, "<= +0"),
        ({"score": 99_993, "win_in": 7, "bound": "lower"}, "wins within 7"),
        ({"score": 99_993, "win_in": 7, "bound": "upper"}, "<= +99993"),
    ],
)
def test_a_bound_is_shown_as_one_and_left_out_of_pgn(info, text):
    assert score_text(info) == text
    assert write_comment(PlyRecord(info=info), white_moved=True) == ""


def test_a_stored_search_that_is_exact_is_not_worded_as_a_bound():
    assert score_text({"score": 99_997, "win_in": 3, "bound": "exact"}) == "wins in 3"
