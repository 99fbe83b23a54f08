"""`RemoteState`, which stands in for a state of a user's game that lives in a rules process."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from ..errors import GameError
from ..state import Span, State
from .asking import Asker, Facts, Route, Traits


class RemoteState(State):
    """It comes with its `Facts`. Any other method blocks while it asks the rules, and may raise `BrokenGame`.

    An event loop must not block, so it first awaits a copy that is `knowing` the answer that it is about to need.
    Two of them are equal if the same moves led to them. To compare positions, use `key`.
    """

    def __init__(self, asker: Asker, traits: Traits, route: Route, facts: Facts) -> None:
        if facts.turn >= traits.players:
            raise asker.unfit("turn")
        if traits.repetition and facts.key is None:
            raise asker.unfit("key")
        self.turn, self.players = facts.turn, traits.players
        self._asker = asker
        self._traits = traits
        self._route = route
        self._facts = facts
        self._next: tuple[str, Self | GameError] | None = None  # a move, and what comes of it
        self._can_win: list[bool] | GameError | None = None
        self._key = None if facts.key is None else bytes.fromhex(facts.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RemoteState) and self._route.token == other._route.token

    def __hash__(self) -> int:
        return hash(self._route.token)

    # What it knows

    @property
    def zero_sum(self) -> bool:
        return self._traits.zero_sum

    @property
    def has_chance(self) -> bool:
        return self._traits.has_chance

    def _declared_repetition(self) -> int:
        return self._traits.repetition

    @property
    def cooperative(self) -> bool | None:
        return self._traits.cooperative

    @property
    def opening_plies(self) -> int | None:
        return self._traits.opening_plies

    def moves(self) -> Sequence[str]:
        return self._facts.moves

    def chances(self) -> Mapping[str, float]:
        return self._facts.chances

    def drawn(self) -> bool:
        return self._facts.utilities is not None and bool(self._facts.moves)

    def utility(self, seat: int) -> float:
        return (self._facts.utilities or ())[seat]

    def ending(self) -> str:
        return self._facts.ending

    def seat_name(self, seat: int) -> str:
        names = self._facts.seat_names
        return super().seat_name(seat) if names is None else names[seat]

    # What an event loop can have it learn

    async def knowing_move(self, move: str) -> Self:
        """Return a copy whose `play` does not block for this legal move."""
        copy, route = self._at(self._route, self._facts), self._route.then(move)
        try:
            copy._next = move, self._at(route, await self._asker.ask_async(self._route, "play", move, route.token))
        except GameError as error:
            copy._next = move, error
        return copy

    async def knowing_who_can_win(self) -> Self:
        """Return a copy whose `can_win` does not block."""
        copy = self._at(self._route, self._facts)
        try:
            copy._can_win = await self._asker.ask_async(self._route, "can_win")
        except GameError as error:
            copy._can_win = error
        return copy

    def play(self, move: str) -> Self:
        if self._next is None or self._next[0] != move:
            route = self._route.then(move)
            return self._at(route, self._ask("play", move, route.token))
        if isinstance(after := self._next[1], GameError):
            raise after
        return after

    def can_win(self, seat: int) -> bool:
        if isinstance(self._can_win, GameError):
            raise self._can_win
        return (self._ask("can_win") if self._can_win is None else self._can_win)[seat]

    # What it must ask

    def key(self) -> bytes:
        """It is the `position_key` of the real state, whose class may matter too. With `repetition` it never blocks."""
        if self._key is None:
            self._key = bytes.fromhex(self._ask("key"))
        return self._key

    def keys_along(self, moves: Sequence[str]) -> list[bytes]:
        """Its key, and that of the state after each move, in one request."""
        keys = self._asker.ask(self._route, "keys", moves, calls=len(moves))
        if len(keys) != len(moves) + 1:
            raise self._asker.unfit("key")
        return [bytes.fromhex(each) for each in keys]

    def describe(self, last: tuple[State, str] | None) -> dict[str, object]:
        """What `view.describe` makes of the real state."""
        before = self._route.before if last else None
        view: dict[str, object] = self._asker.ask(before, "view", self._route.move) if before else self._ask("view")
        if not (isinstance(view.get("seats"), list) and isinstance(view.get("moves"), dict)):
            raise self._asker.unfit("view")
        return view

    def measure(self, function: Callable[[State], float | None]) -> float | None:
        """Have the rules process call one of plyhall's own functions on the real state."""
        figure: float | None = self._ask("measure", function.__module__, function.__name__)
        return figure

    def parse_move(self, text: str) -> str:
        return str(self._ask("parse_move", text))

    def format_move(self, move: str) -> str:
        return str(self._ask("format_move", move))

    def split_moves(self, text: str) -> list[str]:
        return list(self._ask("split_moves", text))

    def implied_move(self, text: str) -> str | None:
        move: str | None = self._ask("implied_move", text)
        return move

    def position_in(self, line: str) -> str:
        return str(self._ask("position_in", line))

    def is_layout(self, text: str) -> bool:
        return bool(self._ask("is_layout", text))

    def to_text(self) -> str:
        return str(self._ask("to_text"))

    def diagram(self) -> list[Span]:
        return list(self._ask("diagram"))

    def turned_diagram(self) -> list[Span]:
        return list(self._ask("turned_diagram"))

    def __str__(self) -> str:
        return str(self._ask("__str__"))

    def _ask(self, question: str, *arguments: object) -> Any:
        return self._asker.ask(self._route, question, *arguments)

    def _at(self, route: Route, facts: Facts) -> Self:
        return type(self)(self._asker, self._traits, route, facts)
