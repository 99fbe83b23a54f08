"""Gives work the quickest position for a state, and has it done again in Python if translated rules hand it back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar, cast

from ..fast.position import Position
from ..fast.vector import VectorPosition
from ..state import State
from ..user.adapter import AdaptedPosition, Evaluation, position_of, vector_position_of
from ..user.scoring.margins import MarginScale
from ..user.scoring.position import UsersPosition
from .errors import HandedBack

if TYPE_CHECKING:
    from ..learning.inputs import Input
    from ..learning.position import LearnedPosition
    from ..learning.reader import Reader
    from ..learning.weights import Weights
    from .bridge.position import Library, NativePosition

T = TypeVar("T")

_LONGEST_PAUSE = 255


@dataclass
class NativeRules:
    """A game's translation, loaded into this process."""

    library: "Library"
    has_evaluation: bool  # whether the evaluation that it was built with is translated too
    pause: int = 0  # how many more times `with_fallback` goes straight to Python
    next_pause: int = 0  # it doubles for as long as every try is handed back
    why_handed_back: str | None = None  # the last time

    def position(self, state: State, evaluation: Evaluation | None, scale: MarginScale | None) -> "NativePosition":
        from .bridge.position import NativePosition  # which not every installation has

        return NativePosition(self.library, state, scale or MarginScale(), evaluation is not State.evaluate)


def best_position(
    state: State, native: NativeRules | None, evaluation: Evaluation | None = None, scale: MarginScale | None = None
) -> Position:
    """Do as `position_of` does. With `native`, an `evaluation` must be its own, or else `State.evaluate` for none."""
    return native.position(state, evaluation, scale) if native else position_of(state, evaluation, scale)


def best_vector_position(
    state: State, native: NativeRules | None, evaluation: Evaluation | None = None, scale: MarginScale | None = None
) -> VectorPosition:
    """Do the same for max^n."""
    return native.position(state, evaluation, scale) if native else vector_position_of(state, evaluation, scale)


def with_fallback(native: NativeRules | None, work: Callable[[NativeRules | None], T]) -> tuple[T, bool]:
    """Return `work(native)`, or else `work(None)`, and whether it was the first."""
    if native is not None and native.pause:
        native.pause -= 1
    elif native is not None:
        try:
            result = work(native)
        except HandedBack as failure:
            native.pause, native.next_pause = native.next_pause, min(2 * native.next_pause + 1, _LONGEST_PAUSE)
            native.why_handed_back = str(failure)
        else:
            native.next_pause = 0
            return result, True
    return work(None), False


def best_reader(position: UsersPosition, inputs: Sequence["Input"]) -> "Reader":
    """It can read any position that has the same rules in the same form."""
    from ..learning.reader import Reader  # most bots have no need of it

    return Reader(inputs) if isinstance(position, AdaptedPosition) else cast("NativePosition", position).reader(inputs)


def learned_position(position: Position, weights: "Weights") -> "LearnedPosition":
    """Give a position of a user's game its estimates from `weights`."""
    from ..learning.position import LearnedPosition

    assert isinstance(position, UsersPosition)
    reader = best_reader(position, weights.inputs)
    return LearnedPosition(position, reader, weights.network, weights.scale, int(weights.digest, 16))
