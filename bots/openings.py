"""Openings for a ladder, so that deterministic bots do not play one match over and over."""

import random
from collections.abc import Iterator

from ..games import Game, State
from ..games.adapter import position_of
from ..games.builtin import BuiltinState
from .deepening import think
from .limits import Limit
from .table import Table

Opening = tuple[tuple[str, ...], State]

_CANDIDATES = 4  # for each opening; the most even is kept
_TRIES = 200
_JUDGE = Limit(nodes=2000)


def openings(game: Game, seed: int) -> Iterator[tuple[str, ...]]:
    """An endless series, the same for the same seed. None repeats a position while there are new ones to find."""
    chance = random.Random(seed)
    start = game.start()
    plies = start.opening_plies if isinstance(start, BuiltinState) else 2
    table = Table(1)
    used: set[bytes] = set()
    while True:
        candidates: dict[bytes, Opening] = {}
        for _ in range(_TRIES):
            moves, state = _random_line(start, plies, chance)
            if state.key() not in used:
                candidates.setdefault(state.key(), (moves, state))
            if len(candidates) == _CANDIDATES:
                break
        if not candidates:
            used.clear()
            continue
        moves, state = min(candidates.values(), key=lambda each: _imbalance(each[1], table))
        used.add(state.key())
        yield moves


def _random_line(state: State, plies: int, chance: random.Random) -> Opening:
    """It stops short where the next move would end the game."""
    moves: list[str] = []
    while len(moves) < plies:
        move = chance.choice(sorted(state.moves()))
        if (after := state.play(move)).is_over():
            break
        moves.append(move)
        state = after
    return tuple(moves), state


def _imbalance(state: State, table: Table) -> float:
    if state.players != 2:
        return 0
    table.clear()
    return abs(think(position_of(state), _JUDGE, table).score)
