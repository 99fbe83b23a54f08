"""The strength of learned evaluations. Each trial deletes `evaluate` from a copy of a game, and runs `plyhall train`.

    python benchmarks/learning.py own [GAME...]   # against the same search with the deleted evaluate
    python benchmarks/learning.py fairy           # Breakthrough, against Fairy-Stockfish
    python benchmarks/learning.py hex             # Hex, against the bot mcts
    python benchmarks/learning.py pig             # Pig, against "hold at 20"
    python benchmarks/learning.py builtin         # a user's Connect Four and dots and boxes, against the built-in ones

Every bot has one thread, and each opening is played from both seats.
"""

import argparse
import ast
import os
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.selfplay.runner import play_matches
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Answer
from plyhall.games import add_game, load_game
from plyhall.ladder.elo import pair_stats
from plyhall.processes.forks import usable_cores

ROOT = Path(__file__).parent.parent
PUBLIC = Path(os.environ.get("PLYHALL_SUITES", "")).parent / "games"
OTHERS = ROOT / "tests/games/native/games"

VARIANT = """\
[bt6:breakthrough]
maxRank = 6
maxFile = 6
startFen = pppppp/pppppp/6/6/PPPPPP/PPPPPP w 0 1
whiteFlag = *6
blackFlag = *1
"""


def trained(path, options=""):
    """Returns the game without its `evaluate`, the bot that has learned one, and a bot that has the deleted one."""
    lines, written = path.read_text().splitlines(), []
    for node in ast.walk(ast.parse("\n".join(lines))):
        if isinstance(node, ast.FunctionDef) and node.name == "evaluate":
            written, lines[node.lineno - 1 : node.end_lineno] = lines[node.lineno - 1 : node.end_lineno], []
    Path(path.name).write_text("\n".join(lines))
    imports = [line for line in lines if line.startswith("import ")]
    Path("by_hand.py").write_text("\n".join([*imports, textwrap.dedent("\n".join(written))]))
    flags = ["--time", arguments.train, "--fresh", "--output", "learned.weights"]
    command = [sys.executable, "-m", "plyhall.cli", "train", path.name + options, *flags]
    print(subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL), flush=True)
    return add_game(path.name + options), parse_bot("search,weights=learned.weights"), parse_bot("by_hand.py")


def report(game, ours, theirs, name):
    pairs = defaultdict(list)
    for result in play_matches(game, [ours, theirs], ms=arguments.ms, matches=arguments.matches, cores=arguments.jobs):
        pairs[result.fixture.seed].append(result.score(result.fixture.seating.index(0)))
    tally, sums = Counter(score for pair in pairs.values() for score in pair), Counter(map(sum, pairs.values()))
    stats, share = pair_stats([sums[half / 2] for half in range(5)]), (tally[1] + tally[0.5] / 2) / tally.total()
    elo = f", {stats.elo:+.0f} ± {stats.elo_error:.0f} Elo" if stats.elo_error else ""
    print(f"{game.id} against {name}: {share:.1%} ({tally[1]}, {tally[0.5]}, {tally[0]}){elo}", flush=True)


class FairyStockfish:
    def __init__(self):
        self.engine = subprocess.Popen(
            "/usr/games/fairy-stockfish", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )
        options = {"VariantPath": Path("variants.ini").absolute(), "UCI_Variant": "bt6"}
        self.ask("uciok", "uci")
        self.ask("readyok", *(f"setoption name {name} value {value}" for name, value in options.items()), "isready")

    def ask(self, awaited, *lines):
        print(*lines, sep="\n", file=self.engine.stdin)
        return next(line for line in self.engine.stdout if line.startswith(awaited))

    def forget(self):
        self.ask("readyok", "ucinewgame", "isready")

    def answer(self, state, turn):
        position = " ".join(["position startpos moves", *turn.moves])
        move = self.ask("bestmove", position, f"go movetime {arguments.ms:.0f}").split()[1]
        assert move in turn.legal, (turn.moves, move)
        return Answer(move)


class HoldAt20:
    def forget(self):
        pass

    def answer(self, state, turn):
        return Answer("hold" if state.at_stake >= 20 else "roll")


class Builtin(MoveChooser):
    """The search of a built-in game, in a match of a user's game that has the same rules and moves."""

    def __init__(self, name):
        super().__init__(parse_bot("search"))
        self.game = load_game(name)

    def answer(self, state, turn):
        return super().answer(self.game.replay(None, turn.moves)[-1], replace(turn, game=self.game.id))


def own():
    usual = [*(PUBLIC / f"{name}.py" for name in ("breakthrough", "kalah", "checkers")), ROOT / "examples/isolation.py"]
    for path in arguments.games or usual:
        report(*trained(path), "its own evaluate")


def fairy():
    Path("variants.ini").write_text(VARIANT)
    report(*trained(PUBLIC / "breakthrough.py")[:2], FairyStockfish, "Fairy-Stockfish")


def hex_():
    report(*trained(PUBLIC / "hex.py")[:2], parse_bot("mcts"), "mcts")


def pig():
    report(*trained(ROOT / "examples/pig.py")[:2], HoldAt20, "hold at 20")


def builtin():
    report(*trained(OTHERS / "connect_four.py")[:2], lambda: Builtin("connect4"), "the built-in search")
    report(
        *trained(OTHERS / "boxes.py", ",width=4,height=4")[:2], lambda: Builtin("dotsandboxes"), "the built-in search"
    )


# Each with its time for training, its ms for a move, and its matches.
TRIALS = {
    "own": (own, "60s", 10, 200),
    "fairy": (fairy, "3m", 100, 200),
    "hex": (hex_, "10m", 100, 200),
    "pig": (pig, "60s", 1, 5000),
    "builtin": (builtin, "60s", 10, 200),
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("trial", choices=TRIALS)
parser.add_argument("games", nargs="*", type=lambda text: Path(text).absolute())
parser.add_argument("--train", help="the time for training")
parser.add_argument("--ms", type=float, help="the time for a move")
parser.add_argument("--matches", type=int)
parser.add_argument("--jobs", type=int, default=usable_cores(), help="how many matches are played at once")
trial, train, ms, matches = TRIALS[parser.parse_args().trial]
parser.set_defaults(train=train, ms=ms, matches=matches)
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["PLYHALL_CACHE"] = str(Path("cache").absolute())
    trial()
