"""The rules of dots and boxes, and what it knows that helps the search. A move is its line's cell in the `Grid`."""

from typing import Final

from ..fast import bits
from ..fast.linear import Linear
from ..fast.position import MoveList, Position
from ..fast.vector import Payoffs, VectorPosition
from . import captures, chains, evaluation
from .chains import Chains
from .evaluation import FITTED, SIZE
from .grid import Grid
from .sheet import Sheet

HINT_FOR_A_CAPTURE: Final = 4_000
HINT_FOR_A_BOX_GIVEN: Final = -4_000
LONGEST_GIFT: Final = 6  # chains are measured no further for a hint


class DotsAndBoxesPosition(VectorPosition):
    def __init__(self, grid: Grid, players: int, model: Linear = FITTED) -> None:
        Position.__init__(self, grid.line_count)
        self.players = players
        self.by_margin = True
        self.has_quiescence = True
        model.require_size(SIZE)
        self.model = model
        self.grid = grid
        self.sheet = Sheet(grid)
        self.chains = Chains()
        self.scores = [0] * 4
        self.drawn_by = [0] * 529  # by cell; for a completed box, its owner
        self.lines_key = bits.mix((grid.rows << 20) | (grid.columns << 16))
        self.height = 0
        self.played = [0] * 220

    def _lead(self, seat: int) -> int:
        """The boxes of `seat` less those of the best other seat."""
        best = 0
        for other in range(self.players):
            if other != seat:
                best = max(best, self.scores[other])
        return self.scores[seat] - best

    def generate(self, out: MoveList) -> None:
        count = 0
        for index in range(self.grid.line_count):
            line = self.grid.lines[index]
            if self.sheet.undrawn[line]:
                out.moves[count] = line
                count += 1
        out.count = count

    def count_moves(self, scratch: MoveList) -> int:
        return self.plies_left()

    def push(self, move: int) -> None:
        step = self.grid.across[move]
        self.drawn_by[move] = self.drawn_by[move - step] = self.drawn_by[move + step] = self.turn
        self.played[self.height] = move
        self.height += 1
        self.lines_key ^= bits.mix(move)
        taken = self.sheet.draw(move)
        if taken:
            self.scores[self.turn] += taken
        else:
            self.turn = self.turn + 1 if self.turn + 1 < self.players else 0

    def pop(self) -> None:
        self.height -= 1
        move = self.played[self.height]
        self.lines_key ^= bits.mix(move)
        self.turn = self.drawn_by[move]
        self.scores[self.turn] -= self.sheet.erase(move)

    def copy(self) -> Position:
        other = DotsAndBoxesPosition(self.grid, self.players, self.model)
        other.sheet = self.sheet.copy()
        other.scores[:] = self.scores
        other.drawn_by[:] = self.drawn_by
        other.lines_key = self.lines_key
        other.height = self.height
        other.turn = self.turn
        return other

    def finished(self) -> bool:
        return self.sheet.boxes_left == 0

    def margin(self) -> int:
        return self._lead(self.turn)

    def utility(self, seat: int) -> float:
        boxes = self.boxes()
        return boxes[seat] - boxes[1 - seat] if self.players == 2 else boxes[seat]

    def key(self) -> int:
        """With two seats the mover's boxes settle the other's, and it does not matter which seat is which."""
        standing = self.scores[self.turn]
        if self.players > 2:
            standing = (self.turn << 24) | (self.scores[0] << 16) | (self.scores[1] << 8) | self.scores[2]
        return bits.mix(self.lines_key ^ standing)

    def move_text(self, move: int) -> str:
        return self.grid.names[move]

    def evaluate(self) -> int:
        return evaluation.evaluate(self.model, self.sheet, self.chains, self._lead(self.turn))

    def shown_score(self, estimate: int) -> float:
        return evaluation.in_boxes(estimate)

    def candidates(self, out: MoveList) -> None:
        if self.players > 2:  # leaving moves out is sound only when one seat's loss is the other's gain
            self.generate(out)
        else:
            self.promising(out)

    def promising(self, out: MoveList) -> None:
        if self.sheet.offered:
            captures.list_captures(self.sheet, out)
        else:
            self._list_distinct(out)

    def plausible(self, out: MoveList) -> None:
        """It takes every box, and gives none away while there is a safe line."""
        if self.sheet.offered:
            out.moves[0] = chains.greedy_line(self.sheet, self.chains)
            out.count = 1
        else:
            self._list_distinct(out)
            if self.sheet.safe_lines:
                out.count -= self.chains.count

    def _list_distinct(self, out: MoveList) -> None:
        """The safe lines, counting the edges of a corner box as one, and one way to open each chain."""
        count = 0
        for index in range(self.grid.line_count if self.sheet.safe_lines else 0):
            line = self.grid.lines[index]
            twin = self.grid.twin[line]
            if self.sheet.undrawn[line] and not self.sheet.undrawn[twin] and self.sheet.tightest(line) > 2:
                out.moves[count] = line
                count += 1
        self.chains.survey(self.sheet)
        for index in range(self.chains.count):
            out.moves[count + index] = self.chains.openings[index]
        out.count = count + self.chains.count

    def rank(self, out: MoveList, depth: int) -> None:
        for index in range(out.count):
            line = out.moves[index]
            sides = self.sheet.tightest(line)
            if sides == 2:
                out.hints[index] = HINT_FOR_A_BOX_GIVEN * chains.gift(self.sheet, line, LONGEST_GIFT)
            else:
                out.hints[index] = HINT_FOR_A_CAPTURE if sides == 1 else 0

    def quiet(self, move: int) -> bool:
        return self.sheet.offered == 0

    def plies_left(self) -> int:
        return self.grid.line_count - self.height

    def threatened(self) -> bool:
        """Boxes on offer are played out. `candidates` leaves at most one choice on the way, so that is quick."""
        return self.sheet.offered > 0

    def noisy(self, out: MoveList) -> None:
        out.count = 0

    def utilities(self, out: Payoffs) -> None:
        for seat in range(self.players):
            out.values[seat] = self.scores[seat]

    def estimates(self, out: Payoffs) -> None:
        """In boxes: those that greedy play brings each seat while it has no choice, and a share of the rest."""
        height = self._play_greedily()
        for seat in range(self.players):
            out.values[seat] = self.scores[seat] + float(self.sheet.boxes_left) / float(self.players)
        while self.height > height:
            self.pop()

    def final_lead(self, seat: int) -> int:
        return self._lead(seat)

    def estimated_lead(self, seat: int) -> int:
        height = self._play_greedily()
        lead = self._lead(seat)
        while self.height > height:
            self.pop()
        return evaluation.BOX * lead

    def _play_greedily(self) -> int:
        """Returns the height to come back to."""
        height = self.height
        line = chains.greedy_line(self.sheet, self.chains)
        while line:
            self.push(line)
            line = chains.greedy_line(self.sheet, self.chains)
        return height

    def has_safe_lines(self) -> bool:
        return self.sheet.safe_lines > 0

    def boxes(self) -> dict[int, int]:
        """Each seat's score. A dict, because compiled code would index anything else with no check on the seat."""
        return {seat: self.scores[seat] for seat in range(self.players)}

    def box_rows(self) -> list[list[tuple[int, int | None]]]:
        """Each box's drawn sides and its owner, from the top row down."""
        rows = []
        for row in range(self.grid.rows - 1, -1, -1):
            boxes: list[tuple[int, int | None]] = []
            for column in range(self.grid.columns):
                box = self.grid.boxes[row * self.grid.columns + column]
                boxes.append((4 - self.sheet.undrawn[box], None if self.sheet.undrawn[box] else self.drawn_by[box]))
            rows.append(boxes)
        return rows
