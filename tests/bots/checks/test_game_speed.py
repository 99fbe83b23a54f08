import re

from plyhall.bots.checks import game_speed
from plyhall.games import add_game
from tests.support.usergames import write_game

# Its first ten moves are slow to list, and the many after them are not.
SLOW_AT_FIRST = """
    left: int = 60
    def moves(self):
        import time
        if self.left >= 50:  # so that a search from the tenth is slow too
            time.sleep(0.01)
        if self.left > 50:
            return ["0" * zeros + "1" for zeros in range(150)]
        return ["1"] if self.left else []
    def evaluate(self, seat):
        return 0
    def play(self, move):
        return replace(self, left=self.left - 1, last=move, turn=1 - self.turn)
    last: str = ""
"""


def test_a_game_that_is_slow_in_one_stage_is_told_which_method_is_slow_and_how_long_its_bots_need(monkeypatch):
    monkeypatch.setattr(game_speed, "_MATCHES", 1)
    speed = game_speed.measure_speed(add_game(str(write_game(SLOW_AT_FIRST))), move_ms=10)
    assert (speed.choices, speed.depth, speed.ply < 10) == (150, 0, True)
    assert speed.ms["moves"] >= 10 > speed.ms["play"] + speed.ms["evaluate"]
    notes = " ".join(speed.notes_for_python())
    assert re.search(r"moves\(\) takes \d+% of the time", notes)
    assert int(re.search(r"--move-time (\d+)s or more", notes)[1]) >= 150 * 0.01
