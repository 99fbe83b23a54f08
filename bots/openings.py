"""Openings for a ladder, so that deterministic bots do not play one match over and over."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import repeat

from ..games import BrokenGame, Game, State
from ..games.adapter import position_of
from ..games.contract import open_moves, played, why_unhashable
from .deepening import think
from .limits import Limit
from .table import Table

_CANDIDATES = 4  # for each opening; the most even is kept
_TRIES = 200
_LONGEST = 100  # plies


def openings(game: Game, seed: int) -> Iterator[tuple[str, ...]]:
    """An endless series, the same for the same seed. None repeats a position while there are new ones to find.

    Where a user's rules fail, a line stops short, so that the fault is met in a match, and ends only that.
    """
    chance = random.Random(seed)
    start = game.start()
    plies = _length(game)
    if plies == 0:
        yield from repeat(())
    judge = _Judge(game)
    used: set[State] = set()
    while True:
        candidates: dict[State, tuple[str, ...]] = {}
        for _ in range(_TRIES):
            moves, state = _random_line(game, start, plies, chance)
            if state not in used:
                candidates.setdefault(state, moves)
            if len(candidates) == _CANDIDATES:
                break
        if not candidates:
            used.clear()
            continue
        state = min(candidates, key=judge.imbalance)
        used.add(state)
        yield candidates[state]


def seeds(seed: int) -> Iterator[int]:
    """For a game that makes a random start of its own."""
    chance = random.Random(seed)
    while True:
        yield chance.randrange(1, 1 << 31)


def _length(game: Game) -> int:
    """A short game is left to its players, and so is one with no rivals, where a random move only spoils it."""
    declared = getattr(game.initial, "opening_plies", None)
    if isinstance(declared, int):
        return max(0, min(declared, _LONGEST))
    if not game.has_rivals:
        return 0
    chance = random.Random(0)
    lengths = [len(_random_line(game, game.start(), 16, chance)[0]) + 1 for _ in range(10)]
    return min(2, max(lengths) // 4)


def _random_line(game: Game, state: State, plies: int, chance: random.Random) -> tuple[tuple[str, ...], State]:
    """It stops short where the next move would end the game."""
    moves: list[str] = []
    with suppress(BrokenGame), game.guard():
        while len(moves) < plies:
            move = chance.choice(sorted(state.moves()))
            if not open_moves(after := played(state, move)) or why_unhashable(after):
                break
            moves.append(move)
            state = after
    return tuple(moves), state


class _Judge:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._limit = Limit(nodes=2000 if game.file is None else 200)  # a user's rules are not compiled
        self._table = Table(1)
        self.imbalance = lru_cache(4096)(self._imbalance)

    def _imbalance(self, state: State) -> float:
        if state.players == 2 and state.zero_sum:
            with suppress(BrokenGame), self._game.guard():
                self._table.clear()
                return abs(think(position_of(state), self._limit, self._table).score)
        return 0
