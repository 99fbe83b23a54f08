"""Iterative deepening: search one ply deeper each time, so that a good move is ready whenever time ends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...games.fast.position import MoveList, Position, legal_moves
from . import alphabeta, scores
from .alphabeta import Mode, Search
from .parallel.team import Team
from .stopping import Limit, Stopwatch
from .table import TranspositionTable
from .tree_search import TreeSearch

COMPILED = not alphabeta.__file__.endswith(".py")

# How a proven win is shown: this less its plies, or this plus its margin in a game that counts one.
SHOWN_WIN = 100_000

Bound = Literal["lower", "upper"]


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
    bound: Bound | None = None  # where the score is only that, as of a win that may be bettered
    expected: bool = False  # whether the score is an average over rolls, in which 0 is no draw
    native: bool = False  # whether a user's rules ran as machine code

    def info(self) -> dict[str, float | str | None]:
        """The part that travels with a move and is stored beside it."""
        left_out = {"move", "ms", "pv", "values"}
        left_out |= {name for name in ("bound", "expected", "native") if not getattr(self, name)}
        return {name: value for name, value in vars(self).items() if name not in left_out}


def think(
    position: Position,
    limit: Limit,
    table: TranspositionTable,
    *,
    mode: Mode = Mode.FULL,
    salt: int = 0,
    only: Sequence[str] = (),
    team: Team | None = None,
    on_depth: Callable[[Report], None] | None = None,
    interrupted: Callable[[int], bool] | None = None,
) -> Report:
    """Return the best move that can be found within `limit`, among `only` if any are given.

    There always is one, however small the limit, and even where a rule such as repetition has drawn the game.
    The report counts only this thread's nodes, and not those of a `team`.
    """
    require_searchable(position)
    stopwatch = Stopwatch(limit, interrupted, slow_nodes=position.may_be_slow)

    def report() -> Report:
        bound: Bound | None = "lower" if failed_high else None
        if scores.is_decisive(score) and not solved:
            bound = "lower" if score > 0 else "upper"
        return replace(_report(tree, table, score, depth, settled, stopwatch), bound=bound)

    tree = Search(position, table, mode, stopwatch.poll, salt)
    if team is not None:
        tree.share(team.marks, team)
    if limit.hard_ms is not None:
        tree.position.plan_for(limit.hard_ms)
    if only:
        tree.root_moves = [move for text, move in legal_moves(position).items() if text in only]
    depth = score = 0
    settled = solved = failed_high = False
    while depth < scores.MOST_PLIES:
        failed_high = _search_with_aspiration(tree, depth + 1, position.aspiration_window if mode is Mode.FULL else 0)
        if tree.stopped:
            # Part of a depth can prove a win. It cannot prove a loss, since some moves were not tried.
            if scores.margin_of(tree.best_score) >= 0:
                score = tree.best_score
            break
        depth, score = depth + 1, tree.best_score
        settled, solved = tree.settled, is_solved(tree, depth)
        if on_depth is not None:
            on_depth(report())
        if solved or tree.stopped or not stopwatch.may_deepen(depth):
            break
        sharpen_if_needed(tree)
        settled = False
    return report()


def require_searchable(position: Position) -> None:
    if position.players != 2:
        raise ValueError(f"alpha-beta needs a game for two seats, and this one has {position.players}")
    if position.has_chance:
        raise ValueError("alpha-beta cannot search a game with chance")
    require_moves(position)


def require_moves(position: Position) -> None:
    if not position.count_moves(MoveList(position.most_moves)):
        raise ValueError("the game is over in this position, so there is nothing to search")


def is_solved(tree: Search, depth: int) -> bool:
    """Whether more search has nothing to add: every line ended, or no win is bigger and a quicker would have shown."""
    position, margin = tree.position, scores.margin_of(tree.best_score)
    if tree.settled:
        return not position.is_blurred(margin)
    if not margin or not position.is_greatest(margin):
        return False
    hidden_plies = 2 if tree.selective and (position.has_null_move or position.has_reductions) else 0
    return scores.plies_of(tree.best_score) + hidden_plies <= depth


def sharpen_if_needed(tree: Search) -> None:
    """Once every line has ended, all that can be left is to choose among endings that the margins took for equal."""
    margin = scores.margin_of(tree.best_score)
    if tree.settled and tree.position.is_blurred(margin):
        tree.position.sharpen(margin)


def _search_with_aspiration(tree: Search, depth: int, window: int) -> bool:
    """Search in a narrow aspiration window round the last score, and widen the side on which it fails.

    Returns whether it was stopped with a best score that is only a lower bound.
    """
    infinite, failed_at = scores.INFINITE, None
    alpha, beta = -infinite, infinite
    if window and depth >= 4 and not scores.is_decisive(tree.best_score):
        alpha, beta = tree.best_score - window, tree.best_score + window
    while True:
        score = tree.run(depth, alpha, beta)
        if tree.stopped or alpha < score < beta:
            return tree.stopped and tree.best_score == failed_at
        window = infinite * 2 if scores.is_decisive(score) else window * 3
        if score <= alpha:
            alpha = max(score - window, -infinite)
        else:
            beta, failed_at = min(score + window, infinite), score


def _report(
    tree: Search, table: TranspositionTable, score: int, depth: int, settled: bool, stopwatch: Stopwatch
) -> Report:
    position, win_in, margin = tree.position, None, None
    shown = position.shown_score(score)
    if scores.is_decisive(score):
        sign = 1 if score > 0 else -1
        if position.by_margin:
            margin = scores.margin_of(score)
            win_in, shown = sign * position.plies_left(), sign * SHOWN_WIN + margin
        else:
            shown = sign * (SHOWN_WIN - scores.plies_of(score))
            if (plies := scores.known_plies(score)) is not None:
                win_in = sign * plies
    line = best_line(position.copy(), tree, max(depth, 1))
    return Report(
        move=line[0],
        score=shown,
        win_in=win_in,
        margin=margin,
        proved=settled or scores.is_decisive(score),
        depth=depth,
        nodes=tree.nodes,
        ms=round(stopwatch.elapsed_ms(), 3),
        pv=line,
        table_probes=table.probes,
        table_hits=table.hits,
        table_cutoffs=tree.cutoffs,
        table_fill=round(table.fill(), 6),
    )


def best_line(position: Position, tree: TreeSearch, most: int) -> tuple[str, ...]:
    """Return the principal variation, as far as the table remembers it. Its moves are pushed on `position`."""
    move: int | None = tree.best_move
    if tree.best_move < 0:
        move = tree.root_moves[0] if tree.root_moves else _first_candidate(position)
    line: list[str] = []
    while move is not None:
        line.append(position.move_text(move))
        position.push(move)
        move = None if len(line) == most or position.finished() else tree.table_move(position)
    return tuple(line)


def _first_candidate(position: Position) -> int:
    moves = MoveList(position.most_moves)
    position.candidates(moves)
    position.rank(moves, 1)
    return moves.moves[max(range(moves.count), key=lambda index: moves.hints[index])]
