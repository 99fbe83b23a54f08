"""What an alpha-beta search needs to know of its other threads. bots/parallel/ runs them."""

from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from ....games.fast.position import Position
from ....games.user.scoring.margins import MarginScale
from ..table import TranspositionTable


class Question(NamedTuple):
    """One run of the leader's search."""

    depth: int
    alpha: int
    beta: int
    first_move: int  # the low 16 bits of the best move so far
    age: int  # of the table


class Team(Protocol):
    """The *followers* of a search, as their *leader* sees them. They only fill the table, and give no results."""

    table: TranspositionTable
    marks: memoryview  # for a `SharedLine`

    def solving(self, position: Position, scale: MarginScale) -> AbstractContextManager[None]:
        """Within the block, there are followers for an exact search of `position`. The table must be empty."""

    def ask(self, question: Question) -> None:
        """Have them drop the last question, and begin on this one."""

    def hear(self) -> int:
        """Take in what is needed to read their entries so far, and return the nodes that they have visited."""
