"""A Connect Four bot that is only an evaluation. The built-in search does the rest.

plyhall ladder connect4 --bot examples/centre_bot.py --bot random --move-time 100ms
"""

WORTH = (0, 1, 2, 4, 2, 1, 0)  # of a stone in each column


def evaluate(state, seat):
    return sum(
        worth if owner == seat else -worth
        for row in state.board
        for worth, owner in zip(WORTH, row, strict=True)
        if owner is not None
    )
