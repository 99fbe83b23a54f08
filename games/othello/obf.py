"""OBF, an Othello position on one line: the squares from a1 to h8, row by row, and the side to move.

    ---------------------------OX------XO--------------------------- X; D3:+0; C4:+0;

`X` is Black. The moves and scores after the semicolon are optional, and no part of the position.
"""

import re

from ..errors import BadPosition, quoted
from .position import OthelloPosition

_SEATS = dict.fromkeys("Xx*Bb", 0) | dict.fromkeys("Oo0Ww", 1)
_MARKS = {*_SEATS, *"-._"}
_SQUARE_NAME = re.compile("[a-h][1-8]", re.IGNORECASE)
_SIDE_IN_FULL = re.compile("(?<=b)lack$|(?<=w)hite$", re.IGNORECASE)
_SCORED_MOVE = re.compile(r"([a-h][1-8]|pass|pa|ps|--)\s*:\s*[-+]?[0-9]+", re.IGNORECASE)


def resembles(text: str) -> bool:
    """True of a damaged layout too, so that its error speaks of squares and not of moves."""
    head = text.partition(";")[0]
    marks = sum(mark in _MARKS for mark in head)
    return marks >= 8 and marks > 16 * len(_SQUARE_NAME.findall(head))


def read(text: str) -> OthelloPosition:
    """Raises `BadPosition`."""
    head, *notes = text.split(";")
    marks = _SIDE_IN_FULL.sub("", "".join(head.replace("/", " ").split()))
    for mark in marks:
        if mark not in _MARKS:
            raise BadPosition(f"{quoted(mark)} cannot be in a layout; write X for Black, O for White and - for empty")
    if len(marks) != 65:
        raise BadPosition(
            f"a layout has 65 marks, for 64 squares and then the side to move (X or O), and this one has {len(marks)}"
        )
    if marks[64] not in _SEATS:
        raise BadPosition(f"the side to move must be X or O, not {quoted(marks[64])}")
    for note in map(str.strip, notes):
        if note and not _SCORED_MOVE.fullmatch(note):
            raise BadPosition(f"{quoted(note)} follows the layout, and is not a move with its score, such as G8:+18")
    discs = [sum(1 << square for square in range(64) if _SEATS.get(marks[square]) == seat) for seat in (0, 1)]
    turn = _SEATS[marks[64]]
    return OthelloPosition(discs[turn], discs[1 - turn], turn)


def write(position: OthelloPosition) -> str:
    black, white = position.discs_of(0), position.discs_of(1)
    squares = "".join("X" if (black >> square) & 1 else "O" if (white >> square) & 1 else "-" for square in range(64))
    return f"{squares} {'XO'[position.turn]}"
