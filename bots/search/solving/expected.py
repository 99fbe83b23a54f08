"""Searches a game with chance to the end of every line that matters."""

from collections.abc import Callable

from ....games.fast.vector import VectorPosition
from .. import scores
from ..alphabeta import Mode
from ..chance.deepening import ChanceSearch
from ..multiplayer.vector_table import VectorTable

_TRIALS = (1, 2, 3)  # depths at which a sure win is looked for first, since other moves may never end


def search_expected(
    search: type[ChanceSearch], position: VectorPosition, table: VectorTable, poll: Callable[[int], int]
) -> ChanceSearch:
    """Return the search, which is `settled` if its result is exact. It gives up once a line has proved too long."""
    table.clear()
    allowed_guesses = None

    def poll_while_exact(nodes: int) -> int:
        return poll(nodes) if allowed_guesses in (None, tree.guesses) else 0

    tree = search(position, table, Mode.EXACT, poll_while_exact)
    for depth in _TRIALS:
        tree.run(depth)
        if tree.settled:
            return tree
    allowed_guesses = tree.guesses
    tree.run(scores.MOST_PLIES)
    return tree
