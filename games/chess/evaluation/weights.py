"""The terms of the evaluation, and a set of weights for them, in centipawns.

A term is a run of weights, and its constant here is where the run begins. Each weight has a worth in the opening
and one in the ending, packed so that one addition sums both.
"""

from array import array
from collections.abc import Mapping, Sequence
from typing import Final

from .. import squares
from . import fitted

MEMO_MASK: Final = (1 << 15) - 1
TERMS: Final[dict[str, range]] = {}


def _term(name: str, size: int) -> int:
    start = sum([len(run) for run in TERMS.values()])
    TERMS[name] = range(start, start + size)
    return start


MATERIAL: Final = _term("material", 5)  # by kind, from the pawn
PLACEMENT: Final = _term("placement", 192)  # by kind, rank, and file from the nearer edge
TEMPO: Final = _term("tempo", 1)

# Pieces. Where there are four weights, they are for the knight, bishop, rook and queen.
MOBILITY: Final = _term("mobility", 4)  # for each square that it can go to and no enemy pawn guards
CRAMPED: Final = _term("cramped", 32)  # by kind, and by that number if it is below 8
WITH_PAWNS: Final = _term("with_pawns", 4)  # for each pawn of its side beyond four
FROM_OTHER_KING: Final = _term("from_other_king", 4)  # for each step beyond three
OUTPOST: Final = _term("outpost", 2)  # a knight or a bishop that a pawn guards and none can chase
BEHIND_PAWN: Final = _term("behind_pawn", 1)  # a minor piece
BISHOP_PAIR: Final = _term("bishop_pair", 1)
BISHOP_PAWNS: Final = _term("bishop_pawns", 2)  # for each pawn of its side on its colour; and again if that is blocked
ROOK_FILE: Final = _term("rook_file", 2)  # open, half open

# Pawns. Where there are six weights, they are by the ranks that it has gone.
DOUBLED: Final = _term("doubled", 1)
ISOLATED: Final = _term("isolated", 2)  # with an enemy pawn ahead on its file, and without
BACKWARD: Final = _term("backward", 2)  # likewise
GUARDED: Final = _term("guarded", 6)  # by a pawn
ABREAST: Final = _term("abreast", 6)
PASSED: Final = _term("passed", 6)
PASSED_BLOCKED: Final = _term("passed_blocked", 6)
PASSED_MAY_STEP: Final = _term("passed_may_step", 6)  # the next square is empty and not attacked
PASSED_MAY_RUN: Final = _term("passed_may_run", 6)  # so is every square ahead
PASSED_OWN_KING: Final = _term("passed_own_king", 6)  # for each step from the next square beyond three
PASSED_OTHER_KING: Final = _term("passed_other_king", 6)
PASSED_GUARDED: Final = _term("passed_guarded", 1)  # for each rank gone
UNSTOPPABLE: Final = _term("unstoppable", 1)  # beyond the reach of a king that has only pawns

# A king's cover, on its own file and those beside it.
SHELTER: Final = _term("shelter", 10)  # own file or not; by the ranks to its nearest pawn, from 0 to 3, or none so near
STORM: Final = _term("storm", 10)  # free or blocked; by the ranks to the nearest enemy pawn, up to 4
MAY_CASTLE: Final = _term("may_castle", 1)  # for each wing

# The attack on the other king. Each has a second half for a side that has a queen.
SIEGE: Final = _term("siege", 10)  # for each attack on a square near it, by the number of attackers up to 4
BESIEGER: Final = _term("besieger", 8)  # by kind
WEAK_SQUARE: Final = _term("weak_square", 2)  # beside it, attacked, and guarded by no other
SAFE_CHECK: Final = _term("safe_check", 8)  # by kind
UNSAFE_CHECK: Final = _term("unsafe_check", 2)

# Threats. Each has a second half for the side that is to move.
PAWN_THREAT: Final = _term("pawn_threat", 2)
PUSH_THREAT: Final = _term("push_threat", 2)  # a pawn can safely step up to attack a piece
MINOR_THREAT: Final = _term("minor_threat", 10)  # by the kind attacked, which no pawn guards unless it is worth more
ROOK_THREAT: Final = _term("rook_threat", 10)
HANGING: Final = _term("hanging", 4)  # a pawn or a piece that is attacked and not guarded


def opening_of(packed: int) -> int:
    return (packed + 32768) >> 16


def ending_of(packed: int) -> int:
    return packed - opening_of(packed) * 65536


class Weights:
    """From each term's worths in the opening and in the ending. A term that is not given is worth nothing."""

    def __init__(self, opening: Mapping[str, Sequence[int]], ending: Mapping[str, Sequence[int]]) -> None:
        self.packed = array("i", [0]) * sum([len(run) for run in TERMS.values()])
        for name in opening:
            for index, early, late in zip(TERMS[name], opening[name], ending[name], strict=True):
                self.packed[index] = early * 65536 + late
        # The mean worth of a place, by `kind << 6 | square` for White. `square ^ 56` turns the board round for Black.
        self.places = array("i", [0]) * 448
        for index in range(64, 448):
            packed = self.packed[PLACEMENT + 32 * ((index >> 6) - 1) + FOLDED[index & 63]]
            self.places[index] = (opening_of(packed) + ending_of(packed)) >> 1
        # What the evaluation has lately found with these weights: for whole positions, and for their pawns and kings.
        self.evaluation_hash = array("Q", [0]) * (MEMO_MASK + 1)
        self.pawn_hash = array("Q", [0]) * (MEMO_MASK + 1)


FOLDED: Final = [4 * (square >> 3) + squares.centrality(square & 7) for square in range(64)]
FITTED: Final = Weights(fitted.OPENING, fitted.ENDING)
