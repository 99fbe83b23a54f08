"""Boards and written moves, made only for the clients that asked for views."""

import random
from collections.abc import Sequence
from typing import Any

from ..games import Game, State
from ..games.view import describe
from .match import Terms


class Pictures:
    """Follows one match, catching up only when someone looks."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._state: State | None = None
        self._last: tuple[State, str] | None = None
        self.written: list[str] = []  # each move as people write it
        self.movers: list[int] = []

    def view_after(self, moves: Sequence[str]) -> dict[str, Any]:
        """`moves` are all the match's moves so far. It also brings `written` and `movers` up to date."""
        state = self._state or self._terms.game.start(self._terms.start)
        for move in moves[len(self.written) :]:
            self.written.append(state.format_move(move))
            self.movers.append(state.turn)
            self._last, state = (state, move), state.play(move)
        self._state = state
        return describe(state, self._last)


def preview(game: Game) -> dict[str, Any]:
    """A game's title, and a board from some way into it, since most begin empty."""
    chance, state = random.Random(3), game.start()
    for _ in range(max(4, 2 * len(state.moves()) // 3) if len(state.moves()) > 8 else 10):
        if (after := state.play(chance.choice(state.moves()))).is_over():
            break
        state = after
    return {"title": game.title, "view": describe(state) | {"moves": {}}}
