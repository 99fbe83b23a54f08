"""Whole lines of play, in any game. Each goes on past a draw that nobody claimed, but ends by a user's `repetition`.

A built-in game may have a quick way through a line. Where that stops, the plain way takes over, and gives any error.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain, pairwise
from typing import NamedTuple

from .contract import is_legal, played, position_key
from .errors import BadPosition, IllegalMove
from .fast.builtin_state import BuiltinState
from .state import RepeatedState, State, formatted, implied_before, parsed, repetition_of


class History(NamedTuple):
    """The positions of a line so far, by which `repetition` draws it. In a game without that rule it holds none."""

    start: State
    limit: int
    digests: bytes = b""  # one after another. They are too long to be found across a join by chance

    @classmethod
    def beginning_at(cls, start: State) -> "History":
        return cls(start, repetition_of(start)).adding(start)[0]

    def adding(self, state: State) -> tuple["History", State]:
        """Return the longer history, and `state`, or a `RepeatedState` in its place if the rule draws it."""
        if not self.limit:
            return self, state
        digest = blake2b(position_key(state, self.start), digest_size=16).digest()
        is_drawn = self.digests.count(digest) + 1 >= self.limit
        return self._replace(digests=self.digests + digest), RepeatedState(state) if is_drawn else state


@dataclass(frozen=True)
class Line:
    moves: list[str]  # as the wire spells them
    plies: list[int]  # for each word that was read, how many moves have been played after it
    state: State


class BadWord(BadPosition):
    def __init__(self, index: int, ply: int, state: State, cause: IllegalMove) -> None:
        super().__init__(str(cause))
        self.index, self.ply, self.state = index, ply, state


def read_line(state: State, words: Sequence[str], most: int) -> Line:
    """Play `words` as people write them: one may hold several moves, or follow an unwritten one.

    Raises `BadWord`, or `BadPosition` past `most` plies.
    """
    moves: list[str] = []
    plies: list[int] = []
    history = History.beginning_at(state)
    while len(plies) < len(words) and len(moves) <= most:
        if isinstance(state, BuiltinState):
            quick, state = state.read_quickly(words, len(plies))
            plies += range(len(moves) + 1, len(moves) + len(quick) + 1)
            moves += quick
            if len(plies) == len(words):
                break
        word = words[len(plies)]
        try:
            for part in [word] if is_legal(state, word) else state.split_moves(word)[: most + 1] or [word]:
                if (implied := implied_before(state, part)) is not None:
                    history, state = history.adding(_after(state, implied))
                    moves.append(implied)
                move = parsed(state, part)
                history, state = history.adding(_after(state, move))
                moves.append(move)
        except IllegalMove as error:
            raise BadWord(len(plies), len(moves), state, error) from None
        plies.append(len(moves))
    if len(moves) > most:
        raise BadPosition(f"at most {most:,} plies are read; end the game sooner")
    return Line(moves, plies, state)


def states_along(state: State, moves: Iterable[str]) -> Iterator[State]:
    """Yield the state after each move. Here and below, moves are spelled as on the wire, or `BadPosition` is raised."""
    history = History.beginning_at(state)
    for number, move in enumerate(moves, 1):
        try:
            history, state = history.adding(_after(state, move))
        except IllegalMove as error:
            raise BadPosition(f"move {number}: {error}") from None
        yield state


def end_of(state: State, moves: Sequence[str]) -> State:
    """Return the state that `moves` lead to."""
    if isinstance(state, BuiltinState):
        quick, end = state.read_quickly(moves, 0)
        if quick == list(moves):
            return end
    for after in states_along(state, moves):
        state = after
    return state


def keys_along(state: State, moves: Sequence[str]) -> list[bytes]:
    """Return the key of `state`, and of the state after each move."""
    keys = state.keys_quickly(moves) if isinstance(state, BuiltinState) else []
    if len(keys) < len(moves):
        keys = [after.key() for after in states_along(state, moves)]
    return [state.key(), *keys]


def written_along(state: State, moves: Sequence[str]) -> list[str]:
    """Return each move as people write it."""
    written = state.write_quickly(moves) if isinstance(state, BuiltinState) else []
    if len(written) < len(moves):
        steps = pairwise(chain([state], states_along(state, moves)))
        written = [formatted(before, move) for (before, _), move in zip(steps, moves, strict=True)]
    return written


def _after(state: State, move: str) -> State:
    if not is_legal(state, move):
        raise state.illegal(move)
    return played(state, move)
