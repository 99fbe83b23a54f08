"""The other ways in which engines spell a legal move."""

from ...games import load_game
from ..turn import Turn

_KING_TAKES_ROOK = {"e1h1": "e1g1", "e1a1": "e1c1", "e8h8": "e8g8", "e8a8": "e8c8"}


def legal_spelling(move: str, turn: Turn) -> str | None:
    """The legal move that an engine means by `move`, or None if there is none."""
    if move in turn.legal:
        return move
    alike = [each for each in turn.legal if each.lower() == move.lower()]
    if len(alike) == 1:
        return alike[0]
    castling = _KING_TAKES_ROOK.get(move.lower())
    if turn.game == "chess" and castling in turn.legal:
        # A rook or a queen on the king's square moves by the same text, and that is no castling.
        state = load_game(turn.game).replay(turn.start, turn.moves)[-1]
        if state.format_move(castling).startswith("O-O"):
            return castling
    return None
