"""What a search learns about a game at large, as against single positions, which are the table's business."""

from __future__ import annotations

from ....games.fast.position import Position
from ..table import TranspositionTable
from .continuation import ContinuationHistory
from .corrections import CorrectionHistory
from .ordering import Ordering


class Histories:
    def __init__(self, killers: bool, continuation_history: bool) -> None:
        self.ordering = Ordering(killers)
        self.continuation_history = ContinuationHistory(continuation_history)
        self.corrections = CorrectionHistory()


def histories_for(position: Position, selective: bool, table: TranspositionTable, salt: int) -> Histories:
    """A search that prunes by its lessons goes on from those of the last one, until the table is cleared."""
    kind = position.has_killers, selective and position.has_continuation_history
    if not (selective and position.futility_margin):
        return Histories(*kind)
    if table.histories is None or table.histories[0] != (salt, kind):
        table.histories = (salt, kind), Histories(*kind)
    histories: Histories = table.histories[1]
    return histories
