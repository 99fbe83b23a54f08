"""Boards and written moves, made only for the clients that asked for views."""

import random
import sys
from contextlib import suppress
from typing import Any

import msgpack

from ...games import BrokenGame, Game, State
from ...games.contract import open_moves, played
from ...games.view import describe
from ...storage.background import in_background
from .match import Match
from .match_lock import MatchLock
from .terms import Terms

_FEW_PLIES = 8  # so many may be written on the event loop


class Views:
    """Follows one match, catching up only when someone looks."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._turnstile = MatchLock()
        self._state: State | None = None
        self._packed = b""  # the last view, in a tenth of the memory
        self.written: list[str] = []  # each move as people write it
        self.movers: list[int] = []
        self.fault: BrokenGame | None = None  # the first that drawing met

    def is_behind(self, plies: int) -> bool:
        """Whether it must `catch_up` before it is asked for a view."""
        return self._turnstile.taken or (plies - len(self.written) > _FEW_PLIES and self.fault is None)

    async def catch_up(self, match: Match) -> None:
        async with self._turnstile:
            if match.ply - len(self.written) > _FEW_PLIES:
                await in_background(self.view_of, match)

    def view_of(self, match: Match) -> dict[str, Any]:
        """It also brings `written` and `movers` up to date."""
        game = self._terms.game
        if self._packed and match.ply == len(self.written):
            view: dict[str, Any] = msgpack.unpackb(self._packed, strict_map_key=False)
            return view
        try:
            with game.guard():
                state, last = game.start(self._terms.start) if self._state is None else self._state, None
                for move in match.moves[len(self.written) :]:
                    written, after = self._write(state, move), played(state, move)
                    self.written.append(sys.intern(written))
                    self.movers.append(state.turn)
                    last, self._state, state = (state, move), after, after
            self._state = match.state  # an equal one, but a state remembers its moves, and once is enough
            view = picture(game, match.state, last)
        except BrokenGame as fault:
            self.fault = self.fault or fault
            view = blank(game, fault)
        self._packed = msgpack.packb(view)
        return view

    def _write(self, state: State, move: str) -> str:
        try:
            with self._terms.game.guard():
                return str(state.format_move(move)).encode().decode()
        except BrokenGame as fault:
            self.fault = self.fault or fault
            return move


def picture(game: Game, state: State, last: tuple[State, str] | None = None) -> dict[str, Any]:
    """Raises `BrokenGame`."""
    with game.guard():
        view = describe(state, last)
        if game.file is not None:
            msgpack.packb(view)  # so that what the wire cannot carry fails here, as the game's fault
        return view


def blank(game: Game, fault: BrokenGame) -> dict[str, Any]:
    """Stands in for a view that failed."""
    seats = [f"Player {seat + 1}" for seat in range(game.seats)]
    return {"seats": seats, "moves": {}, "text": f"No board: {fault}".encode(errors="replace").decode()}


def preview(game: Game) -> dict[str, Any]:
    """A game's title, and a board from some way into it, since most begin empty."""
    chance, state = random.Random(3), game.start()
    with suppress(BrokenGame), game.guard():
        count = len(open_moves(state))
        for _ in range(max(4, 2 * count // 3) if count > 8 else 10 if game.file is None else 3):
            if not open_moves(after := played(state, chance.choice(open_moves(state)))):
                break
            state = after
    try:
        view = picture(game, state)
    except BrokenGame as fault:
        view = blank(game, fault)
    return {"title": game.title, "rated": game.has_rivals, "view": view | {"moves": {}}}
