"""Luck and loss, in games so small that the right answers can be worked out on paper."""

from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from plyhall.bots.analysis.chance_review import ChanceReviewer
from plyhall.bots.analysis.review import review
from plyhall.games import State, add_game, load_game
from tests.support.usergames import write_wager


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    """The searches of a wager end when they have proved their values."""
    monkeypatch.setattr("plyhall.bots.analysis.review._POSITION_MS", 30_000)


def reviewed(line, more=""):
    return [step.review for step in review(add_game(str(write_wager(more))), None, line.split())]


def test_a_good_move_is_no_mistake_when_a_bad_roll_follows():
    move, roll = reviewed("safe lost")
    assert (move.verdict, move.loss, move.luck, move.played.score) == (None, 0, None, 0.5)
    assert (roll.verdict, roll.loss, roll.luck, roll.best.score, roll.played.score) == (None, None, -1.5, 0.5, -1)
    assert (move.played.proved, roll.best.proved, move.played.win_in) == (True, True, None)


def test_a_bad_move_is_a_blunder_although_a_good_roll_follows():
    move, roll = reviewed("risky won")
    assert (move.verdict, move.loss, move.pv, move.note) == ("blunder", 1, ["safe"], "safe was better.")
    assert (roll.verdict, roll.luck) == (None, 1.5)


@pytest.mark.parametrize(("wins", "verdict"), [(73, None), (72, "inaccuracy"), (69, "mistake"), (64, "blunder")])
@pytest.mark.parametrize("stake", [1, 500])
def test_a_verdict_goes_by_the_share_of_the_stakes_that_was_lost(wins, verdict, stake):
    more = f"""
    def chances(self):
        wins = 75 if self.bet == "safe" else {wins}
        return {{"won": wins, "lost": 100 - wins}} if self.bet and not self.outcome else {{}}
    def utility(self, seat):
        return {stake} if (self.outcome == "won") == (seat == 0) else -{stake}
    """
    move, _ = reviewed("risky lost", more)
    assert (move.verdict, move.loss) == (verdict, pytest.approx(2 * stake * (75 - wins) / 100))


@pytest.mark.parametrize("players", [2, 3])
def test_luck_and_loss_are_each_for_their_own_seat(players):
    """Seat 1 rolls for seat 0's bet, and gains when that is lost."""
    more = f"""
    players = {players}
    def play(self, move):
        return replace(self, outcome=move) if self.bet else replace(self, bet=move, turn=1)
    """
    move, roll = reviewed("risky won", more)
    assert (move.seat, move.played.score, move.loss, roll.seat, roll.luck) == (0, -0.5, 1, 1, -1.5)


def test_a_review_of_a_game_without_chance_has_no_keys_for_luck_or_loss():
    step = next(review(load_game("tictactoe"), None, ["a1", "b1", "a2", "b2", "a3"]))
    assert " ".join(step.review.model_dump()) == "seat depth played best pv written verdict note"


@dataclass(frozen=True)
class Drift(State):
    """Every ply looks a little better than the last. The narrow way can be searched far deeper than the wide one."""

    line: tuple = ()
    begins_with_roll: bool = False
    players = 1

    def chances(self):
        return {"narrow": 1, "wide": 3} if self.begins_with_roll and not self.line else {}

    def moves(self):
        if not self.line:
            return ["narrow", "wide"]
        return list("abcdefghijkl") if self.line[0] == "wide" else ["a"]

    def play(self, move):
        return replace(self, line=(*self.line, move))

    def evaluate(self, seat):
        return len(self.line) + (4 if self.begins_with_roll and self.line[:1] == ("wide",) else 0)


def first_ply(state, move, ms=100):
    return next(ChanceReviewer(SimpleNamespace(id="drift"), None, [state, state.play(move)], ms, {}).review([move]))


def test_a_move_loses_nothing_because_another_was_searched_deeper():
    assert first_ply(Drift(), "wide").loss == 0


@pytest.mark.parametrize("ms", [0, 100])
def test_luck_averages_to_zero_at_any_depth(ms):
    lucks = [first_ply(Drift(begins_with_roll=True), outcome, ms).luck for outcome in ("narrow", "wide")]
    assert lucks == [-3, 1]


def test_no_move_is_judged_by_a_few_playouts():
    """There is no evaluation, and the end is too far to see. The moves are the same, but for their names."""

    @dataclass(frozen=True)
    class Tosses(State):
        line: tuple = ()

        def chances(self):
            return {"heads": 1, "tails": 1} if 0 < len(self.line) < 30 else {}

        def moves(self):
            return [] if self.line else list("abcd")

        def play(self, move):
            return Tosses((*self.line, move))

        def utility(self, seat):
            return 1 if (self.line.count("heads") + seat + ord(self.line[0])) % 2 else -1

    assert [first_ply(Tosses(), move).loss for move in "ab"] == [0, 0]
