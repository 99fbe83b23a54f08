"""What each technique of the search is worth: it is turned off, and all the others are left on.

    python -m benchmarks.techniques [GAME]... [--pairs 100] [--nodes 3000]

In play that is the Elo lost, in paired matches with the same number of nodes for each move. In solving it is how many
times as many nodes are needed, for seeded positions. Neither depends on the machine, or says what a node costs.
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from itertools import islice

from plyhall.bots.search.solving.exact import search_alphabeta
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game
from plyhall.games.fast.position import SWITCHES
from plyhall.ladder.elo import pair_stats
from tuning.trial import Side, pairs

# By game: the plies after which positions are solved, if they can be.
SOLVED_AFTER = {"chess": None, "connect4": 14, "dotsandboxes": 22, "othello": 44}
SOLVED = 40


def elo_lost(start, without, count):
    full = Side(start.position(), without.nodes)
    seen = Counter(islice(pairs(full, without, start.opening_plies, seed=1, decided=3 * start.clear_lead), count))
    stats = pair_stats([seen[half_points] for half_points in range(5)])
    return f"{stats.elo:.0f} ± {stats.elo_error:.0f}" if stats.elo_error is not None else "no spread"


def nodes_to_solve(start, plies, side):
    chance, table, nodes = random.Random(1), TranspositionTable(16 * side.table_mib), 0
    for _ in range(SOLVED):
        state = start
        for _ in range(plies):
            state = chance.choice([after for after in map(state.play, sorted(state.moves())) if not after.is_over()])
        position = state.position()
        for switch in side.off:
            setattr(position, switch, 0)
        nodes += search_alphabeta(position, table).nodes
    return nodes


def main():
    parser = argparse.ArgumentParser(description="Measure each technique by turning it off.")
    parser.add_argument("games", nargs="*", default=SOLVED_AFTER, metavar="GAME")
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--nodes", type=int, default=3000)
    arguments = parser.parse_args()
    print(f"{'game':<14}{'without':<16}{'Elo lost':>12}{'nodes to solve':>16}")
    for game in arguments.games:
        start, plies = load_game(game).start(), SOLVED_AFTER.get(game)
        full = Side(start.position(), arguments.nodes)
        sides = {"the table": replace(full, table_mib=0)}
        sides |= {switch: replace(full, off=(switch,)) for switch in SWITCHES if getattr(full.start, switch)}
        least = plies and nodes_to_solve(start, plies, full)
        for name, side in sides.items():
            more = f"{nodes_to_solve(start, plies, side) / least:.2f}" if plies else ""
            print(f"{game:<14}{name:<16}{elo_lost(start, side, arguments.pairs):>12}{more:>16}", flush=True)


if __name__ == "__main__":
    main()
