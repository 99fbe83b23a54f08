"""Reads the move that a person has typed, and lists moves, both as people write them."""

from ...games import IllegalMove, State
from ...games.contract import open_moves
from ...games.errors import quoted
from ...games.state import formatted, list_moves


def written_moves(state: State, most: int) -> str:
    return list_moves([formatted(state, move) for move in open_moves(state)], most)


def read_move(state: State, typed: str, most_listed: int = 40) -> str:
    """Any move that is listed can be typed, even if the game says only how to write it. Raises `IllegalMove`."""
    try:
        return state.parse_move(typed)
    except IllegalMove as error:
        if str(error) != str(state.illegal(typed)):  # the game knows better what is wrong, as with an ambiguous move
            raise
    for simplified in (str, str.casefold):
        meant = [move for move in open_moves(state) if simplified(formatted(state, move)) == simplified(typed)]
        if len(meant) == 1:
            return meant[0]
    raise IllegalMove(f"{quoted(typed)} is not legal; the legal moves are {written_moves(state, most_listed)}")
