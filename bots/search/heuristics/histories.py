"""What a search learns about a game at large. What it learns about single positions is in the table."""

from ....games.fast.position import Position
from ..table import TranspositionTable
from .continuation import ContinuationHistory
from .corrections import CorrectionHistory
from .ordering import Ordering


class Histories:
    def __init__(self, salt: int, killers: bool, continuation: bool) -> None:
        self.made_for = salt, killers, continuation
        self.ordering = Ordering(killers)
        self.continuation = ContinuationHistory(continuation)
        self.corrections = CorrectionHistory()


def histories_for(position: Position, selective: bool, table: TranspositionTable, salt: int) -> Histories:
    """A search that prunes by its histories goes on from those of the last one, until the table is cleared."""
    wanted = salt, position.has_killers, selective and position.has_continuation_history
    if not (selective and position.futility_margin):
        return Histories(*wanted)
    if table.histories is None or table.histories.made_for != wanted:
        table.histories = Histories(*wanted)
    return table.histories
