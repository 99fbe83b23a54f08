"""A set of rules with its options chosen, and the ways to reach a position in it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from .contract import position_key
from .errors import BadPosition, BreachOfContract, BrokenGame, quoted
from .fast.builtin_state import BuiltinState
from .lines import keys_along, states_along
from .random_play import has_rivals
from .state import State, has_own_text, repetition_of
from .user.source import Source
from .user.tracebacks import explain

LONGEST_POSITION_TEXT = 100_000


@dataclass(frozen=True)
class Setup:
    """A position as matches store it: a layout such as FEN, or None for the usual start, and moves after it."""

    start: str | None
    moves: tuple[str, ...]
    state: State


class GameFile(Hashable, Protocol):
    """A user's file that has been loaded, in this process or in another."""

    source: Source
    defaults: dict[str, object]  # of its options

    def game(self, identity: str, options: Mapping[str, object]) -> "Game":
        """Make the game that has these options. Raises `BrokenGame`."""


@dataclass(frozen=True)
class Game:
    """A set of rules, with every option filled in."""

    id: str
    rules_version: str
    initial: State = field(compare=False)
    file: GameFile | None = field(default=None, compare=False)  # of a user's game

    @property
    def path(self) -> Path | None:
        return self.file.source.path if self.file else None

    @property
    def spec(self) -> str:
        """What `add_game` turns into this game in another process."""
        return self.id if self.path is None else f"{self.path}{self.id.removeprefix(self.name)}"

    @property
    def name(self) -> str:
        return self.id.partition(",")[0]

    @property
    def title(self) -> str:
        if isinstance(self.initial, BuiltinState):
            return self.initial.title
        name, *options = self.id.split(",")
        return (name[0].upper() + name[1:]).replace("_", " ") + (f" ({', '.join(options)})" if options else "")

    @property
    def seats(self) -> int:
        return self.initial.players

    @cached_property
    def has_rivals(self) -> bool:
        """Whether the seats compete. If there is only one, or they cooperate, matches are unrated."""
        return has_rivals(self.initial)

    @cached_property
    def counts_repetitions(self) -> bool:
        """Whether it is a user's game with the rule `repetition`."""
        return repetition_of(self.initial) > 0

    @contextmanager
    def guard(self, *expected: type[Exception]) -> Iterator[None]:
        """Turn whatever the rules raise within the block, but for `expected`, into `BrokenGame`."""
        try:
            yield
        except expected:
            raise
        except (Exception, SystemExit) as error:
            raise self.fault_from(error) from None

    def fault_from(self, error: BaseException) -> BrokenGame:
        """Describe an error that was raised while the rules ran."""
        if isinstance(error, BreachOfContract):
            return BrokenGame(f"the rules of {self.name} failed: {error}")
        if isinstance(error, BrokenGame):
            return error
        summary, trace = explain(error, self.path)
        return BrokenGame(f"the rules of {self.name} failed: {summary}", trace)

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
        with self.guard(BadPosition):
            start = self.start(layout)
            return [start, *states_along(start, moves)]

    def keys_along(self, layout: str | None, moves: Sequence[str]) -> list[bytes]:
        """The key of the start, and of the state after each move. Raises `BadPosition`."""
        if self.file is None:
            return keys_along(self.start(layout), moves)
        return [position_key(state, self.initial) for state in self.replay(layout, moves)]

    def read_position(self, text: str) -> Setup:
        """Read a position as a person types it. Raises `BadPosition`."""
        if len(text) > LONGEST_POSITION_TEXT:
            raise BadPosition(f"a position has at most {LONGEST_POSITION_TEXT:,} characters")
        with self.guard(BadPosition):
            if self._has_own_text() and text.strip():
                return self._read_own_text(text.strip())
            if self.initial.is_layout(text):
                state = self.initial.from_text(text)
                return Setup(state.to_text(), (), state)
            return self._read_moves(text)

    def _read_moves(self, text: str) -> Setup:
        """An author's `parse_move` may take a move that the referee would not, so the line is played again."""
        moves, state = self.initial.read_moves(text)
        return Setup(None, moves, state if self.file is None else self.replay(None, moves)[-1])

    def _has_own_text(self) -> bool:
        return self.file is not None and has_own_text(self.initial)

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
            return self._read_moves(text)
        except BadPosition as as_moves:
            try:
                return Setup(text, (), self._from_own_text(text))
            except BadPosition as as_layout:
                raise BadPosition(f"{as_layout}. Read as moves, {as_moves}") from None
