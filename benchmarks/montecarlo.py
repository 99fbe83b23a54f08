"""The strength of Monte Carlo tree search, at equal time on one thread. Each opening is played from both sides.

    python benchmarks/montecarlo.py plain       # `search` against a Monte Carlo bot of 16 lines, at Hex
    python benchmarks/montecarlo.py openspiel   # `mcts` against OpenSpiel's C++ MCTSBot, at Hex
    python benchmarks/montecarlo.py level       # `search` against `mcts`, in games whose `evaluate` is deleted

With no word it runs all three. The games lie beside the public suites (see docs/development.md).
"""

import argparse
import ast
import math
import os
import random
import statistics
import tempfile
from pathlib import Path

from plyhall.bots.selfplay.runner import play_matches
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Answer
from plyhall.games import add_game

PUBLIC = Path(os.environ.get("PLYHALL_SUITES", "")).parent / "games"


class OpenSpielBot:
    """UCT with one random playout for each leaf and with its solver on. It keeps no tree between moves."""

    def __init__(self):
        import pyspiel

        self.pyspiel, self.game = pyspiel, pyspiel.load_game("hex(board_size=7)")

    def forget(self):
        self.evaluator = self.pyspiel.RandomRolloutEvaluator(1, random.randrange(2**31))

    def answer(self, _, turn):
        state = self.game.new_initial_state()
        for move in turn.moves:
            state.apply_action(7 * (int(move[1]) - 1) + ord(move[0]) - ord("a"))
        seed, seconds = random.randrange(2**31), turn.hard_ms / 1000
        bot = self.pyspiel.MCTSBot(
            self.game, self.evaluator, arguments.uct_c, 10**9, 1000, True, seed, False, max_wall_clock_time=seconds
        )
        return Answer(state.action_to_string(bot.step(state)))


def without_evaluation(path, folder):
    """A copy of the game's file, which also has no weights beside it."""
    module = ast.parse(path.read_text(encoding="utf-8"))
    for each in ast.walk(module):
        if isinstance(each, ast.ClassDef):
            each.body = [member for member in each.body if getattr(member, "name", None) != "evaluate"]
    copy = Path(folder, path.name)
    copy.write_text(ast.unparse(module), encoding="utf-8")
    return add_game(str(copy))


def measure(title, game, bot, rival):
    bots = [parse_bot(each) if isinstance(each, str) else each for each in (bot, rival)]
    results = play_matches(game, bots, ms=arguments.ms, matches=arguments.matches, cores=arguments.jobs)
    scores = [each.score(each.fixture.seating.index(0)) for each in results]
    mean, error = statistics.mean(scores), 1.96 * statistics.pstdev(scores) / math.sqrt(len(scores))
    print(f"{game.name}, {title}: {mean:.1%} ± {error:.1%} in {len(scores)} matches", flush=True)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("what", nargs="?", choices=["plain", "openspiel", "level"])
parser.add_argument("--matches", type=int, default=200)
parser.add_argument("--ms", type=float, default=100)
parser.add_argument("--jobs", type=int, default=1)
parser.add_argument("--uct-c", type=float, default=1, help="OpenSpiel's constant of exploration")
parser.add_argument("--games", type=Path, nargs="+", help="other files for `level`, each of a game for two")
arguments = parser.parse_args()
if not (PUBLIC / "hex.py").is_file():
    raise SystemExit("set PLYHALL_SUITES to a folder that has games/hex.py beside it (see docs/development.md)")

with tempfile.TemporaryDirectory() as scratch:
    hex_game = without_evaluation(PUBLIC / "hex.py", scratch)
    if arguments.what in (None, "plain"):
        measure("search against plain_mcts_bot.py", hex_game, "search", str(PUBLIC / "plain_mcts_bot.py"))
    if arguments.what in (None, "openspiel"):
        measure("mcts against OpenSpiel", hex_game, "mcts", OpenSpielBot)
    if arguments.what in (None, "level"):
        for file in arguments.games or [PUBLIC / f"{name}.py" for name in ("hex", "kalah", "breakthrough")]:
            measure("search against mcts", without_evaluation(file, scratch), "search", "mcts")
