"""What the evaluation looks at. Each feature of a position picks one weight, by its *slot* among a stage's weights.

A pattern is a group of squares. Its contents, read as a number in base 3, pick a weight from the pattern's table:
an empty square is the digit 0, the mover's disc 1 and the other's 2. One table serves all of a pattern's places.
"""

import sys
from array import array
from typing import Final

from ..fast import bits
from . import discs

SHAPES: Final = (
    "b2 a1 b1 c1 d1 e1 f1 g1 h1 g2",  # an edge, with the squares that give its corners away
    "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",  # a corner, along an edge
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",  # a corner, towards the centre
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7",
    "c1 d2 e3 f4 g5 h6",
    "d1 e2 f3 g4 h5",
)
_POWERS: Final = (1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683, 59049)


def _images(shape: str) -> list[list[int]]:
    """The shape's squares under each of the board's eight symmetries."""
    cells = [(int(name[1]) - 1, "abcdefgh".index(name[0])) for name in shape.split()]
    upright = [8 * row + column for row, column in cells]
    transposed = [8 * column + row for row, column in cells]
    return [[square ^ flip for square in squares] for squares in (upright, transposed) for flip in (0, 7, 56, 63)]


def _lay_out() -> tuple[list[tuple[int, list[int]]], list[tuple[int, list[int]]], int]:
    """Each place as its table's first slot and its squares; each table as its first slot and the digit that each
    digit becomes in the shape's own mirror image; and the number of slots in all the tables.
    """
    places, tables, size = [], [], 0
    for shape in SHAPES:
        images = _images(shape)
        places += [(size, image) for image in {frozenset(image): image for image in images}.values()]
        mirror = max([image for image in images if set(image) == set(images[0])], key=images[0].__ne__)
        tables.append((size, [images[0].index(square) for square in mirror]))
        size += _POWERS[len(mirror)]
    return places, tables, size


_PLACES, _TABLES, _PATTERN_SLOTS = _lay_out()

# After the patterns' tables come five that are picked from by a count.
MOVER_MOVES: Final = _PATTERN_SLOTS
OPPONENT_MOVES: Final = MOVER_MOVES + 64
MOVER_FRONTIER: Final = OPPONENT_MOVES + 64  # discs that touch an empty square, and so may give the other seat a move
OPPONENT_FRONTIER: Final = MOVER_FRONTIER + 64
EMPTY_SQUARES: Final = OPPONENT_FRONTIER + 64  # this learns what it is worth to move next, and to move last
SLOTS: Final = EMPTY_SQUARES + 65


def _row_digits() -> "array[int]":
    """What the mover's discs in one row add to the number of every place, for each row and each byte of discs."""
    adds = [0] * 64
    for place, (_, squares) in enumerate(_PLACES):
        for digit, square in enumerate(squares):
            adds[square] += _POWERS[digit] << (16 * place)
    words = array("Q")
    for row in range(8):
        sums = [0]
        for add in adds[8 * row : 8 * row + 8]:
            sums += [each + add for each in sums]
        words.frombytes(b"".join([each.to_bytes(8 * 11, "little") for each in sums]))
    if sys.byteorder == "big":
        words.byteswap()
    return words


ROW_DIGITS: Final = _row_digits()
FIRST_SLOTS: Final = [first for first, _ in _PLACES] + [0, 0]  # the last word is half full


def find(mover: int, opponent: int, mover_moves: int, slots: list[int]) -> None:
    """Fill in 47 slots: 42 for the places, and five for the counts. C needs these sizes as plain numbers."""
    # A place's number is a sum over its squares, so all of them are added up at once, row by row and four to a word.
    numbers = [0] * 11
    for row in range(8):
        own = 11 * (256 * row + ((mover >> (8 * row)) & 255))
        other = 11 * (256 * row + ((opponent >> (8 * row)) & 255))
        for word in range(11):
            numbers[word] += ROW_DIGITS[own + word] + 2 * ROW_DIGITS[other + word]
    for word in range(11):
        for lane in range(4):
            slots[4 * word + lane] = FIRST_SLOTS[4 * word + lane] + ((numbers[word] >> (16 * lane)) & 0xFFFF)
    slots[42] = MOVER_MOVES + bits.popcount(mover_moves)
    slots[43] = OPPONENT_MOVES + bits.popcount(discs.playable(opponent, mover))
    empty = discs.BOARD ^ (mover | opponent)
    exposed = discs.around(empty)
    slots[44] = MOVER_FRONTIER + bits.popcount(mover & exposed)
    slots[45] = OPPONENT_FRONTIER + bits.popcount(opponent & exposed)
    slots[46] = EMPTY_SQUARES + bits.popcount(empty)


def twins() -> "array[int]":
    """For each slot, the one that holds its mirror image, and so must have the same weight. It may be itself."""
    twin = array("i", [0]) * SLOTS
    for first, mirror in _TABLES:
        twin[first] = first
        for digit, image in enumerate(mirror):
            _add_digit(twin, first, _POWERS[digit], _POWERS[image])
    for slot in range(MOVER_MOVES, SLOTS):
        twin[slot] = slot
    return twin


def _add_digit(twin: "array[int]", first: int, power: int, mirrored_power: int) -> None:
    """From the twins of a table's numbers below `power`, find those of the numbers with one more digit."""
    for slot in range(first + power, first + 3 * power):
        twin[slot] = twin[slot - power] + mirrored_power
