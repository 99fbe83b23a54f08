"""Connect Four against bitbully (C++), and against the same code interpreted, in one run.

    python benchmarks/connect4_speed.py

Both solvers take each position of Pascal Pons' sets in turn, with no book and an empty table. Emptying the table is
timed for neither. The playing search, which also evaluates, is timed on the first positions of the hardest set.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from suites import suite_lines

from plyhall.bots.search.deepening import COMPILED, think
from plyhall.bots.search.solving.exact import search_alphabeta
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game

SETS = {"L2_R2": 1000, "L1_R1": 1000, "L1_R2": 200}  # and how many lines of each
START = load_game("connect4").start()


def playing_speed() -> float:
    table, nodes, ms = TranspositionTable(16), 0, 0.0
    for moves, _ in map(str.split, suite_lines("connect4/Test_L1_R2")[:30]):
        table.clear()
        report = think(START.from_text(moves).position(), Limit(hard_ms=200), table)
        nodes, ms = nodes + report.nodes, ms + report.ms
    return 1000 * nodes / ms


def race(name: str, count: int) -> str:
    import bitbully

    peer, table = bitbully.BitBully(opening_book=None), TranspositionTable(128)
    our_nodes = their_nodes = 0
    our_s = their_s = 0.0
    for moves, known in map(str.split, suite_lines(f"connect4/Test_{name}")[:count]):
        state = START.from_text(moves)
        table.clear()
        started = time.perf_counter()
        solution = search_alphabeta(state.position(), table)
        our_nodes, our_s = our_nodes + solution.nodes, our_s + time.perf_counter() - started

        peer.reset_transposition_table()
        peer.reset_node_counter()
        board = bitbully.Board([int(column) - 1 for column in moves])
        started = time.perf_counter()
        score = peer.mtdf(board)
        their_nodes, their_s = their_nodes + peer.get_node_counter(), their_s + time.perf_counter() - started
        if not int(known) == score == state.solved_score(solution.margin, solution.plies):
            raise SystemExit(f"a solver is wrong about {moves}")
    nodes = f"{our_nodes // count:>14,}{their_nodes // count:>14,}"
    return f"{name:<7}{count:>10}{our_s:>11.2f}{their_s:>12.2f}{our_s / their_s:>7.2f}{nodes}"


def main() -> None:
    if not COMPILED:
        raise SystemExit("plyhall is not compiled")
    print(f"{'set':<7}{'positions':>10}{'plyhall s':>11}{'bitbully s':>12}{'ratio':>7}{'mean nodes':>14}{'theirs':>14}")
    for name, count in SETS.items():
        print(race(name, count), flush=True)

    playing, runner = playing_speed(), Path(__file__).with_name("interpreted.py")
    interpreted = json.loads(subprocess.check_output([sys.executable, runner, __file__, "--playing-only"]))
    if interpreted["compiled"]:
        raise SystemExit("the interpreted run was compiled")
    print(f"playing: {playing / 1e6:.2f} M nodes a second, {playing / interpreted['speed']:.0f} times the interpreted")


if __name__ == "__main__":
    if "--playing-only" in sys.argv:
        print(json.dumps({"compiled": COMPILED, "speed": playing_speed()}))
    else:
        main()
