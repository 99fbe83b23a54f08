"""What a bot is asked, and what it can answer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Protocol

from .timing import TimeBudget

if TYPE_CHECKING:  # A worker starts much sooner without the protocol's libraries.
    from ..protocol.info import Info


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
    clocks_ms: list[int] | None = None  # only under a Fischer clock
    increment_ms: int = 0
    book_entry: BookEntry | None = None  # a stored search of this position, to start from
    remember: bool = False  # whether to answer with an entry for the book, if it finds a better one

    def within(self, budget: TimeBudget) -> Turn:
        """The same turn, with the times of `budget`."""
        return replace(self, **vars(budget))

    def after(self, spent_ms: float) -> Turn:
        """The same turn, with its times counted from `spent_ms` later."""

        def less(ms: float | None) -> float | None:
            return None if ms is None else max(0.0, ms - spent_ms)

        clocks_ms = None if self.clocks_ms is None else list(self.clocks_ms)
        if clocks_ms is not None:
            clocks_ms[self.seat] = max(0, clocks_ms[self.seat] - round(spent_ms))
        return replace(
            self,
            budget_ms=less(self.budget_ms),
            soft_ms=less(self.soft_ms),
            hard_ms=less(self.hard_ms),
            cutoff_ms=less(self.cutoff_ms),
            fallback_ms=less(self.fallback_ms),
            clocks_ms=clocks_ms,
        )


@dataclass(frozen=True)
class Answer:
    move: str
    info: Info | None = None
    book_entry: BookEntry | None = None


class Forfeit(Exception):
    """The bot cannot start, or has no legal move to give. The message is fit to show a user.

    `aborted` is for a fault in the game's own code, which is not the bot's. `resigned` is no fault at all.
    """

    def __init__(
        self, reason: Literal["illegal", "crashed", "aborted", "resigned"], detail: str, log: str = ""
    ) -> None:
        super().__init__(detail)
        self.reason, self.detail, self.log = reason, detail, log

    def with_log(self) -> str:
        return f"{self.detail}\n{self.log}".rstrip()


class BotProcess(Protocol):
    """A worker or an engine: a process that plays one turn at a time. `prepare` and `think` raise `Forfeit`."""

    @property
    def ready(self) -> bool:
        """Whether `prepare` has nothing to mend."""

    async def prepare(self, fresh: bool) -> None:
        """Return once it can think at once, restarting it if need be. If `fresh`, it forgets its last match."""

    async def think(self, turn: Turn) -> Answer:
        """Play the turn. If this is cancelled, the process must be prepared again."""

    def hurry(self, at_s: float | None) -> None:
        """End the turn with the best move so far at this time of the event loop, when another match needs it."""

    async def close(self) -> None: ...
