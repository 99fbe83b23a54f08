"""Random play, by which the traits of a game are found out."""

from __future__ import annotations

import random

from .contract import open_moves, played, utilities_of
from .state import State

_PLAYOUTS = 40
_LONGEST = 500  # plies


def playout(start: State, chance: random.Random, most_plies: int = _LONGEST) -> list[State]:
    """The start, and the state after each random move."""
    states = [start]
    while len(states) <= most_plies and (moves := open_moves(states[-1])):
        states.append(played(states[-1], chance.choice(sorted(moves))))
    return states


def seems_cooperative(start: State) -> bool:
    """Whether random play always ends with the same utility for every seat. A line that fails shows nothing."""
    chance, shown = random.Random(0), False
    for _ in range(_PLAYOUTS):
        try:
            end = playout(start, chance)[-1]
            if end.is_over():
                if len(set(utilities_of(end))) > 1:
                    return False
                shown = True
        except (Exception, SystemExit):
            continue
    return shown
