"""Prints what a fixed search finds in a game. To accept a change to the search or to a game's knowledge:

python tests/bots/search/count_nodes.py GAME > tests/bots/node_counts/GAME.txt
"""

import random
import sys

from plyhall.bots.search.deepening import COMPILED, think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game

for plies in (0, 3, 20):
    chance, state = random.Random(plies), load_game(sys.argv[1]).start()
    for _ in range(plies):
        onward = [after for after in map(state.play, sorted(state.moves())) if not after.is_over()]
        state = chance.choice(onward or [state])
    depths = []
    think(state.position(), Limit(nodes=20_000), TranspositionTable(1), on_depth=depths.append)
    last = depths[-1]
    print(f"after {plies} plies: depth {last.depth} in {last.nodes} nodes, {last.move} scores {last.score}")
print("compiled" if COMPILED else "interpreted", file=sys.stderr)
