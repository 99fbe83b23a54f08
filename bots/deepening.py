"""Iterative deepening: search one ply deeper each time, so that a good move is ready whenever time ends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..games.position import MoveList, Position, legal_moves
from ..games.vector import VectorPosition
from . import scores, search
from .limits import Limit, Stopwatch
from .maxn import MaxN
from .paranoid import Paranoid
from .playouts import Playouts
from .search import Mode, Search
from .table import Table

COMPILED = not search.__file__.endswith(".py")

# How a proven win is shown: this less its plies, or this plus its margin in a game that counts one.
SHOWN_WIN = 100_000


@dataclass(frozen=True)
class Report:
    """What a search found. Scores are for the seat to move."""

    move: str
    score: float
    win_in: int | None  # plies to a proven win; negative for a loss
    margin: int | None  # the least by which it is won or lost, in a game that counts
    proved: bool  # whether the result is known: a win, a loss or a draw
    depth: int
    nodes: int
    ms: float
    pv: tuple[str, ...]
    table_probes: int
    table_hits: int
    table_cutoffs: int
    table_fill: float
    values: tuple[float, ...] = ()  # from max^n: the score of every seat

    def info(self) -> dict[str, float | None]:
        """The part that travels with a move and is stored beside it."""
        return {name: value for name, value in vars(self).items() if name not in ("move", "ms", "pv", "values")}


def think(
    position: Position,
    limit: Limit,
    table: Table,
    *,
    mode: Mode = Mode.FULL,
    salt: int = 0,
    only: Sequence[str] = (),
    playouts: Playouts | None = None,
    on_depth: Callable[[Report], None] | None = None,
    interrupted: Callable[[int], bool] | None = None,
) -> Report:
    """The best move that can be found within `limit`, among `only` if any are given.

    There always is one, however small the limit, and even where a rule such as repetition has drawn the game.
    `playouts` take the place of an evaluation.
    """
    require_searchable(position)
    stopwatch = Stopwatch(limit, interrupted)

    def played() -> int:
        return playouts.nodes if playouts else 0

    def report() -> Report:
        return _report(position, tree, table, depth, settled, tree.nodes + played(), stopwatch)

    tree = Search(position, table, mode, lambda nodes: stopwatch.poll(nodes + played()), salt)
    if only:
        tree.root_moves = [move for text, move in legal_moves(position).items() if text in only]
    depth, settled = 0, False
    while depth < scores.MOST_PLIES:
        _aspire(tree, depth + 1, position.window if mode is Mode.FULL else 0)
        if tree.stopped:
            break
        depth += 1
        settled, solved = tree.settled, is_solved(position, tree, depth)
        if playouts and not solved and tree.best_score == 0:
            codes = legal_moves(position)
            for ranking in playouts.rounds(tree.nodes, depth, lambda plies: stopwatch.poll(tree.nodes + plies)):
                _prefer(tree, depth, [codes[move] for move in ranking if not only or move in only])
        if on_depth is not None:
            on_depth(report())
        if solved or tree.stopped or not stopwatch.may_deepen(depth):
            break
    return report()


def require_searchable(position: Position) -> None:
    if position.players != 2:
        raise ValueError(f"alpha-beta needs a game for two seats, and this one has {position.players}")
    require_moves(position)


def require_moves(position: Position) -> None:
    if not position.count_moves(MoveList(position.most_moves)):
        raise ValueError("the game is over in this position, so there is nothing to search")


def is_solved(position: Position, tree: Search, depth: int) -> bool:
    """Whether a deeper search has nothing to add: every line ended, or a quicker win would have shown."""
    if tree.settled:
        return True
    if position.by_margin or not scores.is_decisive(tree.best_score):
        return False
    if isinstance(position, VectorPosition | Paranoid) and tree.nodes < position.doubt_nodes():
        return False
    hidden_plies = 2 if tree.selective and (position.has_null_move or position.has_reductions) else 0
    return scores.plies_of(tree.best_score) + hidden_plies <= depth


def _prefer(tree: Search, depth: int, moves: list[int]) -> None:
    """Where the best score is 0, make the first of `moves` that does not lose the best move."""
    allowed = tree.root_moves
    for move in moves:
        tree.root_moves = [move]
        if move == tree.best_move or tree.run(depth, -1, 0) >= 0 or tree.stopped:
            break
    tree.root_moves = allowed


def _aspire(tree: Search, depth: int, window: int) -> None:
    """Search in a narrow window round the last score, and widen the side on which it fails."""
    infinite = scores.INFINITE
    alpha, beta = -infinite, infinite
    if window and depth >= 4 and not scores.is_decisive(tree.best_score):
        alpha, beta = tree.best_score - window, tree.best_score + window
    while True:
        score = tree.run(depth, alpha, beta)
        if tree.stopped or alpha < score < beta:
            return
        window = infinite * 2 if scores.is_decisive(score) else window * 3
        if score <= alpha:
            alpha = max(score - window, -infinite)
        else:
            beta = min(score + window, infinite)


def _report(
    position: Position, tree: Search, table: Table, depth: int, settled: bool, nodes: int, stopwatch: Stopwatch
) -> Report:
    score, win_in, margin = tree.best_score, None, None
    shown = position.shown_score(score)
    if scores.is_decisive(score):
        sign = 1 if score > 0 else -1
        if position.by_margin:
            margin = scores.margin_of(score)
            win_in, shown = sign * position.plies_left(), sign * SHOWN_WIN + margin
        else:
            win_in = sign * scores.plies_of(score)
            shown = sign * SHOWN_WIN - win_in
    line = best_line(position.copy(), tree, max(depth, 1))
    return Report(
        move=line[0],
        score=shown,
        win_in=win_in,
        margin=margin,
        proved=settled or win_in is not None,
        depth=depth,
        nodes=nodes,
        ms=round(stopwatch.elapsed_ms(), 3),
        pv=line,
        table_probes=table.probes,
        table_hits=table.hits,
        table_cutoffs=tree.cutoffs,
        table_fill=round(table.fill(), 6),
    )


def best_line(position: Position, tree: Search | MaxN, most: int) -> tuple[str, ...]:
    """As far as the table remembers it. The moves are pushed on `position`."""
    move: int | None = tree.best_move
    if tree.best_move < 0:
        move = tree.root_moves[0] if tree.root_moves else _first_candidate(position)
    line: list[str] = []
    while move is not None and len(line) < most:
        line.append(position.move_text(move))
        position.push(move)
        move = None if position.finished() else tree.table_move(position)
    return tuple(line)


def _first_candidate(position: Position) -> int:
    moves = MoveList(position.most_moves)
    position.candidates(moves)
    position.rank(moves, 1)
    return moves.moves[max(range(moves.count), key=lambda index: moves.hints[index])]
