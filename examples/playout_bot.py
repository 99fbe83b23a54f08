"""A bot for any game: it plays random games to the end, and prefers the move that has done best.

plyhall play othello --against examples/playout_bot.py
"""

import random


def choose(state, clock):
    totals = dict.fromkeys(state.moves(), 0)
    yield next(iter(totals))  # something to play, however short the time
    while len(totals) > 1:  # the host stops this at the deadline, and plays the last move yielded
        for move in totals:
            after = state.play(move)
            while not after.is_over():
                after = after.play(random_move(after))
            totals[move] += after.utility(state.turn)
        yield max(totals, key=totals.get)


def random_move(state):
    if chances := state.chances():  # a roll is due, and each outcome has a weight
        return random.choices(list(chances), list(chances.values()))[0]
    return random.choice(state.moves())
