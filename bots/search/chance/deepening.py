"""Iterative deepening in a game with chance."""

from collections.abc import Callable

from ....games.fast.vector import Roll, VectorPosition
from .. import scores
from ..alphabeta import Mode
from ..deepening import Report, best_line, require_moves
from ..multiplayer.deepening import int_if_whole
from ..multiplayer.maxn import MaxN
from ..multiplayer.vector_table import VectorTable
from ..playouts import Playouts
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
    playouts: Playouts | None = None,
    on_depth: Callable[[Report], None] | None = None,
    interrupted: Callable[[int], bool] | None = None,
) -> Report:
    """Do as `think` does. The score is an expected utility. Where a roll is due, the move is its likeliest outcome.

    With no evaluation, the few endings within the horizon would mislead: a search would take any risk to reach one.
    So `playouts` give the move and the score, until the search has seen the end of every line.
    """
    require_moves(position)
    stopwatch = Stopwatch(limit, interrupted, slow_nodes=position.may_be_slow)

    def playout_nodes() -> int:
        return playouts.nodes if playouts else 0

    def report() -> Report:
        values, line = values_of(tree), best_line(position.copy(), tree, max(depth, 1))
        if playouts and not tree.settled and (means := playouts.means()):
            values = tuple(means if len(values) > 1 else [means[position.turn]])
            line = line[:1] if position.find_roll(Roll()) else (playouts.ranking()[0],)
        values = tuple(map(int_if_whole, values))
        return Report(
            move=line[0],
            score=values[position.turn if len(values) > 1 else 0],
            win_in=None,
            margin=None,
            proved=tree.settled,
            depth=depth,
            nodes=tree.nodes + playout_nodes(),
            ms=round(stopwatch.elapsed_ms(), 3),
            pv=line,
            table_probes=table.probes,
            table_hits=table.hits,
            table_cutoffs=tree.cutoffs,
            table_fill=round(table.fill(), 6),
            values=values if isinstance(tree, MaxN) else (),
            expected=True,
        )

    tree = search(position, table, mode, lambda nodes: stopwatch.poll(nodes + playout_nodes()), salt)
    if limit.hard_ms is not None and not playouts:
        tree.position.plan_for(limit.hard_ms)
    depth = 0
    while depth < scores.MOST_PLIES:
        tree.run(depth + 1)
        if tree.stopped:
            break
        depth += 1
        if playouts and not tree.settled:
            for _ in playouts.rounds(tree.nodes, depth, lambda plies: stopwatch.poll(tree.nodes + plies)):
                pass
        if on_depth is not None:
            on_depth(report())
        if tree.settled or not stopwatch.may_deepen(depth):
            break
    return report()


def values_of(tree: ChanceSearch) -> tuple[float, ...]:
    """Each seat's value from max^n, and otherwise the searcher's alone."""
    return tree.best_values if isinstance(tree, MaxN) else (tree.best_score,)
