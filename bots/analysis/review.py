"""Reviews a finished match: what each move was worth, beside the best that the search finds.

As a program, it reads four lines of JSON: a list that holds the game's source, if it is a user's, then its builds, its
weights, and the match. It writes a line for each ply.
"""

import json
import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import psutil
from pydantic import BaseModel, ValidationError

from ...games import Game, State, load_game
from ...games.catalog import add_sources
from ...games.contract import best_rival, clear_lead, is_over, open_moves, utilities_of
from ...games.lines import written_along
from ...processes.parent import Parent
from ...protocol import events
from ...protocol.analysis import MOVE_CHARACTERS, Assessment, ReviewedPly, Verdict
from .. import timing
from ..chooser import MoveChooser
from ..learned import NOTHING_LEARNED, Learned
from ..search.deepening import SHOWN_WIN, Report
from ..spec import parse_bot
from ..turn import BookEntry, Turn
from .chance_review import ChanceReviewer
from .win_chances import win_chance, with_win_chances

if TYPE_CHECKING:
    from ...games.learning.weights import Weights

UNFIT = "its rules gave a move or a score that cannot be stored"

_BOT = "search,nodes=600000,hash=64"
_POSITION_MS = 1000
_MATCH_MS = 90_000
_LINE_PLIES = 12

# The least that a move must lose, on a scale from -1 for a lost match to 1 for a won one.
_VERDICTS: dict[Verdict, float] = {"blunder": 0.6, "mistake": 0.35, "inaccuracy": 0.2}


class ReviewStep(BaseModel):
    ply: int
    review: ReviewedPly
    book_entry: BookEntry | None


def review(
    game: Game, start: str | None, moves: list[str], builds: Mapping[str, str] = {}, learned: Learned = NOTHING_LEARNED
) -> Iterator[ReviewStep]:
    states, weights = game.replay(start, moves), learned.of(game.id)
    position_ms = min(_POSITION_MS, _MATCH_MS / len(states))
    if states[0].has_chance:
        for ply, reviewed in enumerate(ChanceReviewer(game, start, states, position_ms, builds, learned).review(moves)):
            yield ReviewStep(ply=ply, review=reviewed, book_entry=None)
    else:
        chooser = learned.given_to(MoveChooser(parse_bot(_BOT)))
        chooser.load_builds(builds)
        yield from _review_backwards(chooser, game, start, moves, states, timing.fixed(position_ms), weights)


def _review_backwards(
    chooser: MoveChooser,
    game: Game,
    start: str | None,
    moves: list[str],
    states: Sequence[State],
    budget: timing.TimeBudget,
    weights: "Weights | None",
) -> Iterator[ReviewStep]:
    """Go from the last ply back, so that what is proved near the end is in the table when it is needed earlier."""

    def search(ply: int) -> tuple[Report, BookEntry | None]:
        state = states[ply]
        turn = Turn("", game.id, start, moves[:ply], open_moves(state), state.turn, remember=True)
        return chooser.search_with_book(state, turn.within(budget))

    after = None if is_over(states[-1]) else search(len(moves))[0]
    # A user's game does not say how much a clear lead is, so the spread of its scores stands in for that.
    scores = [0.0] if after else list(utilities_of(states[-1]))
    for ply in reversed(range(len(moves))):
        state = states[ply]
        report, entry = search(ply)
        best = Assessment(score=report.score, win_in=report.win_in, margin=report.margin, proved=report.proved)
        played = _assess_move(states[ply + 1], after, state.turn, by_utility=bool(report.values))
        if moves[ply] == report.move and (best.proved or not played.proved):
            played = best
        scores += [each.score for each in (best, played) if each.win_in is None or report.values]
        lead = clear_lead(state) or (max(scores) - min(scores)) or 1
        lost = _prospects_lost(best, played, lead, weights, by_utility=bool(report.values))
        verdict = None if moves[ply] == report.move else _verdict(best, played, lost)
        reviewed = with_win_chances(_describe(state, report, best, played, verdict), weights, states[ply + 1])
        yield ReviewStep(ply=ply, review=reviewed, book_entry=entry)
        after = report


