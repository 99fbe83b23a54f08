"""A dots and boxes bot that takes every box, and otherwise gives none away while it can help it.

plyhall ladder dotsandboxes --bot search --bot examples/box_bot.py --move-time 100ms
"""

import random


def choose(state, clock):
    def fullest_box(move):
        """The most sides that a box beside the line has already."""
        after = state.play(move).sides
        return max(
            old
            for old_row, new_row in zip(state.sides, after, strict=True)
            for old, new in zip(old_row, new_row, strict=True)
            if new > old
        )

    sides = {move: fullest_box(move) for move in state.moves()}
    taking = [move for move in sides if sides[move] == 3]
    safe = [move for move in sides if sides[move] < 2]
    return random.choice(taking or safe or list(sides))
