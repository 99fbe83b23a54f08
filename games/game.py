"""A set of rules with its options chosen, and the ways to reach a position in it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from .builtin import BuiltinState
from .errors import BadPosition, BrokenGame, GameError, quoted
from .state import State
from .usercode import explain

LONGEST_POSITION_TEXT = 100_000


@dataclass(frozen=True)
class Setup:
    """A position as matches store it: a layout such as FEN, or None for the usual start, and moves after it."""

    start: str | None
    moves: tuple[str, ...]
    state: State


@dataclass(frozen=True)
class Game:
    """A set of rules, with every option filled in."""

    id: str
    rules_version: str
    initial: State
    path: Path | None = None  # of a user's game

    @property
    def spec(self) -> str:
        """What `add_game` turns into this game in another process."""
        return self.id if self.path is None else f"{self.path}{self.id.removeprefix(self.name)}"

    @property
    def name(self) -> str:
        return self.id.partition(",")[0]

    @property
    def title(self) -> str:
        return self.initial.title if isinstance(self.initial, BuiltinState) else self.id

    @property
    def seats(self) -> int:
        return self.initial.players

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Around calls into the rules: whatever a user's code raises comes out as a `GameError`."""
        try:
            yield
        except GameError:
            raise
        except (Exception, SystemExit) as error:
            summary, trace = explain(error, self.path)
            raise BrokenGame(f"the rules of {self.name} failed: {summary}", trace) from None

    def start(self, layout: str | None = None) -> State:
        if layout is None:
            return self.initial
        if self._has_own_text():
            return self._from_own_text(layout)
        if not self.initial.is_layout(layout):
            raise BadPosition(f"{quoted(layout)} is not a {self.name} layout; give the position as moves")
        return self.initial.from_text(layout)

    def replay(self, layout: str | None, moves: Iterable[str]) -> list[State]:
        """The start, and the state after each move. The moves must be spelled as on the wire."""
        with self.guard():
            states = [self.start(layout)]
            for move in moves:
                state = states[-1]
                if move not in state.moves():
                    raise BadPosition(f"move {len(states)}: {state.illegal(move)}")
                states.append(state.play(move))
        return states

    def read_position(self, text: str) -> Setup:
        """Read a position as a person types it. Raises `BadPosition`."""
        if len(text) > LONGEST_POSITION_TEXT:
            raise BadPosition(f"a position has at most {LONGEST_POSITION_TEXT:,} characters")
        with self.guard():
            if self._has_own_text() and text.strip():
                return self._read_own_text(text.strip())
            if self.initial.is_layout(text):
                state = self.initial.from_text(text)
                return Setup(state.to_text(), (), state)
            return Setup(None, *self.initial.read_moves(text))

    def _has_own_text(self) -> bool:
        """Whether a user's game defines `from_text`."""
        return self.path is not None and type(self.initial).from_text.__qualname__ != "State.from_text"

    def _from_own_text(self, text: str) -> State:
        try:
            return self.initial.from_text(text)
        except Exception as error:
            summary, _ = explain(error, self.path)
            raise BadPosition(f"{quoted(text)} is not a position of {self.name}: {summary}") from None

    def _read_own_text(self, text: str) -> Setup:
        """An author's `from_text` may swallow anything, so moves come first, unless `to_text` writes just this."""
        with suppress(BadPosition, NotImplementedError):
            if (state := self._from_own_text(text)).to_text() == text:
                return Setup(text, (), state)
        try:
            return Setup(None, *self.initial.read_moves(text))
        except BadPosition as as_moves:
            try:
                return Setup(text, (), self._from_own_text(text))
            except BadPosition as as_layout:
                raise BadPosition(f"{as_layout}. Read as moves, {as_moves}") from None
