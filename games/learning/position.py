"""A position of a user's game that takes its estimates from learned weights."""

from typing import Final

from ..fast import bits
from ..fast.position import MoveList, Position
from ..fast.vector import Payoffs, Roll, VectorPosition
from ..user.scoring.position import UsersPosition
from . import kernels
from .network import Accumulator, Network
from .reader import Reader
from .weights import Scale

UNIT: Final = 4096  # an output of 1, as alpha-beta counts it
MOST_OUTPUT: Final = 100_000
GRAIN: Final = 256  # Estimates that differ by less count as equal, and equal ones give more cutoffs.
RANKED_DEPTH: Final = 4  # a shallower search of each move costs too little to be worth judging them first
MANY_MOVES: Final = 9  # with fewer, reductions cost more in proofs than they gain in depth
HINT: Final = 8  # for each unit


class LearnedPosition(VectorPosition):
    """It leaves the rules to `game`, whose slots `reader` can read."""

    def __init__(self, game: UsersPosition, reader: Reader, network: Network, scale: Scale, salt: int = 0) -> None:
        """`salt` keeps its keys apart from those of other evaluations."""
        VectorPosition.__init__(self, game.most_moves)
        self.game, self.reader, self.network, self.scale, self.salt = game, reader, network, scale, salt
        self.centre, self.radius = scale.centre, scale.radius
        self.is_bounded, self.has_one_output = scale.is_bounded, scale.is_opposed
        self.accumulators = [Accumulator(network, seat) for seat in range(game.players)]
        self.players, self.turn, self.has_chance = game.players, game.turn, game.has_chance
        self.can_repeat, self.may_be_slow = game.can_repeat, game.may_be_slow
        self.has_reductions = self.has_continuation_history = game.count_moves(MoveList(1)) >= MANY_MOVES

    def copy(self) -> Position:
        return LearnedPosition(self.game.copy(), self.reader, self.network, self.scale, self.salt)  # type: ignore[arg-type]

    def key(self) -> int:
        return self.game.key() ^ self.salt

    # Estimates

    def refresh(self) -> None:
        """Call it after the weights have changed."""
        for seat in range(self.players):
            accumulator = self.accumulators[seat]
            accumulator.reset()

    def look(self) -> Accumulator:
        """Bring the accumulator of the seat to move up to this position."""
        self.reader.read(self.game)
        accumulator = self.accumulators[self.game.turn]
        accumulator.update(self.reader.levels, 0)
        return accumulator

    def _output(self, accumulator: Accumulator, seat: int) -> float:
        return accumulator.output(0) * (1 - 2 * seat) if self.has_one_output else accumulator.output(seat)

    def _utility(self, output: float) -> float:
        return self.centre + self.radius * (kernels.tanh(output) if self.is_bounded else output)

    def estimates(self, out: Payoffs) -> None:
        accumulator = self.look()
        for seat in range(self.network.outputs):
            out.values[seat] = self._utility(accumulator.output(seat))
        if self.has_one_output:
            out.values[1] = -out.values[0]

    def estimated_value(self, seat: int) -> float:
        return self._utility(self._output(self.look(), seat))

    def estimated_lead(self, seat: int) -> int:
        """In outputs and not in utilities, so that a search can tell a sure win from a surer one."""
        return bits.whole_part(UNIT * max(-MOST_OUTPUT, min(self._output(self.look(), seat), MOST_OUTPUT)))

    def evaluate(self) -> int:
        return bits.whole_part(float(self.estimated_lead(self.turn)) / GRAIN) * GRAIN

    def shown_score(self, estimate: int) -> float:
        return float(f"{self._utility(float(estimate) / UNIT):.4g}")

    # What the search may conclude from them

    def rank(self, out: MoveList, depth: int) -> None:
        seat = self.turn
        for index in range(out.count):
            out.hints[index] = 0
            if depth >= RANKED_DEPTH:
                self.game.push(out.moves[index])
                if self.game.finished():
                    out.hints[index] = max(-1, min(self.game.final_lead(seat), 1)) << 30
                else:
                    out.hints[index] = max(-(1 << 24), min(self.estimated_lead(seat), 1 << 24)) * HINT
                self.game.pop()

    def reducible(self, move: int) -> bool:
        return True

    # The rules

    def generate(self, out: MoveList) -> None:
        self.game.generate(out)

    def find_roll(self, out: Roll) -> bool:
        return self.game.find_roll(out)

    def push(self, move: int) -> None:
        self.game.push(move)
        self.turn = self.game.turn

    def pop(self) -> None:
        self.game.pop()
        self.turn = self.game.turn

    def finished(self) -> bool:
        return self.game.finished()

    def seen_finished(self) -> bool:
        return self.game.finished()  # the count of the moves is an input, so they are listed in any case

    def repeats(self) -> bool:
        return self.game.repeats()

    def overdue(self) -> bool:
        return self.game.overdue()

    def move_text(self, move: int) -> str:
        return self.game.move_text(move)

    def margin(self) -> int:
        return self.game.margin()

    def final_lead(self, seat: int) -> int:
        return self.game.final_lead(seat)

    def final_value(self, seat: int) -> float:
        return self.game.final_value(seat)

    def utilities(self, out: Payoffs) -> None:
        self.game.utilities(out)

    def max_utility(self) -> float:
        return self.game.max_utility()

    def is_opposed(self) -> bool:
        return self.game.is_opposed()

    def shown_margin(self, margin: int) -> float:
        return self.game.shown_margin(margin)

    def is_greatest(self, margin: int) -> bool:
        return self.game.is_greatest(margin)

    def is_blurred(self, margin: int) -> bool:
        return self.game.is_blurred(margin)

    def sharpen(self, margin: int) -> None:
        self.game.sharpen(margin)
