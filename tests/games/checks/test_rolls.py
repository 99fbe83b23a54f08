"""What `check` says of a game's `chances`."""

from dataclasses import dataclass

import pytest

from plyhall.bots.checks.evaluation import scale_notes
from plyhall.games import BadPosition, State, add_game
from plyhall.games.checks.conformance import Inspection
from plyhall.games.lines import written_along
from tests.support.usergames import write_game

COIN = """
    tossing: bool = True
    def chances(self):
        return {answer} if self.tossing else {otherwise}
    def play(self, move):
        if self.tossing:
            return replace(self, tossing=False)
        return replace(self, left=self.left - int(move), turn=1 - self.turn, tossing=self.left > int(move))
"""


def coin_game(answer='{"heads": 1, "tails": 0.5}', otherwise="{}", more=""):
    return add_game(str(write_game(COIN.format(answer=answer, otherwise=otherwise) + more)))


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_sound_game_passes():
    assert Inspection(coin_game().start()).run(5) == []


@pytest.mark.parametrize(
    ("answer", "otherwise", "words"),
    [
        ('{"heads": 1, "tails": -1}', "{}", "a weight is a positive number, and chances() gave -1 for 'tails'"),
        ('{"heads": 0}', "{}", "leave out an outcome that cannot happen"),
        ('{"heads": float("nan")}', "{}", "gave nan"),
        ('{"heads": float("inf")}', "{}", "finite"),
        ('{"heads": "1"}', "{}", "gave '1' for 'heads'"),
        ("{1: 1, 2: 1}", "{}", "chances() must give texts, and it gave 1; use str(...)"),
        ('{"": 1}', "{}", "printable characters, and chances() gave ''"),
        ('["heads", "tails"]', "{}", "must return a dict of weights"),
        ('{"heads": 1}', "None", "return {} where no roll is due"),
        ('{"heads": 1, "tails": __import__("random").random()}', "{}", "another answer each time"),
        ('{str(__import__("random").random()): 1}', "{}", "another answer each time"),
    ],
)
def test_a_faulty_roll_is_named(answer, otherwise, words):
    assert words in Inspection(coin_game(answer, otherwise).start()).run(5)[0]


def test_an_outcome_is_typed_and_written_as_it_is_whatever_the_notation_for_moves():
    notation = """
    def format_move(self, move):
        return "I" * int(move)
    def parse_move(self, text):
        return str(len(text))
    """
    game = coin_game(more=notation)
    assert game.read_position("Heads II tails").moves == ("heads", "2", "tails")
    assert written_along(game.start(), ["heads", "2"]) == ["heads", "II"]
    with pytest.raises(BadPosition, match="a roll is due, of heads tails"):
        game.read_position("II")


def test_an_estimate_above_the_best_ending_is_pointed_out():
    assert "evaluate gave 9, but the best ending is worth 1" in scale_notes(coin_game(), lambda state, _: state.left)[0]
    assert scale_notes(coin_game(), lambda state, _: state.left / 9) == []


def test_a_field_named_chances_is_only_a_field():
    @dataclass(frozen=True)
    class Guesses(State):
        chances: int = 3
        players = 1

        def moves(self):
            return ["guess"] * bool(self.chances)

        def play(self, move):
            return Guesses(self.chances - 1)

        def utility(self, seat):
            return 0

    assert Inspection(Guesses()).run(2) == []
