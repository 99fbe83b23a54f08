"""What a search needs to know of its other threads. bots/parallel/ runs them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from ....games.fast.position import Position
from ....games.user.scoring.margins import MarginScale
from ..table import TranspositionTable


class Root(NamedTuple):
    """What a follower needs in order to make the same search as its leader."""

    position: Position
    salt: int = 0
    only: Sequence[str] = ()
    is_exact: bool = False  # whether its mode is `EXACT`, and not `FULL`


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

    def start(self, root_of: Callable[[Any], Root], scales: Mapping[str, MarginScale]) -> None:
        """Start them as copies of this process. Each finds its root from a job. `scales` has those of the entries."""

    def working_on(self, job: object) -> AbstractContextManager[None]:
        """Have them ready for questions about this job, within the block."""

    def ask(self, question: Question) -> None:
        """Have them drop the last question, and begin on this one."""

    def hear(self) -> int:
        """Take in what is needed to read their entries so far, and return the nodes that they have visited."""

    def close(self) -> None:
        """End them. That must be done before the table or the scales are cleared."""
