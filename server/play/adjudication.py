"""Ends a ladder's match early, once both bots have long agreed on how it stands."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...games import State
from ...ladder.settings import DEFAULT_DRAW_PLIES
from ...records import Result
from ...records.playing import Report
from . import results

AGREED_PLIES = 6  # for a win

Verdict = int | Literal["level"] | None  # the seat with a winning lead, or that neither leads, or no clear word


@dataclass(frozen=True)
class Rulings:
    """How a ladder may end a match early."""

    win_score: float | None = None  # a win, once both bots have reported so large a lead for `AGREED_PLIES`
    most_plies: int | None = None  # a draw at this length
    draw_score: float | None = None  # a draw, once both have reported no larger a lead for `draw_plies`
    draw_plies: int = DEFAULT_DRAW_PLIES
    draw_after: int = 0  # the plies that a match must have before its reports count towards a draw

    @property
    def heed_scores(self) -> bool:
        return self.win_score is not None or self.draw_score is not None

    def verdict(self, seat: int, ply: int, report: Report) -> Verdict:
        """Read the report with which one of two seats made the move at `ply`."""
        score, bound = report.get("score"), report.get("bound")
        if not isinstance(score, int | float):
            return None
        if self.win_score is not None and abs(score) >= self.win_score:
            if bound == ("upper" if score > 0 else "lower"):
                return None  # "at most a lead" says nothing of who leads
            return seat if score > 0 else 1 - seat
        is_level = self.draw_score is not None and abs(score) <= self.draw_score and bound not in ("lower", "upper")
        return "level" if is_level and ply >= self.draw_after else None


class Agreement(NamedTuple):
    """The latest reports that all gave one verdict."""

    verdict: Verdict = None
    reporters: tuple[int, ...] = ()  # the seat behind each

    def adding(self, seat: int, verdict: Verdict) -> Agreement:
        if verdict is None:
            return Agreement()
        return Agreement(verdict, (*self.reporters, seat) if verdict == self.verdict else (seat,))

    def result(self, rulings: Rulings, state: State) -> Result | None:
        """Return the result, if the verdict has stood for long enough and is not one bot's word alone."""
        plies = rulings.draw_plies if self.verdict == "level" else AGREED_PLIES
        if self.verdict is None or len(self.reporters) < plies or len(set(self.reporters[-plies:])) < 2:
            return None
        return results.adjudicated_level() if self.verdict == "level" else results.adjudicated_win(state, self.verdict)
