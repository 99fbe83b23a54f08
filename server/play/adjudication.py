"""Ends a ladder's match early, once both bots have long agreed on how it stands."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ...games import State
from ...ladder.rulings import Rulings
from ...records import Result
from . import results

AGREED_PLIES = 6  # for a win

Verdict = int | Literal["level"] | None  # the seat with a winning lead, or that neither leads, or no clear word


def _verdict(rulings: Rulings, seat: int, ply: int, report: Mapping[str, object]) -> Verdict:
    score, bound = report.get("score"), report.get("bound")
    if not isinstance(score, int | float):
        return None
    if rulings.win_score is not None and abs(score) >= rulings.win_score:
        if bound == ("upper" if score > 0 else "lower"):
            return None  # "at most a lead" says nothing of who leads
        return seat if score > 0 else 1 - seat
    is_level = rulings.draw_score is not None and abs(score) <= rulings.draw_score and bound not in ("lower", "upper")
    return "level" if is_level and ply >= rulings.draw_after else None


class Agreement(NamedTuple):
    """The latest reports that all gave one verdict."""

    verdict: Verdict = None
    reporters: tuple[int, ...] = ()  # the seat behind each

    def adding(self, rulings: Rulings, seat: int, ply: int, report: Mapping[str, object]) -> Agreement:
        """Take in the report with which one of two seats made the move at `ply`."""
        if (verdict := _verdict(rulings, seat, ply, report)) is None:
            return Agreement()
        return Agreement(verdict, (*self.reporters, seat) if verdict == self.verdict else (seat,))

    def result(self, rulings: Rulings, state: State) -> Result | None:
        """Return the result, if the verdict has stood for long enough and is not one bot's word alone."""
        plies = rulings.draw_plies if self.verdict == "level" else AGREED_PLIES
        if self.verdict is None or len(self.reporters) < plies or len(set(self.reporters[-plies:])) < 2:
            return None
        return results.adjudicated_level() if self.verdict == "level" else results.adjudicated_win(state, self.verdict)
