"""Connect Four nodes a second: against bitbully (C++), and against the same code interpreted, in one run.

    python benchmarks/connect4_speed.py

Both solvers take the same positions of Pascal Pons' L1_R2 in turn, with no book and an empty table.
The playing search, which also evaluates, is timed on the same positions.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from suites import suite_lines

from plyhall.bots.deepening import COMPILED, think
from plyhall.bots.limits import Limit
from plyhall.bots.solver import solve
from plyhall.bots.table import Table
from plyhall.games import load_game

POSITIONS = [line.split()[0] for line in suite_lines("connect4/Test_L1_R2")[:100]]
START = load_game("connect4").start()


def playing_speed() -> float:
    table, nodes, ms = Table(16), 0, 0.0
    for moves in POSITIONS[:30]:
        table.clear()
        report = think(START.from_text(moves).position(), Limit(hard_ms=200), table)
        nodes, ms = nodes + report.nodes, ms + report.ms
    return 1000 * nodes / ms


def main() -> None:
    import bitbully

    if not COMPILED:
        raise SystemExit("plyhall is not compiled")
    peer, table = bitbully.BitBully(opening_book=None), Table(128)
    our_nodes = their_nodes = 0
    our_s = their_s = 0.0
    for moves in POSITIONS:
        state = START.from_text(moves)
        solution = solve(state.position(), table)
        our_nodes, our_s = our_nodes + solution.nodes, our_s + solution.ms / 1000

        peer.reset_transposition_table()
        peer.reset_node_counter()
        board = bitbully.Board([int(column) - 1 for column in moves])
        started = time.perf_counter()
        score = peer.mtdf(board)
        their_nodes, their_s = their_nodes + peer.get_node_counter(), their_s + time.perf_counter() - started
        if score != state.solved_score(solution.margin, solution.plies):
            raise SystemExit(f"the solvers disagree on {moves}")

    theirs, playing = their_nodes / their_s, playing_speed()
    runner = Path(__file__).with_name("interpreted.py")
    interpreted = json.loads(subprocess.check_output([sys.executable, runner, __file__, "--playing-only"]))
    if interpreted["compiled"]:
        raise SystemExit("the interpreted run was compiled")
    print(f"{'':<30}{'M nodes/s':>10}{'of bitbully':>13}")
    for label, speed in (
        (f"bitbully, solving ({their_s:.1f} s)", theirs),
        (f"plyhall, solving ({our_s:.1f} s)", our_nodes / our_s),
        ("plyhall, playing", playing),
        ("plyhall, playing, interpreted", interpreted["speed"]),
    ):
        print(f"{label:<30}{speed / 1e6:>10.2f}{speed / theirs:>13.3f}")
    print(f"compiled is {playing / interpreted['speed']:.0f} times as fast as interpreted")


if __name__ == "__main__":
    if "--playing-only" in sys.argv:
        print(json.dumps({"compiled": COMPILED, "speed": playing_speed()}))
    else:
        main()
