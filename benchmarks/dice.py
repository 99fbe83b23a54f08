"""The strength of the search in the example games with chance: Ur against random play, and 2048."""

import argparse
import random
from collections import Counter
from pathlib import Path

from plyhall.bots import timing
from plyhall.bots.chooser import MoveChooser
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import add_game
from plyhall.games.contract import chances_of, open_moves
from plyhall.games.random_play import random_move

EXAMPLES = Path(__file__).parent.parent / "examples"


def play(game, seat, seed, arguments):
    """The search's utility. Any other seat moves at random."""
    chooser, rng = MoveChooser(parse_bot(arguments.bot)), random.Random(seed)
    chooser.translate(game)
    state, moves = game.start(), []
    while legal := open_moves(state):
        if state.turn == seat and len(legal) > 1 and not chances_of(state):
            turn = Turn("", game.id, None, moves, legal, seat).within(timing.for_one_move(arguments.ms))
            moves.append(chooser.answer(state, turn).move)
        else:
            moves.append(random_move(state, legal, rng))
        state = state.play(moves[-1])
    return state.utility(seat)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("game", choices=["ur", "2048"])
parser.add_argument("--matches", type=int, default=10)
parser.add_argument("--ms", type=int, default=100)
parser.add_argument("--bot", default="search")
arguments = parser.parse_args()
game = add_game(f"{EXAMPLES / arguments.game}.py")
results = Counter(play(game, number % game.seats, number, arguments) for number in range(arguments.matches))
for utility, count in sorted(results.items(), reverse=True):
    print(f"utility {utility}: {count} of {arguments.matches} matches")