def _assess_move(state: State, report: Report | None, seat: int, by_utility: bool) -> Assessment:
    """What the move that led to `state` is worth to `seat`. There is no `report` where the game is over."""
    if report is None:
        utilities = utilities_of(state)
        sign = _standing(utilities, seat)
        score = utilities[seat] if by_utility else sign * (SHOWN_WIN - 1)
        return Assessment(score=score, win_in=sign or None, proved=True)
    if by_utility:
        sign = _standing(report.values, seat) if report.proved else 0
        return Assessment(score=report.values[seat], win_in=sign * (len(report.pv) + 1) or None, proved=report.proved)
    side = 1 if state.turn == seat else -1
    if report.win_in is None:
        return Assessment(score=side * report.score or 0, proved=report.proved)  # never -0.0
    win_in = side * (report.win_in + (1 if report.win_in > 0 else -1))
    if report.margin is None:
        return Assessment(score=math.copysign(SHOWN_WIN, win_in) - win_in, win_in=win_in, proved=True)
    return Assessment(score=side * report.score, win_in=win_in, margin=side * report.margin, proved=True)


def _standing(utilities: Sequence[float], seat: int) -> int:
    """1 for the sole highest, -1 for less than the highest, and otherwise 0."""
    own, rival = utilities[seat], best_rival(utilities, seat)
    return (own > rival) - (own < rival)


def _prospects_lost(
    best: Assessment, played: Assessment, lead: float, weights: "Weights | None", by_utility: bool
) -> float:
    if weights is not None:
        before, after = win_chance(best, weights), win_chance(played, weights)
        if before is not None and after is not None:
            return 2 * (before - after)
    return (best.score - played.score) / lead if by_utility else _prospects(best, lead) - _prospects(played, lead)


def _verdict(best: Assessment, played: Assessment, lost: float) -> Verdict | None:
    for verdict, least in _VERDICTS.items():
        if lost >= least:
            return verdict
    lets_a_win_go = (best.win_in or 0) > 0 and (played.win_in or 0) <= 0
    return "inaccuracy" if lets_a_win_go else None


def _prospects(value: Assessment, lead: float) -> float:
    """A score on the scale from -1 to 1. It levels off, since one more piece matters little to a side far ahead."""
    return math.copysign(1, value.win_in) if value.win_in else 0.95 * math.tanh(0.7 * value.score / lead)


def _describe(
    state: State, report: Report, best: Assessment, played: Assessment, verdict: Verdict | None
) -> ReviewedPly:
    pv = list(report.pv[:_LINE_PLIES])
    written = [each[:MOVE_CHARACTERS] for each in written_along(state, pv)]
    how = "with best play by all" if report.values else "by force"  # max^n cannot know how others break their ties
    best_win_in, win_in = best.win_in or 0, played.win_in or 0  # negative for a loss
    if verdict is not None:
        note = f"{written[0]} won {how}." if best_win_in > 0 else f"{written[0]} was better."
        if win_in < 0 <= best_win_in:
            note = f"This loses {how}. {note}"
    else:
        note = f"{'Won' if win_in > 0 else 'Lost'} {how}." if win_in else ""
    return ReviewedPly(
        seat=state.turn,
        depth=report.depth,
        played=played,
        best=best,
        pv=pv,
        written=written,
        verdict=verdict,
        note=note,
    )


def _lower_priority() -> None:
    """So that it takes no time from a bot whose clock runs."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)  # which, unlike psutil's way, a sandbox allows


def main() -> None:
    with suppress(OSError, psutil.Error):
        _lower_priority()
    parent = Parent()
    add_sources(json.loads(parent.read()))
    builds = json.loads(parent.read())
    learned = Learned.decoded(json.loads(parent.read()))
    match = events.TakeReview.model_validate_json(parent.read())
    game = load_game(match.game)
    if game.rules_version != match.rules_version:
        sys.exit(f"the rules of {game.name} have changed since this match")
    try:
        for step in review(game, match.start, match.moves, builds, learned):
            parent.write(step.model_dump_json())
    except ValidationError:
        sys.exit(UNFIT)


if __name__ == "__main__":
    main()
