"""Reads FEN and EPD, and writes FEN.

Compiled move generation checks nothing, so every position from outside must come through `read`.
"""

import re
from typing import Final

from ...errors import BadPosition, quoted
from .. import squares
from ..position import ChessPosition

START: Final = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
SIDES: Final = ("White", "Black")
HIGHEST_COUNTER: Final = 99_999

# Where the king and the rook must stand for each right.
_CASTLING: Final = {"K": (4, 7), "Q": (4, 0), "k": (60, 63), "q": (60, 56)}
_COMMON_OPERATIONS: Final = ("am", "bm", "dm", "id", "hmvc", "fmvn")
_EMPTY_RUNS: Final = [("." * count, str(count)) for count in range(8, 0, -1)]
_AS_DOTS: Final = {ord(digit): dots for dots, digit in _EMPTY_RUNS}
_STRAY: Final = re.compile(r"[^1-8pnbrqkPNBRQK]")


def read(text: str) -> ChessPosition:
    """Fields after the placement may be left off the end. Raises `BadPosition`."""
    head, semicolon, tail = re.sub(r'"[^"]*"', '""', text).partition(";")
    words = head.split()
    placement, side, rights, passed = words[:4] + ["", "w", "-", "-"][len(words) :]
    letters = _read_placement(placement)
    _check_material(letters)
    if side.lower() not in ("w", "b"):
        raise BadPosition(f"the side to move must be w or b, not {quoted(side)}")
    turn = "wb".index(side.lower())
    castling, passant = _read_castling(rights, letters), _read_passant(passed.lower(), letters, turn)
    clock, number = _read_counters(words[4:], semicolon + tail)
    position = ChessPosition()
    position.set_up(letters, turn, castling, passant, clock, 2 * (max(number, 1) - 1) + turn)
    if position.opponent_in_check():
        raise BadPosition(f"{SIDES[1 - turn]} is in check, but it is {SIDES[turn]}'s move")
    if passant and position.in_double_check():
        raise BadPosition(f"the en passant square {passed} is wrong: a pawn's double step cannot give double check")
    return position


def write(position: ChessPosition) -> str:
    """The en passant square is written only where the capture is legal, so equal positions have equal texts."""
    placement = "/".join(ranks(position))
    for dots, digit in _EMPTY_RUNS:
        placement = placement.replace(dots, digit)
    rights = "".join(right for right, (_, rook) in _CASTLING.items() if (position.castling >> rook) & 1)
    passant = squares.name(position.passant) if position.passant else "-"
    return f"{placement} {'wb'[position.turn]} {rights or '-'} {passant} {position.clock} {position.ply // 2 + 1}"


def ranks(position: ChessPosition) -> list[str]:
    """From rank 8 down, with a dot for an empty square."""
    letters = position.letters()
    return [letters[first : first + 8] for first in range(56, -1, -8)]


def _read_placement(placement: str) -> str:
    rows = placement.split("/")
    if len(rows) != 8:
        raise BadPosition(f"a FEN has 8 ranks with / between them, and this one has {len(rows)}")
    letters = ""
    for rank, row in enumerate(reversed(rows), 1):
        if stray := _STRAY.search(row):
            raise BadPosition(f"rank {rank} holds {quoted(stray[0])}, which is neither a piece nor a count from 1 to 8")
        cells = row.translate(_AS_DOTS)
        if len(cells) != 8:
            raise BadPosition(f"rank {rank}, {quoted(row)}, has {len(cells)} squares instead of 8")
        letters += cells
    return letters


def _check_material(letters: str) -> None:
    for side, own in zip(SIDES, ("KPNBRQ", "kpnbrq"), strict=True):
        counts = [letters.count(letter) for letter in own]
        if counts[0] != 1:
            raise BadPosition(f"{side} must have one king, and has {counts[0]}")
        if counts[1] > 8:
            raise BadPosition(f"{side} has {counts[1]} pawns, and can have at most 8")
        if sum(counts) > 16:
            raise BadPosition(f"{side} has {sum(counts)} pieces, and can have at most 16")
    for square in (*range(8), *range(56, 64)):
        if letters[square] in "Pp":
            raise BadPosition(f"there is a pawn on {squares.name(square)}; none can stand on rank 1 or 8")


def _read_castling(rights: str, letters: str) -> int:
    """Editors leave a right in the text after its king or rook has moved, and such a right is dropped."""
    if rights == "-":
        return 0
    if not set(rights) <= set(_CASTLING) or len(set(rights)) < len(rights):
        raise BadPosition(f"castling rights must be - or some of KQkq, not {quoted(rights)}; Chess960 is not played")
    castling = 0
    for right in rights:
        king, rook = _CASTLING[right]
        home, first_rank = ("KR", letters[:8]) if right.isupper() else ("kr", letters[56:].swapcase())
        if letters[king] + letters[rook] == home:
            castling |= 1 << rook
        elif _is_chess960(first_rank):
            raise BadPosition(
                f"the castling right {right} needs {SIDES[right.islower()]}'s king on {squares.name(king)}"
                f" and a rook on {squares.name(rook)}; Chess960 is not played"
            )
    return castling


def _is_chess960(first_rank: str) -> bool:
    """Whether all eight pieces are there, with the king between the rooks."""
    return sorted(first_rank) == sorted("RNBQKBNR") and re.search("R.*K.*R", first_rank) is not None


def _read_passant(passed: str, letters: str, turn: int) -> int:
    if passed == "-":
        return 0
    rank = 3 if turn else 6
    if not re.fullmatch(f"[a-h]{rank}", passed):
        raise BadPosition(
            f"with {SIDES[turn]} to move, the en passant square must be - or on rank {rank}, not {quoted(passed)}"
        )
    square = 8 * (rank - 1) + "abcdefgh".index(passed[0])
    if letters[square - 8 : square + 9 : 8] != ("..P" if turn else "p.."):
        raise BadPosition(f"the en passant square {passed} is wrong: no pawn can just have stepped over it")
    return square


def _read_counters(words: list[str], tail: str) -> tuple[int, int]:
    """From the words after the fourth field, and the text from the first semicolon on."""
    counters = ["0", "1"]
    for index in range(2):
        if words and not words[0][0].isalpha():
            counters[index], *words = words
    operations = " ".join(words) + tail
    # Anything else might be moves, and to drop those would give another position than was meant.
    if words and (words[0] == "moves" or not words[0][0].isalpha() or not (tail or words[0] in _COMMON_OPERATIONS)):
        raise BadPosition(f"only EPD operations, such as 'bm Qg6;', may follow a FEN, not {quoted(operations)}")
    for name, value in re.findall(r"\b(hmvc|fmvn)\s+([^\s;]+)", operations):
        counters[name == "fmvn"] = value
    for name, value in zip(("halfmove clock", "move number"), counters, strict=True):
        if not re.fullmatch(r"[0-9]{1,9}", value) or int(value) > HIGHEST_COUNTER:
            raise BadPosition(f"the {name} must be a whole number from 0 to {HIGHEST_COUNTER:,}, not {quoted(value)}")
    return int(counters[0]), int(counters[1])
