"""Connect Four's rules, and what it knows that helps the search. A move is the cell that it fills."""

from typing import Final

from ..fast import bits
from ..fast.linear import Linear
from ..fast.position import Bounds, MoveList, Position
from . import evaluation, lines, parity
from .evaluation import FITTED, SIZE

CELLS: Final = 42
LEFT_HALF: Final = lines.BOARD >> 21  # with the middle column

# These are small, so that the search's history can outweigh all but a proof.
HINT_FOR_A_THREAT: Final = 1000  # and again if it stands under another
HINT_FOR_AN_OWN_ROW: Final = 250
HINT_FOR_THE_CENTRE: Final = 250  # for each column from the edge
HINT_FOR_NO_LOSS: Final = 1200
HINT_FOR_A_WIN: Final = 8000
HINT_FOR_A_WIN_IN_THREE: Final = 32_000


def _list(cells: int, out: MoveList) -> None:
    count = 0
    while cells:
        out.moves[count] = bits.lowest(cells)
        count += 1
        cells &= cells - 1
    out.count = count


def _mirror_move(move: int) -> int:
    return move + 7 * (6 - 2 * (move // 7))


class Connect4Position(Position):
    def __init__(self, model: Linear = FITTED) -> None:
        Position.__init__(self, 7)
        model.require_size(SIZE)
        self.model = model
        self.has_bounds = True
        self.has_extensions = True
        self.has_symmetry = True
        self.has_key_after = True
        self.has_killers = False
        self.mover = 0  # the stones of the seat to move
        self.filled = 0
        # The position in one word, and its mirror image: Red's stones, and a bit on top of each column's pile.
        self.code = self.mirrored = lines.BOTTOM
        self.height = 0
        self.lost = False
        self.mover_threats = 0
        self.opponent_threats = 0
        self.played = [0] * 42
        self.earlier_mover_threats = [0] * 42
        self.earlier_opponent_threats = [0] * 42

    def _playable(self) -> int:
        return (self.filled + lines.BOTTOM) & lines.BOARD

    def _step(self, move: int) -> int:
        """What a stone of the mover's adds to the code."""
        return bits.bit(move + 1 - self.turn)

    def _safe(self) -> int:
        """The playable cells after which the other seat cannot win at once."""
        cells = self._playable()
        forced = cells & self.opponent_threats
        if forced:
            if forced & (forced - 1):
                return 0
            cells = forced
        return cells & ~(self.opponent_threats >> 1)

    def generate(self, out: MoveList) -> None:
        _list(0 if self.lost else self._playable(), out)

    def push(self, move: int) -> None:
        cell = bits.bit(move)
        stones = self.mover | cell
        self.played[self.height] = move
        self.earlier_mover_threats[self.height] = self.mover_threats
        self.earlier_opponent_threats[self.height] = self.opponent_threats
        self.height += 1
        self.code += self._step(move)
        self.mirrored += self._step(_mirror_move(move))
        self.lost = (self.mover_threats & cell) != 0
        self.mover ^= self.filled
        self.filled |= cell
        self.mover_threats = self.opponent_threats & ~cell
        self.opponent_threats = lines.threats(stones, self.filled)
        self.turn ^= 1

    def pop(self) -> None:
        self.height -= 1
        self.turn ^= 1
        move = self.played[self.height]
        self.code -= self._step(move)
        self.mirrored -= self._step(_mirror_move(move))
        self.filled ^= bits.bit(move)
        self.mover ^= self.filled
        self.mover_threats = self.earlier_mover_threats[self.height]
        self.opponent_threats = self.earlier_opponent_threats[self.height]
        self.lost = False

    def copy(self) -> Position:
        other = Connect4Position(self.model)
        other.mover = self.mover
        other.filled = self.filled
        other.code, other.mirrored = self.code, self.mirrored
        other.height = self.height
        other.lost = self.lost
        other.mover_threats = self.mover_threats
        other.opponent_threats = self.opponent_threats
        other.turn = self.turn
        return other

    def finished(self) -> bool:
        return self.lost or self.height == CELLS

    def margin(self) -> int:
        return -1 if self.lost else 0

    def key(self) -> int:
        return bits.mix(min(self.code, self.mirrored))

    def key_after(self, move: int) -> int:
        return bits.mix(min(self.code + self._step(move), self.mirrored + self._step(_mirror_move(move))))

    def evaluate(self) -> int:
        return evaluation.evaluate(
            self.model, self.mover, self.mover ^ self.filled, self.mover_threats, self.opponent_threats, self.turn
        )

    def candidates(self, out: MoveList) -> None:
        playable = self._playable()
        # When every move loses, still block a threat: a person may overlook the other one.
        cells = playable & self.mover_threats or self._safe() or playable & self.opponent_threats or playable
        if self.has_symmetry and self.code == self.mirrored:
            cells &= LEFT_HALF
        _list(cells, out)

    def rank(self, out: MoveList, depth: int) -> None:
        for index in range(out.count):
            out.hints[index] = self._hint(out.moves[index]) if out.count > 1 else 0

    def _hint(self, move: int) -> int:
        cell = bits.bit(move)
        filled = self.filled | cell
        threats = lines.threats(self.mover | cell, filled)
        urgent = threats & (filled + lines.BOTTOM)
        if urgent & ((urgent - 1) | (threats >> 1)):
            return HINT_FOR_A_WIN_IN_THREE
        live = threats & ~(self.opponent_threats << 1)
        column = move // 7
        hint = HINT_FOR_THE_CENTRE * min(column, 6 - column)
        hint += HINT_FOR_A_THREAT * (bits.popcount(live) + bits.popcount(live & (threats >> 1)))
        hint += HINT_FOR_AN_OWN_ROW * bits.popcount(live & (lines.ODD_ROWS << self.turn))
        verdict = parity.verdict(self.mover ^ self.filled, filled, threats, self.turn ^ 1)
        if verdict != parity.OPEN:
            hint += HINT_FOR_NO_LOSS if verdict == parity.DRAW else HINT_FOR_A_WIN
        return hint

    def plies_left(self) -> int:
        return CELLS - self.height

    def find_bounds(self, out: Bounds) -> None:
        safe = self._safe()
        out.only_move = -1
        if self._playable() & self.mover_threats:
            out.best = out.worst = 1
            out.best_plies = out.worst_plies = 1
        elif not safe:
            out.best = out.worst = -1
            out.best_plies = out.worst_plies = 2
        else:
            verdict = parity.verdict(self.mover, self.filled, self.opponent_threats, self.turn)
            if verdict > parity.DRAW:
                out.best, out.best_plies = -1, verdict
            else:
                out.best = 1 if verdict == parity.OPEN and self.height + 3 <= CELLS else 0
                out.best_plies = 3
            out.worst = -1 if self.height + 4 <= CELLS else 0
            out.worst_plies = 4
            if not safe & (safe - 1):
                out.only_move = bits.lowest(safe)

    def extension(self) -> int:
        """A threat that must be blocked at once leaves a single reply, so looking on is cheap."""
        return 1 if self._playable() & self.opponent_threats else 0

    def to_canonical(self, move: int) -> int:
        return _mirror_move(move) if self.mirrored < self.code else move

    def from_canonical(self, move: int) -> int:
        return self.to_canonical(move)

    def move_text(self, move: int) -> str:
        return "1234567"[move // 7]

    def stones(self, seat: int) -> int:
        return self.mover if seat == self.turn else self.mover ^ self.filled

    def rows(self) -> tuple[tuple[int | None, ...], ...]:
        """The owner of each cell, from the top row down."""
        cells: list[int | None] = [None] * 49
        for cell in range(49):
            if self.filled & bits.bit(cell):
                cells[cell] = self.turn if self.mover & bits.bit(cell) else 1 - self.turn
        return tuple([tuple(cells[row::7]) for row in range(5, -1, -1)])
