"""Boards and written moves, made only for the clients that asked for views."""

import asyncio
import random
import sys
from contextlib import suppress

import msgpack

from ...games import BrokenGame, Game, State
from ...games.contract import open_moves, played
from ...games.errors import RulesStopped
from ...games.random_play import playout
from ...games.remote.state import RemoteState
from ...games.state import RepeatedState, formatted
from ...games.view import describe
from ...protocol.events import View
from ...protocol.maps import Preview
from ...storage.background import in_background
from .match import Match
from .terms import Terms

_FEW_PLIES = 8  # so many may be written on the event loop

_PREVIEW_SEED = 3
_MANY_MOVES = 8  # a game that begins with more is taken to be one that fills its board
_PREVIEW_PLIES, _USER_PREVIEW_PLIES = 10, 3  # for any other. A user's game may be very short


class Views:
    """Follows one match, catching up only when someone looks."""

    def __init__(self, terms: Terms) -> None:
        self.written: list[str] = []  # each move as people write it
        self.movers: list[int] = []
        self.fault: BrokenGame | None = None  # the first that drawing met
        self._terms = terms
        self._catching_up = asyncio.Lock()
        self._state: State | None = None  # where the written moves lead
        self._packed = b""  # the last view, in a tenth of the memory
        self._packed_plies = -1
        self._may_block = isinstance(terms.game.initial, RemoteState)

    def is_behind(self, plies: int) -> bool:
        """Say whether it must `catch_up` before it is asked for a view."""
        return self._catching_up.locked() or self._needs_the_background(plies)

    @property
    def is_catching_up(self) -> bool:
        return self._catching_up.locked()

    def _needs_the_background(self, plies: int) -> bool:
        if self._may_block:
            return plies > self._packed_plies
        return plies - len(self.written) > _FEW_PLIES and self.fault is None

    async def catch_up(self, match: Match) -> None:
        async with self._catching_up:
            if self._needs_the_background(match.ply):
                await in_background(self.view_of, match)

    def view_of(self, match: Match) -> View:
        """Return the match's view, and bring `written` and `movers` up to date."""
        game = self._terms.game
        if match.ply == self._packed_plies:
            view: View = msgpack.unpackb(self._packed, strict_map_key=False)
            return view
        try:
            view = _describe(game, match.state, self._follow(match))
        except BrokenGame as fault:
            self.fault = self.fault or fault
            view = _blank(game, fault)
        self._packed, self._packed_plies = msgpack.packb(view), match.ply
        return view

    def _follow(self, match: Match) -> tuple[State, str] | None:
        """Write the moves that are new, and return the last with the state before it. Raises `BrokenGame`."""
        game, last = self._terms.game, None
        with game.guard():
            state = game.start(self._terms.start) if self._state is None else self._state
            for move in match.moves[len(self.written) :]:
                written, after = self._write(state, move), played(state, move)
                self.written.append(sys.intern(written))
                self.movers.append(state.turn)
                last = (state, move)
                self._state = state = after
        self._state = match.state  # an equal one, but a state remembers its moves, and once is enough
        return last

    def _write(self, state: State, move: str) -> str:
        if isinstance(self.fault, RulesStopped):  # it might hang at every move
            return move
        try:
            with self._terms.game.guard():
                return formatted(state, move).encode().decode()  # half a surrogate pair fails here
        except BrokenGame as fault:
            self.fault = self.fault or fault
            return move


def view_or_blank(game: Game, state: State, last: tuple[State, str] | None = None) -> View:
    """Return a state's view, or a text that says why the game's code could not draw it."""
    try:
        return _describe(game, state, last)
    except BrokenGame as fault:
        return _blank(game, fault)


def _describe(game: Game, state: State, last: tuple[State, str] | None) -> View:
    if isinstance(state, RepeatedState):
        return {**_describe(game, state.real, last), "moves": {}}
    with game.guard():
        view = state.describe(last) if isinstance(state, RemoteState) else describe(state, last)
        if game.file is not None:
            msgpack.packb(view)  # so that what the wire cannot carry fails here, as the game's fault
        return view


def _blank(game: Game, fault: BrokenGame) -> View:
    seats = [f"Player {seat + 1}" for seat in range(game.seats)]
    return {"seats": seats, "moves": {}, "text": f"No board: {fault}".encode(errors="replace").decode()}


def preview(game: Game) -> Preview:
    """Show a game by a board from some way into it, since most begin empty."""
    state = game.start()
    with suppress(BrokenGame), game.guard():
        count = len(open_moves(state))
        usual = _PREVIEW_PLIES if game.file is None else _USER_PREVIEW_PLIES
        line = playout(state, random.Random(_PREVIEW_SEED), 2 * count // 3 if count > _MANY_MOVES else usual)
        state = next((each for each in reversed(line) if open_moves(each)), state)
    return Preview(title=game.title, rated=game.has_rivals, view={**view_or_blank(game, state), "moves": {}})
