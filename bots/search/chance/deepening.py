"""Iterative deepening in a game with chance."""

from collections.abc import Callable

from ....games.fast.vector import VectorPosition
from .. import scores
from ..alphabeta import Mode
from ..deepening import Report, best_line, require_moves
from ..multiplayer.deepening import int_if_whole
from ..multiplayer.maxn import MaxN
from ..multiplayer.vector_table import VectorTable
from ..stopping import Limit, Stopwatch
from .expectiminimax import Expectiminimax

ChanceSearch = Expectiminimax | MaxN


def think_with_chance(
    search: type[ChanceSearch],
    position: VectorPosition,
    limit: Limit,
    table: VectorTable,
    *,
    mode: Mode = Mode.FULL,
    salt: int = 0,
    on_depth: Callable[[Report], None] | None = None,
    interrupted: Callable[[int], bool] | None = None,
) -> Report:
    """Do as `think` does. The score is an expected utility. At a roll, the move is its likeliest outcome."""
    require_moves(position)
    stopwatch = Stopwatch(limit, interrupted, slow_nodes=position.may_be_slow)

    def report() -> Report:
        values, line = tuple(map(int_if_whole, values_of(tree))), best_line(position.copy(), tree, max(depth, 1))
        return Report(
            move=line[0],
            score=values[position.turn if len(values) > 1 else 0],
            win_in=None,
            margin=None,
            proved=tree.settled,
            depth=depth,
            nodes=tree.nodes,
            ms=round(stopwatch.elapsed_ms(), 3),
            pv=line,
            table_probes=table.probes,
            table_hits=table.hits,
            table_cutoffs=tree.cutoffs,
            table_fill=round(table.fill(), 6),
            values=values if isinstance(tree, MaxN) else (),
            expected=True,
        )

    tree = search(position, table, mode, stopwatch.poll, salt)
    if limit.hard_ms is not None:
        tree.position.plan_for(limit.hard_ms)
    depth = 0
    while depth < scores.MOST_PLIES:
        tree.run(depth + 1)
        if tree.stopped:
            break
        depth += 1
        if on_depth is not None:
            on_depth(report())
        if tree.settled or not stopwatch.may_deepen(depth):
            break
    return report()


def values_of(tree: ChanceSearch) -> tuple[float, ...]:
    """Each seat's value from max^n, and otherwise the searcher's alone."""
    return tree.best_values if isinstance(tree, MaxN) else (tree.best_score,)
