"""What a bot is asked, and what it can answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self

from .timing import TimeBudget

if TYPE_CHECKING:  # A thinker starts much sooner without the protocol's libraries.
    from ..protocol.info import Info

ForfeitReason = Literal["illegal", "crashed", "aborted", "resigned"]
_TIMES = ("budget_ms", "soft_ms", "hard_ms", "cutoff_ms", "fallback_ms")


@dataclass(frozen=True)
class BookEntry:
    """A stored search of one position. Its fields are those of the wire's `BookEntry`."""

    move: str
    score: float
    win_in: int | None
    margin: int | None
    proved: bool
    depth: int
    bound: Literal["exact", "lower", "upper"]
    pv: list[str]
    branches: str  # the top of the search's tree, packed


@dataclass(frozen=True)
class Turn:
    """A request for one move. Times count from when it is handed over, and are None where no time limits the bot."""

    match: str
    game: str
    start: str | None
    moves: list[str]
    legal: list[str]
    seat: int
    budget_ms: float | None = None  # This and the next three are those of a `TimeBudget`.
    soft_ms: float | None = None
    hard_ms: float | None = None
    cutoff_ms: float | None = None
    fallback_ms: float | None = None  # when the host plays any legal move, if there is no move so far
    clocks_ms: list[int] | None = None  # only if its own clock keeps what a move leaves over
    increments_ms: list[int] | None = None  # by seat, as the clocks are
    moves_to_go: int | None = None  # until its clock is given more time, this one included
    ponder: bool = False  # whether the move is an opponent's, so that the bot only thinks ahead
    book_entry: BookEntry | None = None  # a stored search of this position, to start from
    remember: bool = False  # whether to answer with an entry for the book, if it finds a better one
    skill: int | None = None  # in place of the bot's own options, since house bots share their processes

    @property
    def increment_ms(self) -> int:
        return self.increments_ms[self.seat] if self.increments_ms else 0

    def within(self, budget: TimeBudget) -> Self:
        """The same turn, with the times of `budget`."""
        return replace(self, **vars(budget))

    def after(self, spent_ms: float) -> Self:
        """The same turn, with its times counted from `spent_ms` later."""
        later: dict[str, Any] = {name: max(ms - spent_ms, 0) for name in _TIMES if (ms := getattr(self, name))}
        clocks_ms = None if self.clocks_ms is None else list(self.clocks_ms)
        if clocks_ms is not None:
            clocks_ms[self.seat] = max(0, clocks_ms[self.seat] - round(spent_ms))
        return replace(self, clocks_ms=clocks_ms, **later)


@dataclass(frozen=True)
class Answer:
    move: str
    info: "Info | None" = None
    book_entry: BookEntry | None = None


@dataclass(frozen=True)
class Whereabouts:
    """Where a bot was when its time ran out."""

    line: str  # such as "bot.py, line 7"
    stack: str


class Forfeit(Exception):
    """The bot cannot start, or has no legal move to give. The message is fit to show a user.

    `aborted` is for a fault in the game's own code, which is not the bot's. `resigned` is no fault at all.
    """

    def __init__(self, reason: ForfeitReason, detail: str, log: str = "", line: Sequence[str] = ()) -> None:
        super().__init__(detail)
        self.reason, self.detail, self.log = reason, detail, log
        self.line = line  # the moves, from the turn's position, after which the game's code failed
        self.was_killed = False  # whether its process was ended from outside

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.reason, self.detail, self.log, self.line)

    def with_log(self) -> str:
        return f"{self.detail}\n{self.log}".rstrip()
