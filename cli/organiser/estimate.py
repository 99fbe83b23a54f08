"""Prints what is left of a ladder, and how long it may take, for `plyhall ladder --dry-run`."""

import math
import random
import time

from ...games import Game
from ...games.contract import chances_of
from ...games.random_play import playout
from ...protocol import MoveTime, TimeControl, events, requests
from ..terminal.output import plain, print_json

_LONGEST_MATCH = 140  # plies. Random play in chess goes on far longer than real play does.
_LONGEST_WITH_CHANCE = 1_000  # plies
_SAMPLES = 20
_SAMPLING_S = 1


def print_estimate(request: requests.OpenLadder, game: Game, left: events.LadderPlan, as_json: bool) -> None:
    meetings = [([left.entrants[index] for index in group], count) for count, *group in left.meetings]
    size = sum(count for _, count in meetings)
    hours = _hours(request, game, meetings)
    if as_json:
        figures = {"name": request.name, "games": size, "played": left.played, "hours": hours and round(hours, 4)}
        return print_json(figures | {"meetings": [{"players": names, "games": count} for names, count in meetings]})
    for names, count in meetings:
        print(plain(f"{count:>6,}  {' v '.join(names)}"))
    how_long = "no clock, so the time cannot be foreseen" if hours is None else f"up to about {hours:.2f} hours"
    what = "matches at most" if request.sprt else "matches"
    print(f"{size:>6,}  {what} to play, {request.concurrency or 1} at a time: {how_long}")
    if left.played:
        print(f"{left.played:>6,}  played already")


def _hours(request: requests.OpenLadder, game: Game, meetings: list[tuple[list[str], int]]) -> float | None:
    """Estimate the time for bots that use all of theirs, in matches as long as random play makes them."""
    if (common := request.time) is None:
        return None
    moves = min(_usual_length(game), request.most_plies or math.inf) / game.seats
    own = {each.name: each.time for each in request.entrants}
    ms = sum(count * _thinking_ms(own.get(name) or common, moves) for names, count in meetings for name in names)
    return ms / (request.concurrency or 1) / 3_600_000


def _thinking_ms(time: TimeControl, moves: float) -> float:
    if isinstance(time, MoveTime):
        return moves * time.move_ms
    periods = moves / time.moves if time.moves else 1
    return max(periods, 1) * time.base_ms + moves * time.increment_ms


def _usual_length(game: Game) -> float:
    """The mean length of a match of random moves, not counting its rolls. Slow rules get fewer samples."""
    chance, deadline_s = random.Random(0), time.monotonic() + _SAMPLING_S
    lengths: list[int] = []
    longest = _LONGEST_WITH_CHANCE if game.initial.has_chance else _LONGEST_MATCH
    with game.guard():
        while not lengths or (len(lengths) < _SAMPLES and time.monotonic() < deadline_s):
            lengths.append(sum(not chances_of(state) for state in playout(game.start(), chance, longest)[:-1]))
    return sum(lengths) / len(lengths)
