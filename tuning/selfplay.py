"""Plays seeded matches of any game for two, and says what each position in them turned out to be worth."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from plyhall.bots.search import scores
from plyhall.bots.search.alphabeta import Mode, Search
from plyhall.bots.search.table import TranspositionTable
from plyhall.games.fast.position import MoveList, Position

P = TypeVar("P", bound=Position)

# Gives a move, and its score for the seat to move. It leaves the position as it was.
Player = Callable[[P], tuple[int, float]]


@dataclass(frozen=True)
class Ply(Generic[P]):
    position: P
    score: float
    slipped: bool  # a random move was played instead of the player's


@dataclass(frozen=True)
class Match(Generic[P]):
    plies: list[Ply[P]]
    margin: int  # for seat 0


def play(
    start: P,
    player: Player[P],
    chance: random.Random,
    opening_plies: int,
    slip: float,
    most_plies: int = 400,
    decided: float = math.inf,
) -> Match[P]:
    """Random moves for `opening_plies`, which are not kept, and then the player's, but for a share `slip` of them.

    A search mostly evaluates positions that good play would avoid, so the samples need mistakes too.
    A match that reaches `most_plies` is a draw, and one is won by a margin of 1 once a score reaches `decided`.
    """
    position = cast(P, start.copy())
    moves = MoveList(position.most_moves)
    plies: list[Ply[P]] = []
    for ply in range(most_plies):
        if position.finished():
            return Match(plies, int(position.utility(0)))
        position.generate(moves)
        move = chance.choice(sorted(moves.to_list()))
        if ply >= opening_plies:
            best, score = player(position)
            if chance.random() >= slip:
                move = best
            plies.append(Ply(cast(P, position.copy()), score, move != best))
            if abs(score) >= decided:
                return Match(plies, 1 if (score > 0) == (position.turn == 0) else -1)
        position.push(move)
        position = cast(P, position.copy())  # a position's own stack need not hold a whole match
    return Match(plies, 0)


def hindsight(plies: Sequence[Ply[P]], carry: float) -> list[float]:
    """Each ply's score, corrected by the share `carry` of what the next ply's was found to be out by: TD(λ).

    That is far less noisy than the match's result. What a slip seemed to cost is not held against the ply before it.
    """
    values = [ply.score for ply in plies]
    for index in range(len(plies) - 2, -1, -1):
        ply, after = plies[index], plies[index + 1]
        sign = 1 if ply.position.turn == after.position.turn else -1
        expected = sign * after.score if ply.slipped else ply.score
        values[index] += carry * (sign * values[index + 1] - expected)
    return values


def minimax(position: Position, depth: int, table: TranspositionTable) -> tuple[int, int]:
    """The lowest-numbered of the best moves at `depth`, and its score on the search's scale.

    The rules and the evaluation alone decide both, so matches stay the same when the search or its hints change.
    For that, `table` must have size 0 unless every search in it reaches the end of the game.
    """
    tree = Search(position, table, Mode.PLAIN, lambda nodes: 1 << 30)
    score = tree.run(depth, -scores.INFINITE, scores.INFINITE)
    moves = MoveList(position.most_moves)
    position.generate(moves)
    while True:
        best = tree.best_move
        tree.root_moves = [move for move in moves.to_list() if move < best]
        if not tree.root_moves or tree.run(depth, score - 1, score) < score:
            return best, score
