"""Where the pieces stand, and how a move is made and taken back.

A move is `origin | target << 6 | promotion << 12`. Castling is the king's move of two squares.
"""

from array import array
from typing import Final

from ..fast import bits
from ..fast.position import Position
from . import pieces, squares

# A side has at most 16 pieces: a king with 8 moves, and others with no more than a queen's 27.
MOST_MOVES: Final = 8 + 15 * 27
FIFTY_MOVES: Final = 100  # in plies
UNDO_WORDS: Final = 8

# By `(seat << 3 | kind) << 6 | square`.
PIECE_KEYS: Final = [bits.mix(bits.mix(index + 1)) for index in range(1024)]


def attackers(board: "Board", square: int, seat: int, occupied: int) -> int:
    """Which of `seat`'s pieces would attack `square` if just the squares in `occupied` were filled."""
    own = board.sides[seat] & occupied
    found = pieces.PAWN_ATTACKS[((seat ^ 1) << 6) | square] & board.kinds[pieces.PAWN]
    found |= pieces.KNIGHT_ATTACKS[square] & board.kinds[pieces.KNIGHT]
    found |= pieces.KING_ATTACKS[square] & board.kinds[pieces.KING]
    diagonal = (board.kinds[pieces.BISHOP] | board.kinds[pieces.QUEEN]) & own & pieces.BISHOP_RAYS[square]
    if diagonal:
        found |= pieces.bishop_attacks(square, occupied) & diagonal
    straight = (board.kinds[pieces.ROOK] | board.kinds[pieces.QUEEN]) & own & pieces.ROOK_RAYS[square]
    if straight:
        found |= pieces.rook_attacks(square, occupied) & straight
    return found & own


def en_passant_pawns(board: "Board", target: int) -> int:
    """The mover's pawns that may take en passant on `target`. Two pawns leave a rank, so pins do not tell."""
    seat = board.turn
    takers = left = pieces.PAWN_ATTACKS[((seat ^ 1) << 6) | target] & board.kinds[pieces.PAWN] & board.sides[seat]
    while left:
        pawn = bits.bit(bits.lowest(left))
        left ^= pawn
        occupied = (board.sides[0] | board.sides[1]) ^ pawn ^ bits.bit(target) ^ bits.bit(target ^ 8)
        if attackers(board, board.kings[seat], seat ^ 1, occupied):
            takers ^= pawn
    return takers


