"""`State`, the form of a game that users write and read: immutable, with moves as text."""

import dataclasses
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from .errors import BadPosition, BreachOfContract, IllegalMove, quoted
from .keys import fields_text
from .view.model import View
from .view.sketch import sketch

MOST_SEATS = 8

# A piece of a text diagram, and the seat in whose colour to show it, if any.
Span = tuple[str, int | None]

_MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+")


class State:
    """One position of a game. A subclass is a frozen dataclass with `turn`, `moves`, `play` and `utility`."""

    turn: int = 0
    players: int = 2
    max_utility: float = math.inf  # no ending gives any seat more, so a search that finds this much may stop

    def moves(self) -> Sequence[str]:
        """The legal moves; none when the game is over."""
        raise NotImplementedError

    def play(self, move: str) -> Self:
        """The state after a legal move."""
        raise NotImplementedError

    def utility(self, seat: int) -> float:
        """What the finished game is worth to `seat`."""
        raise NotImplementedError

    def chances(self) -> Mapping[str, float]:
        """Where a roll is due, each outcome with its weight. `play` takes an outcome as it does a move."""
        return {}

    @property
    def has_chance(self) -> bool:
        """Whether the game defines `chances`. A field of that name is only a field."""
        return type(self).chances is not State.chances and callable(type(self).chances)

    def _declared_repetition(self) -> int:
        limit = getattr(type(self), "repetition", None)
        if limit is None or callable(limit) or hasattr(limit, "__get__") or _is_field(self, "repetition"):
            return 0
        if type(limit) is not int or limit < 2:
            raise BreachOfContract(
                f"repetition must be a whole number of at least 2, as in `repetition = 3`, not {limit!r:.40}"
            )
        return limit

    @property
    def zero_sum(self) -> bool:
        return self.players == 2

    def evaluate(self, seat: int) -> float:
        """How good the unfinished game looks for `seat`; higher is better."""
        return 0

    def drawn(self) -> bool:
        """Whether a rule ends play although moves remain."""
        return False

    def can_win(self, seat: int) -> bool:
        """Whether any play could still let `seat` win. Running out of time against one that cannot is a draw."""
        return True

    def is_over(self) -> bool:
        """Whether play has ended. A game may override this, but play also ends wherever there are no moves."""
        return not _outcomes(self) and (not self.moves() or self.drawn())

    def key(self) -> bytes:
        """Bytes that are equal for equal positions, in every process and release."""
        return fields_text(self).encode()

    def parse_move(self, text: str) -> str:
        """The legal move that a person means by `text`. Raises `IllegalMove`."""
        if (move := _meant_by(text, self.moves())) is None:
            raise self.illegal(text)
        return move

    def illegal(self, text: str) -> IllegalMove:
        """The error for a move that cannot be played here."""
        if outcomes := _outcomes(self):
            return IllegalMove(f"{quoted(text)} cannot be played: a roll is due, of {list_moves([*outcomes])}")
        if self.is_over():
            return IllegalMove(f"{quoted(text)} cannot be played: the game is over")
        return IllegalMove(f"{quoted(text)} is not legal; the legal moves are {list_moves(self.moves())}")

    def format_move(self, move: str) -> str:
        """A legal move as people write it."""
        return move

    def split_moves(self, text: str) -> list[str]:
        """The moves in a typed line, without the commas and move numbers between them."""
        return _MOVE_NUMBER.sub(" ", text.replace(",", " ")).split()

    def implied_move(self, text: str) -> str | None:
        """A move that people leave unwritten before `text`, such as a forced pass."""
        return None

    def read_moves(self, text: str) -> tuple[tuple[str, ...], Self]:
        """Play a typed line from here. Returns the moves as the wire spells them, and where they lead."""
        state = self
        moves: list[str] = []
        for word in self.split_moves(text):
            if (implied := implied_before(state, word)) is not None:
                moves.append(implied)
                state = state.play(implied)
            try:
                moves.append(parsed(state, word))
            except IllegalMove as error:
                raise BadPosition(f"move {len(moves) + 1}: {error}") from None
            state = state.play(moves[-1])
        return tuple(moves), state

    def position_in(self, line: str) -> str:
        """The position in one line of a file of them, without any known answer that follows it."""
        return line

    def is_layout(self, text: str) -> bool:
        """Whether `text` is meant as a board, as FEN is, rather than as a line of moves."""
        return False

    @classmethod
    def from_text(cls, text: str) -> Self:
        """The position that `text` describes. Raises `BadPosition`."""
        return cls().read_moves(text)[1]

    def to_text(self) -> str:
        """Text that `from_text` reads back."""
        raise NotImplementedError

    def seat_name(self, seat: int) -> str:
        return f"Player {seat + 1}"

    def ending(self) -> str:
        """Why the game is over, in a few words such as "four in a row". May be empty."""
        return ""

    def view(self) -> View | None:
        """A board for the browser. Without one it shows `str(self)`, and a button for each move."""
        return None

    def diagram(self) -> list[Span]:
        """`str(self)` in pieces, so that a terminal can colour each seat's own. With no `__str__`, its view."""
        return list(sketch(self))

    def turned_diagram(self) -> list[Span]:
        """The same as seat 1 sees it, which is from the other side if it is drawn from a view that `flips`."""
        return list(sketch(self, turned=True))


