"""Chess as the search sees it: the rules, and the knowledge that the game offers."""

from typing import Final

from ..fast import bits
from ..fast.position import Bounds, MoveList, Position
from . import draws, moves, pieces
from .board import Board
from .evaluation import hints
from .evaluation.features import Evaluator
from .evaluation.weights import FITTED, Weights

WINDOW: Final = 25
FUTILITY: Final = 80
PAWN_WORTH: Final = 100
# From this many plies without a capture or a pawn's move, a search is likely to meet the fifty-move rule.
LATE_CLOCK: Final = 70


class ChessPosition(Board):
    def __init__(self, past: int = 0, weights: Weights = FITTED) -> None:
        Board.__init__(self, past)
        self.evaluator = Evaluator(weights)
        self.aspiration_window = WINDOW
        self.futility_margin = FUTILITY
        self.can_repeat = True
        self.has_bounds = True
        self.has_quiescence = True
        self.has_extensions = True
        self.has_null_move = True
        self.has_reductions = True
        self.has_continuation_history = True

    # The rules

    def generate(self, out: MoveList) -> None:
        out.count = moves.generate(self, out, False)

    def count_moves(self, scratch: MoveList) -> int:
        return moves.generate(self, None, False)

    def copy(self) -> Position:
        other = ChessPosition(self.repeatable, self.evaluator.weights)
        self._copy_to(other)
        return other

    def finished(self) -> bool:
        return draws.any_applies(self) or not moves.exist(self)

    def drawn(self) -> bool:
        return draws.any_applies(self) and moves.exist(self)

    def margin(self) -> int:
        return -1 if self.checkers and not moves.exist(self) else 0

    def key(self) -> int:
        """A late clock is part of the key, or a draw by the clock would be taken for the position's own value."""
        return self.zobrist ^ bits.mix(self.clock << 16) if self.clock >= LATE_CLOCK else self.zobrist

    def can_mate(self, seat: int) -> bool:
        return draws.has_mating_material(self, 1 if seat else 0)

    def ending(self) -> str:
        if not moves.exist(self):
            return "checkmate" if self.checkers else "stalemate"
        if draws.lacks_material(self):
            return "insufficient material"
        if draws.fifty_moves_passed(self):
            return "the fifty-move rule"
        return "threefold repetition" if draws.is_repetition(self, 2) else ""

    # Knowledge

    def evaluate(self) -> int:
        return self.evaluator.evaluate(self)

    def rank(self, out: MoveList, depth: int) -> None:
        for index in range(out.count):
            move = out.moves[index]
            if hints.is_quiet(self, move):
                out.hints[index] = hints.for_quiet(self, self.evaluator.weights, move)
            else:
                out.hints[index] = hints.for_noisy(self, move)

    def quiet(self, move: int) -> bool:
        return hints.is_quiet(self, move)

    def find_bounds(self, out: Bounds) -> None:
        out.best = 1 if draws.has_mating_material(self, self.turn) else 0
        out.best_plies = 1
        out.worst = -1 if draws.has_mating_material(self, self.turn ^ 1) else 0
        out.worst_plies = 2

    def repeats(self) -> bool:
        return draws.is_repetition(self, 1)

    def threatened(self) -> bool:
        return self.checkers != 0

    def noisy(self, out: MoveList) -> None:
        """The captures and the promotions to a queen that do not lose material."""
        out.count = 0
        for index in range(moves.generate(self, out, True)):
            hint = hints.for_noisy(self, out.moves[index])
            if hint > 0:
                out.moves[out.count], out.hints[out.count] = out.moves[index], hint
                out.count += 1

    def extension(self) -> int:
        return 1 if self.checkers else 0

    def allows_null_move(self) -> bool:
        """With only pawns, having to move is too often what loses."""
        officers = self.sides[self.turn] & ~(self.kinds[pieces.PAWN] | self.kinds[pieces.KING])
        return officers != 0 and not self.checkers

    def reducible(self, move: int) -> bool:
        return not self.checkers and hints.is_quiet(self, move)

    def forcing(self, move: int) -> bool:
        return hints.checks(self, move)

    def gain(self, move: int) -> int:
        return PAWN_WORTH * hints.taken(self, move)

    def static_exchange(self, move: int) -> int:
        return PAWN_WORTH * hints.static_exchange(self, move)

    def structure(self) -> int:
        return bits.mix(bits.mix(self.kinds[pieces.PAWN]) ^ (self.kinds[pieces.PAWN] & self.sides[0]))
