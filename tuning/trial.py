"""Tests a change to a game's knowledge: paired matches in one process, until the SPRT decides.

Each move gets a number of nodes, so the result is the same on a busy machine. It says nothing of what a node costs.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from plyhall.bots.search.deepening import think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games.fast.position import Position, legal_moves
from plyhall.ladder.elo import pair_stats
from plyhall.ladder.sprt import Sprt

_LEAST_PAIRS = 20  # before that, the spread of the scores is too poorly known


@dataclass(frozen=True)
class Side:
    """`start` carries the knowledge under test. Both sides' must be the same position of the same game."""

    start: Position
    nodes: int | None
    depth: int | None = None
    slip: int = 0  # the percentage of moves to play at random
    off: tuple[str, ...] = ()  # of `position.SWITCHES`
    table_mib: int = 1


@dataclass(frozen=True)
class Outcome:
    verdict: str | None
    pentanomial: list[int]

    def __str__(self) -> str:
        stats = pair_stats(self.pentanomial)
        lead = "" if stats.elo_error is None else f", Elo {stats.elo:+.0f} ± {stats.elo_error:.0f}"
        return f"{self.verdict or 'undecided'} after {sum(self.pentanomial)} pairs {self.pentanomial}{lead}"


def trial(new: Side, old: Side, test: Sprt, opening_plies: int, seed: int, most_pairs: int = 2000) -> Outcome:
    """H1 means that `new` is the stronger."""
    pentanomial = [0] * 5
    for count, half_points in zip(range(1, most_pairs + 1), pairs(new, old, opening_plies, seed), strict=False):
        pentanomial[half_points] += 1
        if count >= _LEAST_PAIRS and (verdict := test.verdict(test.llr(pentanomial))):
            return Outcome(verdict, pentanomial)
    return Outcome(None, pentanomial)


def pairs(new: Side, old: Side, opening_plies: int, seed: int, decided: float = math.inf) -> Iterator[int]:
    """The half points of `new`, 0 to 4, in pair after pair from random openings.

    A match is drawn at 400 plies, and won once both sides in turn have put the lead at `decided` or more.
    """
    chance = random.Random(seed)
    while True:
        opening = _opening(new.start.copy(), opening_plies, chance)
        yield (
            _half_points((new, old), opening, decided, chance) + 2 - _half_points((old, new), opening, decided, chance)
        )


def _opening(position: Position, plies: int, chance: random.Random) -> list[str]:
    line: list[str] = []
    while len(line) < plies and not position.finished():
        text, move = chance.choice(sorted(legal_moves(position).items()))
        line.append(text)
        position.push(move)
    return line


def _half_points(seats: tuple[Side, Side], opening: Sequence[str], decided: float, chance: random.Random) -> int:
    """What seat 0 scores: 0, 1 or 2."""
    boards, tables = [side.start.copy() for side in seats], [TranspositionTable(side.table_mib) for side in seats]
    leads = [0.0, 0.0]  # seat 0's, as each seat last saw it
    for ply in range(400):
        if boards[0].finished():
            utility = boards[0].utility(0)
            return 1 + (utility > 0) - (utility < 0)
        if min(leads) >= decided or max(leads) <= -decided:
            return 2 if leads[0] > 0 else 0
        seat = boards[0].turn
        side = seats[seat]
        if ply < len(opening):
            move = opening[ply]
        elif side.slip and chance.randrange(100) < side.slip:
            move = chance.choice(sorted(legal_moves(boards[seat])))
        else:
            for switch in side.off:
                setattr(boards[seat], switch, 0)
            report = think(boards[seat], Limit(side.depth, side.nodes), tables[seat])
            move, leads[seat] = report.move, -report.score if seat else report.score
        for board in boards:
            board.push(legal_moves(board)[move])
        boards = [board.copy() for board in boards]  # a position's own stack need not hold a whole match
    return 1
