"""Users' games as machine code, beside the same games in Python.

    python benchmarks/translation.py perft       # the `plyhall perft` command, with PLYHALL_NATIVE on and off
    python benchmarks/translation.py playouts    # random playouts of Breakthrough, beside OpenSpiel's C++
    python benchmarks/translation.py strength    # matches of the translated search against the one in Python
    python benchmarks/translation.py start       # the time to translate a game, and to load it from the cache

The games are those in examples/ and tests/games/native/games/, and in the folder games/ beside the public suites.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.selfplay.runner import play_matches
from plyhall.bots.spec import parse_bot
from plyhall.bots.translating.here import native_rules
from plyhall.games import add_game
from plyhall.games.fast.perft import random_playouts

ROOT = Path(__file__).parent.parent
PUBLIC = Path(os.environ.get("PLYHALL_SUITES", "")).parent / "games"
POSITIONS = {"quoridor": "e3h c6v"}  # with no walls up, it never looks for a way round them
LEAST_MS, MOST_MS = 1000, 20_000

TIME_THE_START = """
import sys, time
from plyhall.bots.translating.here import native_rules
from plyhall.games import add_game
game, started = add_game(sys.argv[1]), time.perf_counter()
native_rules(game)
print(time.perf_counter() - started)
"""


def all_games():
    files = [*PUBLIC.glob("*.py"), *(ROOT / "examples").glob("*.py"), *(ROOT / "tests/games/native/games").glob("*.py")]
    return [path for path in sorted(files) if "State):" in path.read_text(encoding="utf-8")]


def run_perft(path, depth, native):
    position = ["--position", POSITIONS[path.stem]] if path.stem in POSITIONS else []
    command = [sys.executable, "-m", "plyhall.cli", "perft", path, "--depth", str(depth), "--json", *position]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PLYHALL_NATIVE": native}))


def perft(arguments):
    """At the first depth that takes Python a second. A game that is over too soon for that is left out."""
    ratios = []
    for path in arguments.games or all_games():
        depth, nodes, python = 1, 1, run_perft(path, 1, "off")
        while depth < 16 and python["ms"] < LEAST_MS and 0 < python["ms"] * python["nodes"] / nodes < MOST_MS:
            depth, nodes = depth + 1, python["nodes"]
            python = run_perft(path, depth, "off")
        if python["ms"] < LEAST_MS / 10:
            continue
        native = min((run_perft(path, depth, "on") for _ in range(3)), key=lambda row: row["ms"])
        python = min(python, run_perft(path, depth, "off"), key=lambda row: row["ms"])
        assert native["nodes"] == python["nodes"]
        ratios.append(python["ms"] / native["ms"])
        remark = "" if native["native"] else "  (not translated)"
        print(f"{path.stem:16} depth {depth:2} {python['ms']:8.0f} ms {native['ms']:8.1f} ms {ratios[-1]:7.1f}{remark}")
    print(f"median of {len(ratios)}: {statistics.median(ratios):.1f}")


def playouts(_):
    import pyspiel

    game = add_game(str(PUBLIC / "breakthrough.py"))
    position = native_rules(game).position(game.start(), None, None)
    theirs = pyspiel.load_game("breakthrough(rows=6,columns=6)")
    for _ in range(3):
        started = time.process_time()
        random_playouts(position, 100_000, 1000)
        our_rate, started = 100_000 / (time.process_time() - started), time.process_time()
        bot = pyspiel.MCTSBot(theirs, pyspiel.RandomRolloutEvaluator(25_000, 1), 1, 2, 100, False, 1, False)
        bot.step(theirs.new_initial_state())  # two simulations, of 25,000 playouts each
        their_rate = 50_000 / (time.process_time() - started)
        print(f"plyhall {our_rate:,.0f} a second, OpenSpiel {their_rate:,.0f}: {our_rate / their_rate:.2f}")


def strength(arguments):
    """Each opening of four random moves is played from both seats."""
    for path in arguments.games or [PUBLIC / "breakthrough.py", PUBLIC / "checkers.py"]:
        bots = [parse_bot("search"), lambda: MoveChooser(parse_bot("search"))]  # nobody has the second translate
        results = play_matches(add_game(str(path)), bots, ms=arguments.ms, random_plies=4, matches=arguments.matches)
        points = [each.score(each.fixture.seating.index(0)) for each in results]
        tally = f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost"
        print(f"{path.stem}: {statistics.mean(points):.1%} ({tally})", flush=True)


def start(arguments):
    for path in arguments.games or all_games():
        command = [sys.executable, "-c", TIME_THE_START, path]
        first, later = (float(subprocess.check_output(command)) for _ in range(2))
        print(f"{path.stem:16} first {first:5.2f} s, later {1000 * later:5.1f} ms")


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("what", choices=["perft", "playouts", "strength", "start"])
parser.add_argument("games", nargs="*", type=Path)
parser.add_argument("--matches", type=int, default=40)
parser.add_argument("--ms", type=int, default=100)
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as cache:
    os.environ["XDG_CACHE_HOME"] = cache
    {"perft": perft, "playouts": playouts, "strength": strength, "start": start}[arguments.what](arguments)
