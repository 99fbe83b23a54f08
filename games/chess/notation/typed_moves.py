"""Moves as people type them. python-chess reads their SAN; it is slow to import, so that waits until it is needed."""

import re
from typing import Final

from ...errors import IllegalMove, quoted

RESULTS: Final = ("1-0", "0-1", "1/2-1/2", "½-½", "*")

_FIGURINES: Final = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNP" * 2, "\ufe0e\ufe0f")  # less the marks that choose a style
_SUFFIX: Final = re.compile(r"(?: ?e\.?p\.?)?[+#!?]{0,4}(?: ?e\.?p\.?)?$", re.IGNORECASE)
_CASTLE: Final = re.compile(r"[o0]-?[o0](-?[o0])?")
_BODY: Final = r"(?P<origin>[a-h]?[1-8]?)[-x:]?(?P<target>[a-h][1-8])(?:[=/(]?(?P<promotion>[nbrq])\)?)?"
_WITHOUT_PIECE: Final = re.compile("p?" + _BODY)
_WITH_PIECE: Final = re.compile("[nbrqk]" + _BODY)


def to_uci(fen: str, text: str) -> str | None:
    """The legal move that `text` means, or None if it means an illegal one.

    Raises `IllegalMove` for a text that is no move, or could be more than one.
    """
    import chess

    readings = _readings(_SUFFIX.sub("", text.strip().translate(_FIGURINES)))
    if not readings:
        raise IllegalMove(f"{quoted(text)} cannot be read as a move; write one as e4, Nf3, O-O, e8=Q or g1f3")
    board = chess.Board(fen)

    def meanings(san: str) -> set[chess.Move]:
        try:
            return {board.parse_san(san)}
        except chess.AmbiguousMoveError:
            # Only a piece's move can be; each square in turn is tried as its origin.
            return {move for origin in chess.SQUARE_NAMES for move in meanings(san[0] + origin + san[-2:])}
        except ValueError:
            return set()

    for equals in readings:
        found = {move for san in equals for move in meanings(san)}
        if len(found) > 1:
            choices = " or ".join(sorted(map(board.san, found)))
            raise IllegalMove(f"{quoted(text)} is ambiguous; write {choices}")
        if found:
            return found.pop().uci()
    if any(meanings(san + "Q") for equals in readings for san in equals):
        raise IllegalMove(f"{quoted(text)} is ambiguous; add the piece that the pawn becomes: Q, R, B or N")
    return None


def _readings(typed: str) -> list[list[str]]:
    """What `typed` could be in strict SAN: groups of equally likely readings, the likeliest group first."""
    lower = typed.lower()
    if castle := _CASTLE.fullmatch(lower):
        return [["O-O-O" if castle[1] else "O-O"]]
    plain, piece = _WITHOUT_PIECE.fullmatch(lower), _WITH_PIECE.fullmatch(lower)
    as_plain = [_strict(plain)] if plain else []
    as_piece = [lower[0].upper() + _strict(piece)] if piece else []
    if not (plain and piece):
        return [as_plain + as_piece] if plain or piece else []
    # The first letter is a b, which may be a file or a bishop. Its case tells, unless all are capitals.
    if typed.isupper():
        return [as_plain + as_piece]
    if typed[0] == "B":
        return [as_piece]
    return [as_plain] if len(plain["origin"]) == 2 else [as_plain, as_piece]


def _strict(parts: re.Match[str]) -> str:
    return parts["origin"] + parts["target"] + (parts["promotion"] or "").upper()
