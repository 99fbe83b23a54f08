"""Counts the positions of Fred Reinfeld's Win at Chess in which the search plays a listed best move.

python benchmarks/wac.py --ms 1000
"""

import argparse

import chess
from suites import suite_lines

from plyhall.bots.search.deepening import think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the search on Win at Chess.")
    parser.add_argument("--ms", type=int, default=1000, help="the time for each position")
    arguments = parser.parse_args()
    game, table, lines = load_game("chess"), TranspositionTable(64), suite_lines("chess/wac.epd")
    missed, nodes, ms = [], 0, 0.0
    for number, line in enumerate(lines, 1):
        board, notes = chess.Board.from_epd(line)
        table.clear()
        report = think(game.start(board.fen()).position(), Limit(hard_ms=arguments.ms), table)
        nodes, ms = nodes + report.nodes, ms + report.ms
        if chess.Move.from_uci(report.move) not in notes["bm"]:
            missed.append(number)
    print(f"{len(lines) - len(missed)} of {len(lines)} at {arguments.ms} ms, {nodes / ms / 1000:.2f} M nodes a second")
    print("missed:", *missed)


if __name__ == "__main__":
    main()
