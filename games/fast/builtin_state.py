"""The one wrapper that makes a built-in game's `Position` a `State`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, Self, TypeVar

from ..state import Span, State
from .position import MoveList, Position

P = TypeVar("P", bound=Position)

# Rows from the top, as printed. A cell holds the seat that owns it, or None.
Board = tuple[tuple[int | None, ...], ...]


class MoveTexts(dict[int, str]):
    """Each move's text, made once for all the states that follow from one start. Chess is far slower without."""

    def __init__(self, start: Position) -> None:
        self._start = start
        self._spare: list[MoveList] = []  # two threads may be listing moves at once

    def __missing__(self, move: int) -> str:
        return self.setdefault(move, self._start.move_text(move))

    def legal_moves(self, position: Position) -> dict[str, int]:
        try:
            room = self._spare.pop()
        except IndexError:
            room = MoveList(position.most_moves)
        position.generate(room)
        moves = room.to_list()
        self._spare.append(room)
        return {self[move]: move for move in moves}


class BuiltinState(State, Generic[P]):
    """A subclass adds only notation: `key`, `board`, `diagram`, `view`, and how people write its moves.

    The arguments of its `__init__` are the game's options, each a whole number with a default.
    """

    # Raise it when a change to the rules could alter a stored match or a `key`.
    rules_version: ClassVar[str] = "1"
    seat_names: ClassVar[tuple[str, ...]]
    # The length of a generated ladder opening.
    opening_plies: ClassVar[int]
    # A score at which the leader should win. A review judges the size of a mistake by it.
    clear_lead: ClassVar[float]

    _position: P
    _line: tuple[Any, ...]  # (the line before, the last move), so that a move adds to it at no cost
    _legal: dict[str, int] | None
    _texts: MoveTexts

    def __init__(self, position: P) -> None:
        self._set_position(position, ())

    def _set_position(self, position: Position, line: tuple[Any, ...], texts: MoveTexts | None = None) -> None:
        own = self.__dict__
        own["_position"], own["_line"], own["_legal"] = position, line, None
        own["turn"], own["players"] = position.turn, position.players
        own["_texts"] = MoveTexts(position) if texts is None else texts

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a state cannot be changed; play() gives a new one (tried to set {name})")

    def _legal_moves(self) -> dict[str, int]:
        legal = self._legal
        if legal is None:
            legal = self.__dict__["_legal"] = self._texts.legal_moves(self._position)
        return legal

    @property
    def title(self) -> str:
        """The game's name as people write it."""
        return type(self).__name__

    @property
    def max_utility(self) -> float:  # type: ignore[override]  # a state is never assigned to
        return math.inf if self._position.by_margin else 1

    def position(self) -> Position:
        """Return a copy of the `Position` inside, which the caller may change."""
        return self._position.copy()

    def moves(self) -> list[str]:
        return list(self._legal_moves())

    def play(self, move: str) -> Self:
        code = self._legal_moves().get(move)
        if code is None:
            raise self.illegal(str(move))
        position = self._position.copy()
        position.push(code)
        after = object.__new__(type(self))
        after._set_position(position, (self._line, move), self._texts)
        return after

    def utility(self, seat: int) -> float:
        return self._position.utility(seat)

    def evaluate(self, seat: int) -> float:
        estimate = self._position.evaluate()
        return estimate if seat == self.turn else -estimate

    def drawn(self) -> bool:
        return self._position.drawn()

    def is_over(self) -> bool:
        return self._position.finished()

    def history(self) -> list[str]:
        """The moves played since the start, or since the layout that this state was read from."""
        moves, line = [], self._line
        while line:
            line, move = line
            moves.append(move)
        return moves[::-1]

    def to_text(self) -> str:
        return " ".join(self.history())

    def seat_name(self, seat: int) -> str:
        return self.seat_names[seat]

    def solved_score(self, margin: int, plies: int) -> int:
        """The game's customary score for a final `margin`, `plies` from here, for the seat to move."""
        return margin

    def read_quickly(self, words: Sequence[str], first: int) -> tuple[list[str], Self]:
        """The moves that the words from `first` on stand for, and where they lead.

        This and the next two are for `lines`. Each may stop anywhere, and must before a move that is not legal.
        """
        return [], self

    def keys_quickly(self, moves: Sequence[str]) -> list[bytes]:
        """The key after each move."""
        return []

    def write_quickly(self, moves: Sequence[str]) -> list[str]:
        """Each move as `format_move` writes it."""
        return []

    def depends_on_history(self) -> bool:
        """Whether a rule such as repetition could give it another value, had other moves led here."""
        return False

    def key(self) -> bytes:
        raise NotImplementedError

    def diagram(self) -> list[Span]:
        raise NotImplementedError

    def turned_diagram(self) -> list[Span]:
        return self.diagram()

    def __str__(self) -> str:
        return "".join(text for text, _ in self.diagram())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.to_text()!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def grid_diagram(
    board: Sequence[Sequence[Any]], symbols: Mapping[Any, Span], columns: str, rows: str = ""
) -> list[Span]:
    """Draw `board`, with a label for each column below it and, if given, one for each row on its left."""
    spans: list[Span] = []
    for index, row in enumerate(board):
        spans.append((rows[index : index + 1], None))
        for cell in row:
            spans += [(" ", None), symbols.get(cell, (".", None))]
        spans.append(("\n", None))
    spans.append((" " * (2 if rows else 1) + " ".join(columns), None))
    return spans