class Board(Position):
    """An empty board, with room for the keys of `past` earlier positions and for one move."""

    def __init__(self, past: int) -> None:
        Position.__init__(self, MOST_MOVES)
        self.cells = [0] * 64  # the kind of piece on each square
        self.kinds = [0] * 7  # the squares of each kind
        self.sides = [0] * 2  # the squares of each seat
        self.kings = [0] * 2
        self.castling = 0  # the squares of the rooks that may still castle
        self.passant = 0  # the square of a legal capture en passant, or 0
        self.clock = 0  # plies since a capture or a pawn's move
        self.ply = 0  # counted from White's first move
        self.checkers = 0
        self.pinned = 0  # the mover's pieces that shield its king
        self.placement = 0  # the Zobrist hash of the pieces
        self.zobrist = 0  # the same, with all else that makes a repetition
        self.zobrist_keys = array("Q", [0]) * (past + 1)
        self.height = past  # how many keys are held
        self.repeatable = past  # how many of the last of those could come again
        self.undo = array("Q", [0]) * UNDO_WORDS
        self.undo_top = 0

    def set_up(self, letters: str, turn: int, castling: int, passant: int, clock: int, ply: int) -> None:
        """Fill an empty board from 64 FEN letters or dots, a1 first. Each side must have one king."""
        for square, letter in enumerate(letters):
            if letter != ".":
                self._put(square, pieces.LETTERS.index(letter.lower()), letter.islower())
        self.kings[0], self.kings[1] = letters.index("K"), letters.index("k")
        self.turn, self.castling, self.clock, self.ply = turn, castling, clock, ply
        self._update_checks(passant)

    def letters(self) -> str:
        """What `set_up` takes."""
        found = bytearray(64)
        alphabet = (pieces.LETTERS.upper() + pieces.LETTERS).encode()
        for square in range(64):
            found[square] = alphabet[self.cells[square] + (7 if self.sides[1] & bits.bit(square) else 0)]
        return found.decode()

    def opponent_in_check(self) -> bool:
        return attackers(self, self.kings[self.turn ^ 1], self.turn, self.sides[0] | self.sides[1]) != 0

    def in_double_check(self) -> bool:
        return bits.popcount(self.checkers) > 1

    def _copy_to(self, other: "Board") -> None:
        """`other` must have been made with room for the `repeatable` past."""
        for index in range(64):
            other.cells[index] = self.cells[index]
        for index in range(7):
            other.kinds[index] = self.kinds[index]
        for index in range(2):
            other.sides[index], other.kings[index] = self.sides[index], self.kings[index]
        for index in range(self.repeatable):
            other.zobrist_keys[index] = self.zobrist_keys[self.height - self.repeatable + index]
        other.turn, other.castling, other.clock, other.ply = self.turn, self.castling, self.clock, self.ply
        other.placement = self.placement
        other._update_checks(self.passant)

    def push(self, move: int) -> None:
        origin, target, promotion = move & 63, (move >> 6) & 63, move >> 12
        seat, kind, victim = self.turn, self.cells[origin], self.cells[target]
        self._save(move, victim)
        self.clock += 1
        # An older position could only repeat in a match that the fifty-move rule has already drawn.
        self.repeatable = min(self.repeatable + 1, FIFTY_MOVES)
        self.castling &= ~(bits.bit(origin) | bits.bit(target))
        if victim:
            self._remove(target, victim, seat ^ 1)
            self.clock = self.repeatable = 0
        self._remove(origin, kind, seat)
        self._put(target, promotion or kind, seat)
        passed = 0
        if kind == pieces.PAWN:
            self.clock = self.repeatable = 0
            if (origin ^ target) == 16:
                passed = target ^ 8
            elif target == self.passant and self.passant:
                self._remove(target ^ 8, kind, seat ^ 1)
        elif kind == pieces.KING:
            self.kings[seat] = target
            self.castling &= ~self.sides[seat]
            if target == origin + 2 or target == origin - 2:
                self._remove(origin + 3 if target > origin else origin - 4, pieces.ROOK, seat)
                self._put((origin + target) >> 1, pieces.ROOK, seat)
        self.turn = seat ^ 1
        self._update_checks(passed)

    def pop(self) -> None:
        self._restore()
        move, victim = self.undo[self.undo_top], self.undo[self.undo_top + 1]
        origin, target = move & 63, (move >> 6) & 63
        seat, kind = self.turn, self.cells[target]
        self._remove(target, kind, seat)
        self._put(origin, pieces.PAWN if move >> 12 else kind, seat)
        if victim:
            self._put(target, victim, seat ^ 1)
        if kind == pieces.KING:
            self.kings[seat] = origin
            if target == origin + 2 or target == origin - 2:
                self._remove((origin + target) >> 1, pieces.ROOK, seat)
                self._put(origin + 3 if target > origin else origin - 4, pieces.ROOK, seat)
        elif target == self.passant and self.passant and kind == pieces.PAWN:
            self._put(target ^ 8, kind, seat ^ 1)

    def push_null_move(self) -> None:
        self._save(0, 0)
        self.repeatable = 0
        self.turn ^= 1
        self._update_checks(0)

    def pop_null_move(self) -> None:
        self._restore()

    def move_text(self, move: int) -> str:
        promotion = pieces.LETTERS[move >> 12] if move >> 12 else ""
        return squares.name(move & 63) + squares.name((move >> 6) & 63) + promotion

    def _put(self, square: int, kind: int, seat: int) -> None:
        self.kinds[kind] ^= bits.bit(square)
        self.sides[seat] ^= bits.bit(square)
        self.placement ^= PIECE_KEYS[(((seat << 3) | kind) << 6) | square]
        self.cells[square] = kind

    def _remove(self, square: int, kind: int, seat: int) -> None:
        self._put(square, kind, seat)  # the sets and the hash toggle
        self.cells[square] = 0

    def _update_checks(self, passed: int) -> None:
        """Work out what follows from the placement. `passed` is the square that a pawn has just skipped, or 0."""
        seat = self.turn
        king, own, other = self.kings[seat], self.sides[seat], self.sides[seat ^ 1]
        checkers = pieces.PAWN_ATTACKS[(seat << 6) | king] & self.kinds[pieces.PAWN]
        checkers = (checkers | (pieces.KNIGHT_ATTACKS[king] & self.kinds[pieces.KNIGHT])) & other
        aimed = pieces.BISHOP_RAYS[king] & (self.kinds[pieces.BISHOP] | self.kinds[pieces.QUEEN])
        aimed = (aimed | (pieces.ROOK_RAYS[king] & (self.kinds[pieces.ROOK] | self.kinds[pieces.QUEEN]))) & other
        pinned = 0
        while aimed:
            slider = bits.lowest(aimed)
            aimed &= aimed - 1
            shields = squares.BETWEEN[(king << 6) | slider] & (own | other)
            if not shields:
                checkers |= bits.bit(slider)
            elif not shields & (shields - 1):
                pinned |= shields & own
        self.checkers, self.pinned = checkers, pinned
        self.passant = passed if passed and en_passant_pawns(self, passed) else 0
        self.zobrist = self.placement ^ bits.mix(self.castling | (self.passant << 9) | (seat << 8))

    def _save(self, move: int, victim: int) -> None:
        if self.height == len(self.zobrist_keys):
            self._grow()
        self.zobrist_keys[self.height] = self.zobrist
        top = self.undo_top
        self.undo[top], self.undo[top + 1] = move, victim
        self.undo[top + 2], self.undo[top + 3] = self.castling, self.passant
        self.undo[top + 4], self.undo[top + 5] = self.clock, self.repeatable
        self.undo[top + 6], self.undo[top + 7] = self.checkers, self.pinned
        self.undo_top += UNDO_WORDS
        self.height += 1
        self.ply += 1

    def _restore(self) -> None:
        self.turn ^= 1
        self.ply -= 1
        self.height -= 1
        self.undo_top -= UNDO_WORDS
        top = self.undo_top
        self.castling, self.passant = self.undo[top + 2], self.undo[top + 3]
        self.clock, self.repeatable = self.undo[top + 4], self.undo[top + 5]
        self.checkers, self.pinned = self.undo[top + 6], self.undo[top + 7]
        self.zobrist = self.zobrist_keys[self.height]

    def _grow(self) -> None:
        plies = self.height + 32
        self.zobrist_keys = array("Q", bytes(self.zobrist_keys)) + array("Q", [0]) * plies
        self.undo = array("Q", bytes(self.undo)) + array("Q", [0]) * (plies * UNDO_WORDS)
