"""The paranoid reduction: one seat against all the others, who play as a side to make its lead the least.

That is a zero-sum game for two, so alpha-beta can prune it. A win that it proves holds whatever the others do.
"""

from ....games.fast import bits
from ....games.fast.position import MoveList, Position
from ....games.fast.vector import VectorPosition


class Paranoid(Position):
    """`seat` is side 0, and the rest are side 1."""

    def __init__(self, game: VectorPosition, seat: int) -> None:
        Position.__init__(self, game.most_moves)
        self.game = game
        self.seat = seat
        self.by_margin = game.by_margin
        self.can_repeat = game.can_repeat
        self.may_be_slow = game.may_be_slow
        self.turn = int(game.turn != seat)

    def generate(self, out: MoveList) -> None:
        self.game.generate(out)

    def push(self, move: int) -> None:
        self.game.push(move)
        self.turn = 0 if self.game.turn == self.seat else 1

    def pop(self) -> None:
        self.game.pop()
        self.turn = 0 if self.game.turn == self.seat else 1

    def copy(self) -> Position:
        return Paranoid(self.game.copy(), self.seat)  # type: ignore[arg-type]  # a copy is of the same class

    def finished(self) -> bool:
        return self.game.finished()

    def repeats(self) -> bool:
        return self.game.repeats()

    def margin(self) -> int:
        return self.game.final_lead(self.seat) * (1 - 2 * self.turn)

    def evaluate(self) -> int:
        return self.game.estimated_lead(self.seat) * (1 - 2 * self.turn)

    def key(self) -> int:
        return self.game.key() ^ bits.mix(self.seat + 1)

    def rank(self, out: MoveList, depth: int) -> None:
        self.game.rank(out, depth)

    def quiet(self, move: int) -> bool:
        return self.game.quiet(move)

    def plies_left(self) -> int:
        return self.game.plies_left()

    def move_text(self, move: int) -> str:
        return self.game.move_text(move)

    def shown_score(self, estimate: int) -> float:
        return self.game.shown_score(estimate)

    def is_greatest(self, margin: int) -> bool:
        """The greatest lead depends on the least utility too, which no game states."""
        return False

    def is_blurred(self, margin: int) -> bool:
        return self.game.is_blurred(margin)

    def sharpen(self, margin: int) -> None:
        self.game.sharpen(margin)

    def plan_for(self, ms: float) -> None:
        self.game.plan_for(ms)

    def overdue(self) -> bool:
        return self.game.overdue()

    def seen_finished(self) -> bool:
        return self.game.seen_finished()
