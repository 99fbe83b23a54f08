"""Tests a change to a game's knowledge: paired matches in one process, until the SPRT decides.

Each move gets a number of nodes, so the result is the same on a busy machine. It says nothing of what a node costs.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

from plyhall.bots.deepening import think
from plyhall.bots.limits import Limit
from plyhall.bots.table import Table
from plyhall.games.position import Position, legal_moves
from plyhall.ladder.elo import pair_stats
from plyhall.ladder.sprt import Sprt

_LEAST_PAIRS = 20  # before that, the spread of the scores is too poorly known


@dataclass(frozen=True)
class Side:
    """`start` carries the knowledge under test. Both sides' must be the same position of the same game."""

    start: Position
    nodes: int


@dataclass(frozen=True)
class Outcome:
    verdict: str | None
    pentanomial: list[int]

    def __str__(self) -> str:
        stats = pair_stats(self.pentanomial)
        lead = "" if stats.elo_error is None else f", Elo {stats.elo:+.0f} ± {stats.elo_error:.0f}"
        return f"{self.verdict or 'undecided'} after {sum(self.pentanomial)} pairs {self.pentanomial}{lead}"


def trial(new: Side, old: Side, test: Sprt, opening_plies: int, seed: int, most_pairs: int = 2000) -> Outcome:
    """H1 means that `new` is the stronger. Openings are random, and matches are drawn at 400 plies."""
    chance, pentanomial = random.Random(seed), [0] * 5
    for pairs in range(1, most_pairs + 1):
        opening = _opening(new.start.copy(), opening_plies, chance)
        pentanomial[_half_points((new, old), opening) + 2 - _half_points((old, new), opening)] += 1
        if pairs >= _LEAST_PAIRS and (verdict := test.verdict(test.llr(pentanomial))):
            return Outcome(verdict, pentanomial)
    return Outcome(None, pentanomial)


def _opening(position: Position, plies: int, chance: random.Random) -> list[str]:
    line: list[str] = []
    while len(line) < plies and not position.finished():
        text, move = chance.choice(sorted(legal_moves(position).items()))
        line.append(text)
        position.push(move)
    return line


def _half_points(seats: tuple[Side, Side], opening: Sequence[str]) -> int:
    """What seat 0 scores: 0, 1 or 2."""
    boards, tables = [side.start.copy() for side in seats], [Table(1), Table(1)]
    for ply in range(400):
        if boards[0].finished():
            utility = boards[0].utility(0)
            return 1 + (utility > 0) - (utility < 0)
        seat = boards[0].turn
        move = (
            opening[ply]
            if ply < len(opening)
            else think(boards[seat], Limit(nodes=seats[seat].nodes), tables[seat]).move
        )
        for board in boards:
            board.push(legal_moves(board)[move])
        boards = [board.copy() for board in boards]  # a position's own stack need not hold a whole match
    return 1
