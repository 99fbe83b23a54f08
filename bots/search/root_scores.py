"""A score for every legal move. The searches by themselves find only that the other moves are no better than one."""

from typing import NamedTuple

from ...games.contract import best_rival
from ...games.fast.position import legal_moves
from . import scores
from .alphabeta import Search
from .chance.expectiminimax import Expectiminimax
from .multiplayer.maxn import MaxN

RootSearch = Search | MaxN | Expectiminimax


class MoveScore(NamedTuple):
    """For the seat that moves. Of two, the greater is the better."""

    result: int  # 1 for a win that the search has seen, -1 for such a loss, and otherwise 0
    score: float  # in the game's own units, unless there is a result: then it only tells better from worse


def score_moves(tree: RootSearch, depth: int) -> dict[str, MoveScore] | None:
    """Search each move to `depth`, which counts the move itself. Returns None if the search is stopped first."""
    scored = {}
    for text, move in legal_moves(tree.position).items():
        match tree:
            case Search():
                scored[text] = _by_alphabeta(tree, move, depth)
            case MaxN():
                scored[text] = _by_maxn(tree, move, depth)
            case Expectiminimax():
                scored[text] = _by_expectiminimax(tree, move, depth)
        if tree.stopped:
            return None
    return scored


def _by_alphabeta(tree: Search, move: int, depth: int) -> MoveScore:
    tree.root_moves, tree.best_move = [move], -1
    score = tree.run(depth, -scores.INFINITE, scores.INFINITE)
    if scores.is_decisive(score):
        return MoveScore(1 if score > 0 else -1, score)
    return MoveScore(0, tree.position.shown_score(score))


def _by_maxn(tree: MaxN, move: int, depth: int) -> MoveScore:
    tree.root_moves, tree.best_move = [move], -1
    tree.run(depth)
    own, rival = tree.best_values[tree.position.turn], best_rival(tree.best_values, tree.position.turn)
    return MoveScore(0 if tree.best_plies is None else (own > rival) - (own < rival), own)


def _by_expectiminimax(tree: Expectiminimax, move: int, depth: int) -> MoveScore:
    """Utilities and estimates share one scale here, since the search averages them together."""
    position, seat = tree.position, tree.position.turn
    position.push(move)
    if position.finished():
        score = position.final_value(seat)
    else:
        tree.run(depth - 1)
        score = tree.best_score if position.turn == seat else -tree.best_score
    position.pop()
    return MoveScore(0, score)
