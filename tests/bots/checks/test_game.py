import pytest

from plyhall.bots.checks.game import check_rules
from plyhall.games import add_game
from tests.support.usergames import write_game

ELSEWHERE = """
def moves(self):
    import os, sys
    if sys.argv[0].endswith("second_process.py"):
        print("a game may print")
        {}
    return [str(n) for n in (1, 2, 3) if n <= self.left]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("taken: tuple = ()\ndef play(self, m): return replace(self, taken=[m])", "`taken` is a list"),
        ("def key(self): return str(hash(str(self))).encode()", "key() is unstable"),
        ("def key(self): return str(self)", "must return bytes"),
        ("import random\ndeal: float = random.random()", "another state"),
        ("def moves(self): yield '1'", "use list(...)"),
        ("def play(self, m): return replace(self, left=self.left - int(m))", "only seat 0 ever moves"),
        ("def evaluate(self, seat): return 'good'", "must return a number"),
        ("def view(self): return View([[1, 2], [3]])", "equally long"),
        ("def view(self): return View([[self.left]])", "which is no seat"),
        ("seed: int = 0\ndef moves(self): return [] if not self.left else ['1'] * (1 + self.seed)", "with seed=1"),
        ("def evaluate(self, seat): return (self.left < 4) * (-1 if seat == self.turn else 1)", "looks flipped"),
        (ELSEWHERE.format("sys.exit('no data')"), "in another process it fails: "),
        (ELSEWHERE.format("os._exit(0)"), "in another process it fails: it exited with status 0"),
        (ELSEWHERE.format("return ['1']"), "at the start: another process has other moves"),
    ],
)
def test_a_faulty_game_is_explained(more, words):
    assert words in "\n".join(check_rules(add_game(str(write_game(more))), move_ms=10).faults)
