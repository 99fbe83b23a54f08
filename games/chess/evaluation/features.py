"""How good a position looks: the features of each side, times their weights, blended by the material left.

It is linear in the weights, and `trace` tells how often each was counted, which is all that the tuner needs.
"""

from __future__ import annotations

from array import array
from typing import Final

from ...fast import bits
from .. import pieces, squares
from ..board import Board
from . import endings, weights
from .weights import Weights

# The force of both sides at the start.
FULL_FORCE: Final = 62
MEMO_BIAS: Final = 1 << 30


class Evaluator:
    def __init__(self, worth: Weights) -> None:
        self.weights = worth
        self.tracing = False
        self.sign = 1  # of the side being counted: 1 for the mover
        self.phase = 0  # from 0 in a pawn ending to FULL_FORCE
        self.scale_factor = 0  # how much of the lead counts, in sixteenths
        self.attacks = [0] * 16  # by `seat << 3 | kind`, where kind 0 is any
        self.twice = [0] * 2  # the squares that a seat attacks more than once

    def evaluate(self, board: Board) -> int:
        """In centipawns, for the seat to move."""
        slot = board.zobrist & weights.MEMO_MASK
        if not _holds(self.weights.evaluation_hash[slot], board.zobrist):
            self.weights.evaluation_hash[slot] = _memo(board.zobrist, self._compute(board))
        return _recalled(self.weights.evaluation_hash[slot])

    def _compute(self, board: Board) -> int:
        mover, self.sign = board.turn, 1
        packed = self._worth(weights.TEMPO, 1) + self._pawn_structure(board)
        for seat in range(2):
            self.sign = 1 if seat == mover else -1
            packed += self.sign * self._pieces(board, seat)
        # The rest needs the attacks of both sides.
        for seat in range(2):
            self.sign = 1 if seat == mover else -1
            packed += self.sign * (self._passed(board, seat) + self._checks(board, seat) + self._threats(board, seat))
        self.phase = min(endings.force(board, 0) + endings.force(board, 1), FULL_FORCE)
        blend = weights.opening_of(packed) * self.phase + weights.ending_of(packed) * (FULL_FORCE - self.phase)
        # C and Python round a negative quotient differently, so only the leader's score is divided.
        leader = mover if blend >= 0 else mover ^ 1
        self.scale_factor = endings.scale_factor(board, leader)
        lead = (
            (max(blend, -blend) + FULL_FORCE * endings.mop_up(board, leader)) * self.scale_factor // (16 * FULL_FORCE)
        )
        return lead if leader == mover else -lead

    def trace(self, board: Board) -> tuple[array[int], float, float]:
        """How many more times each weight counts for the mover, and the shares of its opening and ending worths."""
        counts = array("i", [0]) * len(self.weights.packed)
        self.counts, self.tracing = counts, True
        self._compute(board)
        self.tracing = False
        unit = self.scale_factor / (16.0 * FULL_FORCE)
        return counts, unit * self.phase, unit * (FULL_FORCE - self.phase)

    def _worth(self, index: int, count: int) -> int:
        if self.tracing:
            self.counts[index] += self.sign * count
        return self.weights.packed[index] * count

    def _pawn_structure(self, board: Board) -> int:
        """The terms that depend on pawns and kings alone, for the mover. Few moves change them."""
        pawns = board.kinds[pieces.PAWN]
        kings = board.castling | (board.kings[0] << 8) | (board.kings[1] << 16)
        key = bits.mix(bits.mix(bits.mix(kings) ^ pawns) ^ (pawns & board.sides[0]))
        slot = key & weights.MEMO_MASK
        if self.tracing or not _holds(self.weights.pawn_hash[slot], key):
            packed = 0
            for seat in range(2):
                self.sign = 1 if seat == board.turn else -1
                packed += (1 - 2 * seat) * (self._pawns(board, seat) + self._king_shelter(board, seat))
            self.weights.pawn_hash[slot] = _memo(key, packed)
        return (1 - 2 * board.turn) * _recalled(self.weights.pawn_hash[slot])

    def _pieces(self, board: Board, seat: int) -> int:
        """Material, placement and activity of all but the pawns and the king. It also maps the seat's attacks."""
        own, occupied, pawns = board.sides[seat], board.sides[0] | board.sides[1], board.kinds[pieces.PAWN]
        king, other_king = board.kings[seat], board.kings[seat ^ 1]
        by_pawns, guarded = pieces.pawn_attacks(pawns & own, seat), pieces.pawn_attacks(pawns & ~own, seat ^ 1)
        stuck = pawns & own & squares.ahead(occupied, seat ^ 1)
        room = ~(guarded | stuck | bits.bit(king))
        zone = pieces.KING_ATTACKS[other_king]
        zone = (zone | squares.ahead(zone, seat ^ 1)) & ~(guarded & pawns)
        queens = own & board.kinds[pieces.QUEEN]
        armed = 1 if queens else 0
        covered, twice = by_pawns | pieces.KING_ATTACKS[king], by_pawns & pieces.KING_ATTACKS[king]
        spare_pawns = bits.popcount(pawns & own) - 4
        score = besiegers = blows = 0
        for piece in range(4):
            kind = pieces.KNIGHT + piece
            left, by_kind = own & board.kinds[kind], 0
            score += self._worth(weights.MATERIAL + 1 + piece, bits.popcount(left))
            score += self._worth(weights.WITH_PAWNS + piece, bits.popcount(left) * spare_pawns)
            while left:
                square = bits.lowest(left)
                left &= left - 1
                if kind == pieces.KNIGHT:
                    reach = pieces.KNIGHT_ATTACKS[square]
                elif kind == pieces.BISHOP:
                    reach = pieces.bishop_attacks(square, occupied ^ queens)
                    colour = squares.DARK if squares.DARK & bits.bit(square) else ~squares.DARK
                    score += self._worth(weights.BISHOP_PAWNS, bits.popcount(pawns & own & colour))
                    score += self._worth(weights.BISHOP_PAWNS + 1, bits.popcount(stuck & colour))
                elif kind == pieces.ROOK:
                    reach = pieces.rook_attacks(square, occupied ^ queens ^ (own & board.kinds[kind]))
                    on_file = pawns & (squares.FILE_A << (square & 7))
                    score += self._worth(weights.ROOK_FILE + (on_file != 0), (on_file & own) == 0)
                else:
                    reach = pieces.bishop_attacks(square, occupied) | pieces.rook_attacks(square, occupied)
                twice |= covered & reach
                covered |= reach
                by_kind |= reach
                mobility = bits.popcount(reach & room)
                score += self._place(kind, square, seat) + self._worth(weights.MOBILITY + piece, mobility - 6)
                score += self._worth(weights.CRAMPED + 8 * piece + (mobility & 7), mobility < 8)
                score += self._worth(weights.FROM_OTHER_KING + piece, squares.DISTANCE[(other_king << 6) | square] - 3)
                score += self._worth(weights.BESIEGER + 4 * armed + piece, (reach & zone) != 0)
                besiegers += (reach & zone) != 0
                blows += bits.popcount(reach & zone)
            self.attacks[(seat << 3) | kind] = by_kind
        self.attacks[seat << 3], self.attacks[(seat << 3) | pieces.PAWN], self.twice[seat] = covered, by_pawns, twice
        score += self._worth(weights.SIEGE + 5 * armed + min(besiegers, 4), blows)

        knights, bishops = own & board.kinds[pieces.KNIGHT], own & board.kinds[pieces.BISHOP]
        outposts = by_pawns & ~(guarded | squares.all_ahead(guarded, seat ^ 1))
        score += self._worth(weights.OUTPOST, bits.popcount(knights & outposts))
        score += self._worth(weights.OUTPOST + 1, bits.popcount(bishops & outposts))
        score += self._worth(weights.BEHIND_PAWN, bits.popcount((knights | bishops) & squares.ahead(pawns, seat ^ 1)))
        return score + self._worth(
            weights.BISHOP_PAIR, (bishops & squares.DARK) != 0 and (bishops & ~squares.DARK) != 0
        )

    def _place(self, kind: int, square: int, seat: int) -> int:
        return self._worth(weights.PLACEMENT + 32 * (kind - 1) + weights.FOLDED[square ^ (56 * seat)], 1)

    def _pawns(self, board: Board, seat: int) -> int:
        """Material, placement and structure."""
        pawns = left = board.sides[seat] & board.kinds[pieces.PAWN]
        others = board.kinds[pieces.PAWN] ^ pawns
        front, opposed = squares.all_ahead(pawns, seat), squares.all_ahead(others, seat ^ 1)
        unsupported = pawns & ~squares.beside(pawns | front)
        isolated = unsupported & ~squares.beside(squares.all_ahead(pawns, seat ^ 1))
        stopped = squares.ahead(others | pieces.pawn_attacks(others, seat ^ 1), seat ^ 1)
        backward = unsupported & ~isolated & stopped
        score = self._worth(weights.MATERIAL, bits.popcount(pawns))
        score += self._worth(weights.DOUBLED, bits.popcount(pawns & front))
        score += self._worth(weights.ISOLATED, bits.popcount(isolated & opposed))
        score += self._worth(weights.ISOLATED + 1, bits.popcount(isolated & ~opposed))
        score += self._worth(weights.BACKWARD, bits.popcount(backward & opposed))
        score += self._worth(weights.BACKWARD + 1, bits.popcount(backward & ~opposed))
        guarded, abreast = pieces.pawn_attacks(pawns, seat), squares.beside(pawns)
        while left:
            square = bits.lowest(left)
            left &= left - 1
            gone = ((square ^ (56 * seat)) >> 3) - 1
            score += self._place(pieces.PAWN, square, seat) + self._worth(
                weights.GUARDED + gone, (guarded >> square) & 1
            )
            score += self._worth(weights.ABREAST + gone, (abreast >> square) & 1)
        return score

    def _passed(self, board: Board, seat: int) -> int:
        pawns, own, other = board.kinds[pieces.PAWN], board.sides[seat], board.sides[seat ^ 1]
        left = pawns & own & ~squares.all_ahead(pawns | squares.beside(pawns & other), seat ^ 1)
        barred = own | other | self.attacks[(seat ^ 1) << 3]
        king, other_king = board.kings[seat], board.kings[seat ^ 1]
        score = 0
        while left:
            square = bits.lowest(left)
            left &= left - 1
            gone, stop = ((square ^ (56 * seat)) >> 3) - 1, square + 8 - 16 * seat
            path = squares.RAY[(square << 6) | stop]
            score += self._worth(weights.PASSED + gone, 1)
            score += self._worth(weights.PASSED_BLOCKED + gone, (other >> stop) & 1)
            score += self._worth(weights.PASSED_MAY_STEP + gone, (barred & bits.bit(stop)) == 0)
            score += self._worth(weights.PASSED_MAY_RUN + gone, (barred & path) == 0)
            score += self._worth(weights.PASSED_OWN_KING + gone, squares.DISTANCE[(king << 6) | stop] - 3)
            score += self._worth(weights.PASSED_OTHER_KING + gone, squares.DISTANCE[(other_king << 6) | stop] - 3)
            if self.attacks[(seat << 3) | pieces.PAWN] & bits.bit(square):
                score += self._worth(weights.PASSED_GUARDED, gone)
            if (other & ~pawns) == bits.bit(other_king) and not path & own:
                chase = squares.DISTANCE[(other_king << 6) | ((56 | square) ^ (56 * seat))] - (board.turn != seat)
                score += self._worth(weights.UNSTOPPABLE, chase > min(6 - gone, 5))
        return score

    def _king_shelter(self, board: Board, seat: int) -> int:
        """The king's placement, and the pawns before it."""
        king, own = board.kings[seat], board.sides[seat]
        score = self._place(pieces.KING, king, seat)
        score += self._worth(weights.MAY_CASTLE, bits.popcount(board.castling & own))
        rank = king >> 3
        before = board.kinds[pieces.PAWN] & (squares.EVERY >> (56 - 8 * rank) if seat else squares.EVERY << (8 * rank))
        middle = max(1, min(king & 7, 6))
        for file in range(middle - 1, middle + 2):
            shield = _ranks_to(before & own & (squares.FILE_A << file), rank, seat)
            storm = _ranks_to(before & ~own & (squares.FILE_A << file), rank, seat)
            score += self._worth(weights.SHELTER + 5 * (file != (king & 7)) + min(shield, 4), 1)
            if storm < 5:
                score += self._worth(weights.STORM + 5 * (storm == shield + 1) + storm, 1)
        return score

    def _checks(self, board: Board, seat: int) -> int:
        """The holes round the other king, and the checks that `seat` could give."""
        own, occupied, king = board.sides[seat], board.sides[0] | board.sides[1], board.kings[seat ^ 1]
        armed = 1 if own & board.kinds[pieces.QUEEN] else 0
        weak = pieces.KING_ATTACKS[king] & self.attacks[seat << 3] & ~self.twice[seat ^ 1]
        safe = ~self.attacks[(seat ^ 1) << 3] | (weak & self.twice[seat])
        diagonal, straight = pieces.bishop_attacks(king, occupied) & ~own, pieces.rook_attacks(king, occupied) & ~own
        by_knight = self.attacks[(seat << 3) | pieces.KNIGHT] & pieces.KNIGHT_ATTACKS[king] & ~own
        by_bishop = self.attacks[(seat << 3) | pieces.BISHOP] & diagonal
        by_rook = self.attacks[(seat << 3) | pieces.ROOK] & straight
        by_queen = self.attacks[(seat << 3) | pieces.QUEEN] & (diagonal | straight)
        first = weights.SAFE_CHECK + 4 * armed
        score = self._worth(first, (by_knight & safe) != 0) + self._worth(first + 1, (by_bishop & safe) != 0)
        score += self._worth(first + 2, (by_rook & safe) != 0) + self._worth(first + 3, bits.popcount(by_queen & safe))
        score += self._worth(weights.UNSAFE_CHECK + armed, bits.popcount((by_knight | by_bishop | by_rook) & ~safe))
        return score + self._worth(weights.WEAK_SQUARE + armed, bits.popcount(weak))

    def _threats(self, board: Board, seat: int) -> int:
        """What `seat` attacks."""
        pawns, prey = board.kinds[pieces.PAWN], board.sides[seat ^ 1] & ~board.kinds[pieces.KING]
        ours, theirs, moving = seat << 3, (seat ^ 1) << 3, 1 if seat == board.turn else 0
        officers, guarded = prey & ~pawns, self.attacks[theirs | pieces.PAWN]
        score = self._worth(weights.PAWN_THREAT + moving, bits.popcount(officers & self.attacks[ours | pieces.PAWN]))
        steps = squares.ahead(pawns & board.sides[seat], seat) & ~(board.sides[0] | board.sides[1] | guarded)
        steps &= self.attacks[ours] | ~self.attacks[theirs]
        score += self._worth(weights.PUSH_THREAT + moving, bits.popcount(officers & pieces.pawn_attacks(steps, seat)))
        hanging = prey & self.attacks[ours] & ~self.attacks[theirs]
        score += self._worth(weights.HANGING + 2 * moving, bits.popcount(hanging & pawns))
        score += self._worth(weights.HANGING + 2 * moving + 1, bits.popcount(hanging & officers))
        targets = prey & (~guarded | board.kinds[pieces.QUEEN])
        left = targets & self.attacks[ours | pieces.ROOK]
        while left:
            score += self._worth(weights.ROOK_THREAT + 5 * moving + board.cells[bits.lowest(left)] - 1, 1)
            left &= left - 1
        targets |= prey & board.kinds[pieces.ROOK]
        left = targets & (self.attacks[ours | pieces.KNIGHT] | self.attacks[ours | pieces.BISHOP])
        while left:
            score += self._worth(weights.MINOR_THREAT + 5 * moving + board.cells[bits.lowest(left)] - 1, 1)
            left &= left - 1
        return score


def _memo(key: int, score: int) -> int:
    """One word that holds the high half of `key`, and `score`."""
    return ((key >> 32) << 32) | (score + MEMO_BIAS)


def _holds(memo: int, key: int) -> bool:
    return memo >> 32 == key >> 32


def _recalled(memo: int) -> int:
    biased = memo ^ ((memo >> 32) << 32)
    return biased - MEMO_BIAS


def _ranks_to(pawns: int, rank: int, seat: int) -> int:
    """From `rank` to the nearest of `pawns`, which lie ahead as `seat` looks; 8 if there are none."""
    if not pawns:
        return 8
    return rank - (bits.highest(pawns) >> 3) if seat else (bits.lowest(pawns) >> 3) - rank
