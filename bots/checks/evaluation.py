"""Tries an evaluation in random matches, to find a flipped sign, an ignored seat or a bad scale."""

import asyncio
import inspect
import json
import math
import random
import statistics
import sys
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...games import BrokenGame, Game, State, load_game
from ...games.catalog import add_sources, added_sources
from ...games.contract import max_utility_of, open_moves, utilities_of
from ...games.random_play import playout
from ...processes.child import ChildProcess, python_command
from ...processes.parent import Parent
from ..confinement import confinement_of
from ..spec import BotSpec, parse_bot
from ..turn import Forfeit
from ..user.loader import crash, load_bot_file

_SAMPLES = 400
_SAMPLING_S = 4  # for finding the positions, and again for evaluating them
_PATIENCE_S = 60
_SURE = 4  # standard errors


class Findings(NamedTuple):
    faults: Sequence[str] = ()
    notes: Sequence[str] = ()


async def check_bots_evaluation(spec: BotSpec, game: Game) -> Findings:
    """The file is run in another process, which runs this module, and is confined as the bot would be."""
    child = await ChildProcess.start(python_command(__name__, spec.text, game.id), confinement=confinement_of(spec))
    try:
        child.write(json.dumps(added_sources()))
        async with asyncio.timeout(_PATIENCE_S):
            return Findings(*([str(each) for each in part] for part in json.loads(await child.read())))
    except TimeoutError:
        return Findings([f"evaluate had not answered after {_PATIENCE_S} s"])
    except (EOFError, ValueError, TypeError, RecursionError):
        return Findings([f"evaluate failed: its process {'sent nonsense' if child.alive else child.fate()}"])
    finally:
        await child.close()


def _check_here(spec: BotSpec, game: Game) -> Findings:
    """Beside a `choose`, only an `evaluate(state, seat)` is taken to be ours to call."""
    assert spec.path is not None
    try:
        choose, evaluate = load_bot_file(spec.path, spec.folder)
        if evaluate is None:
            return Findings()
        if choose is None or spec.requires == "evaluate":
            return Findings(sign_faults(game, evaluate), scale_notes(game, evaluate))
        is_ours = [*inspect.signature(evaluate).parameters][1:] == ["seat"]
        return Findings(sign_faults(game, evaluate) if is_ours else [])
    except BrokenGame as fault:
        return Findings([f"{fault}\n{fault.traceback}".rstrip()])
    except (Exception, SystemExit) as error:
        forfeit = error if isinstance(error, Forfeit) else crash(error, spec.path)
        return Findings([f"evaluate failed: {forfeit.with_log()}"])


def scale_notes(game: Game, evaluate: Callable[[State, int], float]) -> list[str]:
    """With chance, no estimate should be above the best ending."""
    if not game.initial.has_chance:
        return []
    with game.guard():
        greatest = max_utility_of(game.initial)
        states = [state for seed in range(3) for state in playout(game.start(), random.Random(seed))[:-1]]
    highest = max((evaluate(state, seat) for state in states for seat in range(game.seats)), default=greatest)
    if highest <= greatest:
        return []
    return [
        f"evaluate gave {float(highest):g}, but the best ending is worth {greatest:g}. With chance, bots would rather "
        "have such a position than a likely win, so put evaluate on the scale of utility(), with math.tanh for one."
    ]


def sign_faults(game: Game, evaluate: Callable[[State, int], float]) -> list[str]:
    """Late in random play, a seat that is given a higher number should not go on to do worse."""
    samples = _late_positions(game)
    deadline_s = time.monotonic() + _SAMPLING_S
    seats = range(game.seats)
    rows = [[float(evaluate(state, seat)) for seat in seats] for state, _ in samples if time.monotonic() < deadline_s]
    estimates = [[row[seat] for row in rows] for seat in seats]
    outcomes = [[outcome[seat] for _, outcome in samples[: len(rows)]] for seat in seats]
    if game.seats == 2 and game.initial.zero_sum and estimates[0] == estimates[1] and len({*estimates[0]}) > 1:
        return ["evaluate gives both seats the same number; it must be higher when the position is better for `seat`"]
    flipped = [str(seat) for seat in seats if _agreement(estimates[seat], outcomes[seat]) < -_SURE]
    if not flipped:
        return []
    whom = "" if len(flipped) == game.seats else f" for seat {' and '.join(flipped)}"
    return [
        f"the sign of evaluate looks flipped{whom}: in {len(rows)} random matches, the higher its number for a "
        "seat, the worse that seat did. Higher must be better for `seat`"
    ]


def _late_positions(game: Game) -> list[tuple[State, tuple[float, ...]]]:
    """Positions, and how their matches ended. Where random play mostly draws, a built-in evaluation stands in."""
    chance, deadline_s = random.Random(0), time.monotonic() + _SAMPLING_S
    samples: list[tuple[State, tuple[float, ...]]] = []
    with game.guard():
        while len(samples) < _SAMPLES and time.monotonic() < deadline_s:
            *before, end = playout(game.start(), chance)
            outcome = (0,) * game.seats if open_moves(end) else utilities_of(end)
            last_third = before[2 * len(before) // 3 :]
            samples.append((chance.choice(last_third or [end]), outcome))
    draws = sum(not any(outcome) for _, outcome in samples)
    if game.file is None and draws > len(samples) / 2:
        return [(state, tuple(map(state.evaluate, range(game.seats)))) for state, _ in samples]
    return samples


def _agreement(ours: list[float], theirs: list[float]) -> float:
    """Spearman's correlation, in standard errors."""
    try:
        return statistics.correlation(_ranks(ours), _ranks(theirs)) * math.sqrt(len(ours) - 1)
    except statistics.StatisticsError:  # one of them never varies
        return 0


def _ranks(values: list[float]) -> list[float]:
    """Equal values share the mean of their places."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value) - 1) / 2 for value in values]


if __name__ == "__main__":
    parent = Parent()
    add_sources(json.loads(parent.read()))
    parent.write(json.dumps(_check_here(parse_bot(sys.argv[1]), load_game(sys.argv[2]))))
