"""What a bot is asked, and what it can answer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Turn:
    """Times count from when the turn is handed over. They are None where no time limits the bot."""

    match: str
    game: str
    start: str | None
    moves: list[str]
    legal: list[str]
    seat: int
    budget_ms: float | None = None  # a fair share of the time, for a bot that wants one number
    soft_ms: float | None = None
    hard_ms: float | None = None
    cutoff_ms: float | None = None  # when the host stops waiting, and plays the best move so far
    fallback_ms: float | None = None  # when the host plays any legal move, if there is no move so far
    clocks_ms: list[int] | None = None  # only where they are budgets for the whole match
    increment_ms: int = 0
    finding: dict[str, Any] | None = None  # a stored search of this position, to start from
    remember: bool = False  # whether to answer with a finding, if it has a better one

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
    info: dict[str, Any] | None = None
    finding: dict[str, Any] | None = None


class Forfeit(Exception):
    """The bot cannot start, or has no legal move to give. The message is fit to show a user.

    `aborted` is for a fault in the game's own code, which is not the bot's. `resigned` is no fault at all.
    """

    def __init__(
        self, reason: Literal["illegal", "crashed", "aborted", "resigned"], detail: str, log: str = ""
    ) -> None:
        super().__init__(detail)
        self.reason = reason
        self.log = log


class Thinker(Protocol):
    """A process that thinks about one turn at a time."""

    @property
    def ready(self) -> bool:
        """Whether `prepare` has nothing to mend."""

    async def prepare(self, fresh: bool) -> None:
        """Return once it can think at once, restarting it if need be. `fresh`: it must forget its last match."""

    async def think(self, turn: Turn) -> Answer:
        """May be cancelled. Both methods raise `Forfeit`."""

    def hurry(self, at_s: float | None) -> None:
        """Another match needs it at this time of the loop's: then end the turn with the best move so far, if any."""

    async def close(self) -> None: ...
