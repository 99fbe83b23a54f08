"""Reviews a finished match: what each move was worth, beside the best that the search finds.

As a program, it reads the match as a line of JSON, and writes a line for each ply.
"""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

from ...games import Game, State, load_game
from ...games.catalog import add_sources
from ...games.contract import is_over, open_moves, utilities_of
from ...games.fast.builtin_state import BuiltinState
from ...games.lines import written_along
from ..book.entries import BookEntry
from ..chooser import MoveChooser
from ..search.deepening import SHOWN_WIN, Report
from ..spec import parse_bot
from ..turn import Turn

NODES = 600_000  # for a position
MOST_MS = 1000
MATCH_MS = 90_000

# The least that a move must lose, on a scale from -1 for a lost match to 1 for a won one.
_VERDICTS = (("blunder", 0.6), ("mistake", 0.35), ("inaccuracy", 0.2))
_LINE_PLIES = 12


@dataclass(frozen=True)
class Value:
    score: float
    win_in: int | None = None
    margin: int | None = None
    proved: bool = False


def review(game: Game, start: str | None, moves: list[str]) -> Iterator[tuple[int, dict[str, Any], BookEntry | None]]:
    """From the last ply back, so that what is proved near the end is in the table when it is needed earlier."""
    states = game.replay(start, moves)
    chooser = MoveChooser(parse_bot(f"search,nodes={NODES},hash=64"))
    ms = min(MOST_MS, MATCH_MS / len(states))

    def search(ply: int) -> tuple[Report, BookEntry | None]:
        state = states[ply]
        turn = Turn("", game.id, start, moves[:ply], open_moves(state), state.turn, ms, ms, ms, remember=True)
        return chooser.study(state, turn, lambda _: None, None)

    after = None if is_over(states[-1]) else search(len(moves))[0]
    ends = [0.0] if after else list(utilities_of(states[-1]))
    for ply in reversed(range(len(moves))):
        state = states[ply]
        report, finding = search(ply)
        best = Value(report.score, report.win_in, report.margin, report.proved)
        played = _value_before(states[ply + 1], after, state.turn, bool(report.values))
        if moves[ply] == report.move and not (played.proved and not best.proved):
            played = best
        ends += [each.score for each in (best, played) if each.win_in is None or report.values]
        lead = state.clear_lead if isinstance(state, BuiltinState) else max(ends) - min(ends)
        yield ply, _judge(state, moves[ply], report, best, played, lead or 1), finding
        after = report


def _value_before(state: State, report: Report | None, seat: int, by_utility: bool) -> Value:
    """What reaching `state` is worth to `seat`. There is no `report` where the game is over."""
    if report is None:
        utilities = utilities_of(state)
        sign = _standing(utilities, seat)
        return Value(utilities[seat] if by_utility else sign * (SHOWN_WIN - 1), sign or None, None, True)
    if by_utility:
        sign = _standing(report.values, seat) if report.proved else 0
        return Value(report.values[seat], sign * (len(report.pv) + 1) or None, None, report.proved)
    side = 1 if state.turn == seat else -1
    if report.win_in is None:
        return Value(side * report.score or 0, proved=report.proved)
    win_in = side * (report.win_in + (1 if report.win_in > 0 else -1))
    if report.margin is None:
        return Value(math.copysign(SHOWN_WIN, win_in) - win_in, win_in, None, True)
    return Value(side * report.score, win_in, side * report.margin, True)


def _standing(utilities: Sequence[float], seat: int) -> int:
    """1 for the sole highest, -1 for less than the highest, and otherwise 0."""
    own = utilities[seat]
    rival = max((*utilities[:seat], *utilities[seat + 1 :]), default=own)
    return (own > rival) - (own < rival)


def _judge(state: State, move: str, report: Report, best: Value, played: Value, lead: float) -> dict[str, Any]:
    by_utility = bool(report.values)
    lost = (best.score - played.score) / lead if by_utility else _prospects(best, lead) - _prospects(played, lead)
    had_win, has_win, loses = (best.win_in or 0) > 0, (played.win_in or 0) > 0, (played.win_in or 0) < 0
    verdict = next((name for name, least in _VERDICTS if lost >= least), None)
    if move == report.move:
        verdict = None
    elif verdict is None and had_win and not has_win:
        verdict = "inaccuracy"

    seat, pv = state.turn, list(report.pv[:_LINE_PLIES])
    written = [each[:200] for each in written_along(state, pv)]
    how = "with best play by all" if by_utility else "by force"  # max^n cannot know how others break their ties
    note = f"Won {how}." if has_win else f"Lost {how}." if loses else ""
    if verdict is not None:
        better = f"{written[0]} won {how}" if had_win else f"{written[0]} was better"
        note = f"This loses {how}. " * (loses and (best.win_in or 0) >= 0) + f"{better}."
    values = {"best": vars(best), "played": vars(played), "verdict": verdict, "note": note}
    return {"seat": seat, "depth": report.depth, "pv": pv, "written": written} | values


def _prospects(value: Value, lead: float) -> float:
    """It levels off, since one more piece matters little to a side that is far ahead."""
    return math.copysign(1, value.win_in) if value.win_in else 0.95 * math.tanh(0.7 * value.score / lead)


def main() -> None:
    with suppress(psutil.Error):  # so that it takes no time from a bot whose clock runs
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    lines = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # a user's game may print
    match = json.loads(sys.stdin.readline())
    add_sources(match["games"])
    game = load_game(match["game"])
    if game.rules_version != match["rules_version"]:
        sys.exit(f"the rules of {game.name} have changed since this match")
    for ply, reviewed, finding in review(game, match["start"], match["moves"]):
        print(json.dumps({"ply": ply, "review": reviewed, "finding": finding}), file=lines)


if __name__ == "__main__":
    main()
