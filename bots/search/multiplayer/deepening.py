"""Iterative deepening for max^n."""

from collections.abc import Callable, Sequence

from ....games.contract import best_rival
from ....games.fast.position import legal_moves
from ....games.fast.vector import VectorPosition
from .. import scores
from ..alphabeta import Mode
from ..deepening import Report, best_line, require_moves
from ..stopping import Limit, Stopwatch
from .maxn import MaxN
from .vector_table import VectorTable


def think_maxn(
    position: VectorPosition,
    limit: Limit,
    table: VectorTable,
    *,
    mode: Mode = Mode.FULL,
    salt: int = 0,
    only: Sequence[str] = (),
    prefers_endings: bool = False,
    on_depth: Callable[[Report], None] | None = None,
    interrupted: Callable[[int], bool] | None = None,
) -> Report:
    """Do as `think` does, for any number of seats and any utilities."""
    require_moves(position)
    stopwatch = Stopwatch(limit, interrupted, slow_nodes=position.may_be_slow)

    def report() -> Report:
        return _report(position, tree, table, depth, stopwatch)

    tree = MaxN(position, table, mode, stopwatch.poll, salt)
    if limit.hard_ms is not None:
        tree.position.plan_for(limit.hard_ms)
    tree.prefers_endings = prefers_endings
    if only:
        tree.root_moves = [move for text, move in legal_moves(position).items() if text in only]
    depth = 0
    while depth < scores.MOST_PLIES:
        tree.run(depth + 1)
        if tree.stopped:
            break
        depth += 1
        if on_depth is not None:
            on_depth(report())
        if is_decided(tree) or tree.stopped or not stopwatch.may_deepen(depth):
            break
    return report()


def is_decided(tree: MaxN) -> bool:
    """Whether more search has nothing to add: every line ended, or a seat that plays alone has found all it can get."""
    return tree.settled or (tree.best_plies is not None and tree.best_values == (tree.position.max_utility(),))


def _report(position: VectorPosition, tree: MaxN, table: VectorTable, depth: int, stopwatch: Stopwatch) -> Report:
    values = tuple(map(int_if_whole, tree.best_values))
    own, rival = values[position.turn], best_rival(values, position.turn)
    win_in = None
    if tree.settled and tree.best_plies and own != rival:
        win_in = tree.best_plies if own > rival else -tree.best_plies
    line = best_line(position.copy(), tree, max(depth, tree.best_plies or 1))
    return Report(
        move=line[0],
        score=own,
        win_in=win_in,
        margin=None,
        proved=is_decided(tree),
        depth=depth,
        nodes=tree.nodes,
        ms=round(stopwatch.elapsed_ms(), 3),
        pv=line,
        table_probes=table.probes,
        table_hits=table.hits,
        table_cutoffs=tree.cutoffs,
        table_fill=round(table.fill(), 6),
        values=values,
    )


def int_if_whole(number: float) -> float:
    """A whole number as an int, so that it is shown as its author wrote it."""
    return int(number) if abs(number) <= 2**53 and number == int(number) else number
