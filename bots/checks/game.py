"""All the checks of a game, from the quickest to the slowest, and what its author should know if it passes."""

from ...games import Game, State
from ...games.catalog import takes_seed, with_seed
from ...games.checks.conformance import Inspection
from ...games.checks.second_process import check_in_second_process
from ...games.state import repetition_of
from ...games.text import counted
from .evaluation import scale_notes, sign_faults
from .game_speed import measure_speed
from .result import CheckResult

_PLAYOUTS = 200
_PLAYOUTS_S = 5
_REPLAYED_LINES = 5
_SEEDS = (1, 2, 3)


def check_rules(game: Game, move_ms: int) -> CheckResult:
    """Raises `BrokenGame`."""
    inspection = Inspection(game.start())
    if faults := inspection.run(_PLAYOUTS, _PLAYOUTS_S) or _deeper_faults(game, inspection.lines):
        return CheckResult("game", game.id, faults)
    speed = None if game.file is None else measure_speed(game, move_ms)
    return CheckResult("game", game.id, [], _traits(game, inspection), speed)


def _deeper_faults(game: Game, lines: list[list[str]]) -> list[str]:
    if game.file is None:
        return []
    with game.guard():
        if faults := check_in_second_process(game, lines[:_REPLAYED_LINES]):
            return faults
        for seed in _SEEDS if takes_seed(game) else ():
            seeded = with_seed(game, seed)
            inspection = Inspection(seeded.start(), seed)
            if faults := inspection.run(playouts=10, most_s=1) or check_in_second_process(seeded, inspection.lines[:1]):
                return [f"with seed={seed}, {fault}" for fault in faults]
        evaluate = type(game.initial).evaluate
        return [] if evaluate is State.evaluate else sign_faults(game, evaluate)


def _traits(game: Game, inspection: Inspection) -> list[str]:
    start, lengths = game.initial, sorted(map(len, inspection.lines))
    if game.seats == 1:
        kind = "One seat, so its matches are unrated"
    elif not game.has_rivals:
        kind = f"{game.seats} seats that cooperate, so its matches are unrated"
    else:
        kind = f"{game.seats} seats, {'zero-sum' if start.zero_sum else 'not zero-sum'}"
    matches = counted(len(lengths), "random match", "random matches")
    unit = "plies, counting rolls" if start.has_chance else "moves"
    notes = [f"{kind}. {matches} lasted {lengths[0]} to {lengths[-1]} {unit}."]
    if game.seats == 2 and game.has_rivals and not start.zero_sum and not any(map(sum, inspection.results)):
        notes.append("Its utilities always added up to 0. If they must, drop `zero_sum = False`: bots then see deeper.")
    if repetition_of(start):
        notes.append(f"A match is drawn when a position arises {repetition_of(start)} times.")
    if start.view() is None:
        notes.append("It has no view(), so the browser shows str(state) and a button for each move.")
    if type(start).evaluate is State.evaluate:
        notes.append("It has no evaluate(), so bots judge a move by playing on from it at random.")
    else:
        with game.guard():
            notes += scale_notes(game, type(start).evaluate)
    return notes
