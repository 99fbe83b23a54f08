"""What `plyhall ladder --dry-run` prints."""

from __future__ import annotations

import random
import sys
import time
from contextlib import redirect_stdout

from ...games import Game
from ...games.contract import open_moves, played
from ...protocol import Budget, MoveTime, events, requests
from ..terminal.output import plain, print_json

_LONGEST_MATCH = 140  # plies. Random play in chess goes on far longer than real play does.
_SAMPLES = 20
_SAMPLING_S = 1


def print_estimate(plan: requests.OpenLadder, game: Game, left: events.LadderPlan, as_json: bool) -> None:
    meetings = [([left.entrants[index] for index in group], count) for count, *group in left.meetings]
    size = sum(count for _, count in meetings)
    hours = _hours(plan, game, size)
    if as_json:
        figures = {"name": plan.name, "games": size, "played": left.played, "hours": hours and round(hours, 4)}
        return print_json(figures | {"meetings": [{"players": names, "games": count} for names, count in meetings]})
    for names, count in meetings:
        print(plain(f"{count:>6,}  {' v '.join(names)}"))
    how_long = "no clock, so the time cannot be foreseen" if hours is None else f"up to about {hours:.2f} hours"
    print(f"{size:>6,}  matches{' at most' if plan.sprt else ''} to play, {plan.concurrency} at a time: {how_long}")
    if left.played:
        print(f"{left.played:>6,}  played already")


def _hours(plan: requests.OpenLadder, game: Game, size: int) -> float | None:
    """For bots that use all their time, in matches as long as random play makes them."""
    if plan.time is None:
        return None
    plies = min(_usual_length(game), plan.most_plies or _LONGEST_MATCH)
    match plan.time:
        case MoveTime():
            match_ms = plies * plan.time.move_ms
        case Budget():
            match_ms = game.seats * plan.time.base_ms + plies * plan.time.increment_ms
    return size * match_ms / plan.concurrency / 3_600_000


def _usual_length(game: Game) -> float:
    """Slow rules get fewer samples."""
    chance, deadline_s = random.Random(0), time.monotonic() + _SAMPLING_S
    lengths: list[int] = []
    with game.guard(), redirect_stdout(sys.stderr):  # a user's game may print
        while not lengths or (len(lengths) < _SAMPLES and time.monotonic() < deadline_s):
            state, plies = game.start(), 0
            while plies < _LONGEST_MATCH and (legal := open_moves(state)):
                state, plies = played(state, chance.choice(legal)), plies + 1
            lengths.append(plies)
    return sum(lengths) / len(lengths)