class RepeatedState(State):
    """Stands at the end of a line that `repetition` has drawn, since the `real` state cannot know its own past."""

    def __init__(self, real: State) -> None:
        self.real = real
        self.turn, self.players = real.turn, real.players

    def moves(self) -> Sequence[str]:
        return ()

    def utility(self, seat: int) -> float:
        return 0

    def ending(self) -> str:
        times = repetition_of(self.real)
        return "threefold repetition" if times == 3 else f"the same position arose {times} times"

    # In all else it is the real state.

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "real"), name)

    def __str__(self) -> str:
        return str(self.real)

    @property
    def has_chance(self) -> bool:
        return self.real.has_chance

    @property
    def zero_sum(self) -> bool:
        return self.real.zero_sum

    def key(self) -> bytes:
        return self.real.key()

    def to_text(self) -> str:
        return self.real.to_text()

    def seat_name(self, seat: int) -> str:
        return self.real.seat_name(seat)

    def view(self) -> View | None:
        return self.real.view()

    def diagram(self) -> list[Span]:
        return self.real.diagram()

    def turned_diagram(self) -> list[Span]:
        return self.real.turned_diagram()


def real_state(state: State) -> State:
    """The game's own state, whether or not `repetition` has drawn the game there."""
    return state.real if isinstance(state, RepeatedState) else state


def repetition_of(state: State) -> int:
    """The class's `repetition`, or 0 if it has no such rule. A field or a method of that name is not the rule."""
    return state._declared_repetition()


def _is_field(state: State, name: str) -> bool:
    return name in vars(state) or (
        dataclasses.is_dataclass(state) and any(each.name == name for each in dataclasses.fields(state))
    )


def parsed(state: State, text: str) -> str:
    """The move or outcome that a person means. Here and below, a game's own notation is for moves alone."""
    if not (outcomes := _outcomes(state)):
        return state.parse_move(text)
    if (outcome := _meant_by(text, outcomes)) is None:
        raise state.illegal(text)
    return outcome


def formatted(state: State, move: str) -> str:
    """A move or an outcome as people write it."""
    return move if _outcomes(state) else str(state.format_move(move))


def implied_before(state: State, text: str) -> str | None:
    return None if _outcomes(state) else state.implied_move(text)


def _outcomes(state: State) -> Iterable[str]:
    return state.chances() if state.has_chance else ()


def _meant_by(text: str, moves: Iterable[str]) -> str | None:
    """Letter case counts only where it tells two moves apart."""
    typed = text.strip()
    alike = [move for move in moves if move.casefold() == typed.casefold()]
    return typed if typed in alike else alike[0] if len(alike) == 1 else None


def has_own_text(state: State) -> bool:
    """Whether its class defines `from_text`."""
    return type(state).from_text.__qualname__ != "State.from_text"


def list_moves(moves: Sequence[str], most: int = 40) -> str:
    return " ".join(moves[:most]) + (f" and {len(moves) - most} more" if len(moves) > most else "")
