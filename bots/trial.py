"""Tries a bot as a ladder would run it, and says in its author's terms what would cost it matches."""

from __future__ import annotations

import asyncio
import inspect
import math
import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field

from ..games import BrokenGame, Game, State
from ..games.builtin import BuiltinState
from ..games.contract import open_moves, played, utilities_of
from ..games.playout import playout
from ..games.state import list_moves
from . import timing
from .crew import Crew
from .host import make_crew
from .spec import BotSpec
from .turn import Forfeit, Turn
from .userfile import crash, load_bot_file

_MOST_TURNS = 24  # of the bot's, in one match
_MARGIN_MS = 50
_TRIES = 3  # a busy machine can make any one move late
_HUNG_S = 3

_SAMPLES = 400
_SAMPLING_S = 4
_SURE = 4  # standard errors


@dataclass
class Trial:
    faults: list[str] = field(default_factory=list)
    moves: int = 0
    slowest_ms: float = 0


async def try_bot(spec: BotSpec, game: Game, move_ms: int) -> Trial:
    """A match against random play from each seat. Raises `BrokenGame`."""
    trial, chance = Trial(), random.Random(0)
    try:
        async with make_crew(spec, 1) as crew:
            for seat in range(game.seats):
                if not trial.faults:
                    await _play_match(trial, crew, game, seat, move_ms, chance)
    except Forfeit as forfeit:
        trial.faults.append(f"it does not start: {forfeit}\n{forfeit.log}".rstrip())
    return trial


async def _play_match(trial: Trial, crew: Crew, game: Game, seat: int, move_ms: int, chance: random.Random) -> None:
    state, line, match, turns = game.start(), list[str](), f"trial-{seat}", 0
    while turns < _MOST_TURNS and len(line) < 1000:
        with game.guard():
            legal = open_moves(state)
        if not legal:
            break
        move = chance.choice(legal)
        if state.turn == seat:
            turn = Turn(match, game.id, None, line[:], legal, seat, **vars(timing.for_one_move(move_ms)))
            try:
                move, ms = await _timed_move(crew, turn, move_ms)
            except Forfeit as forfeit:
                if forfeit.reason == "aborted":
                    raise BrokenGame(str(forfeit), forfeit.log) from None
                place = f"after {list_moves(line, 300)}" if line else "at the start"
                return trial.faults.append(f"{place}: {forfeit}\n{forfeit.log}".rstrip())
            turns, trial.moves, trial.slowest_ms = turns + 1, trial.moves + 1, max(trial.slowest_ms, ms)
        with game.guard():
            state = played(state, move)
        line.append(move)
    crew.tidy(match, over=True)
    await crew.ready()


async def _timed_move(crew: Crew, turn: Turn, move_ms: int) -> tuple[str, float]:
    """Raises `Forfeit`, for a late move too."""
    advice = "watch clock.remaining_ms(), or yield a move early and better ones later"
    started_s = 0.0

    def begin(_: int) -> Turn:
        nonlocal started_s
        started_s = time.perf_counter()
        return turn

    for _ in range(_TRIES):
        try:
            async with asyncio.timeout(_HUNG_S + 2 * move_ms / 1000):
                answer = await crew.think(turn.match, begin)
        except TimeoutError:
            waited = f"it had given no move after {time.perf_counter() - started_s:.0f} s"
            raise Forfeit("crashed", f"{waited}, with a deadline of {move_ms} ms; {advice}") from None
        ms = (time.perf_counter() - started_s) * 1000
        if ms <= move_ms + _MARGIN_MS:
            return answer.move, ms
    raise Forfeit(
        "crashed", f"it took {ms:.0f} ms, with a deadline of {move_ms} ms, so it would lose on time; {advice}"
    )


def evaluation_faults(spec: BotSpec, game: Game) -> list[str]:
    """Runs the file in this process. Beside a `choose`, only an `evaluate(state, seat)` is taken to be ours to call."""
    assert spec.path is not None
    try:
        with redirect_stdout(sys.stderr):
            module = load_bot_file(spec.path, spec.folder, must_choose=False)
            evaluate = getattr(module, "evaluate", None)
            if evaluate is None or (
                hasattr(module, "choose") and [*inspect.signature(evaluate).parameters][1:] != ["seat"]
            ):
                return []
            return sign_faults(game, evaluate)
    except BrokenGame:
        raise
    except (Exception, SystemExit) as error:
        forfeit = error if isinstance(error, Forfeit) else crash(error, spec.path)
        return [f"evaluate failed: {forfeit}\n{forfeit.log}".rstrip()]


def sign_faults(game: Game, evaluate: Callable[[State, int], float]) -> list[str]:
    """Late in random play, a seat that is given a higher number should not go on to do worse."""
    samples = _late_positions(game)
    estimates = [[float(evaluate(state, seat)) for state, _ in samples] for seat in range(game.seats)]
    if game.seats == 2 and game.initial.zero_sum and estimates[0] == estimates[1] and len({*estimates[0]}) > 1:
        return ["evaluate gives both seats the same number; it must be higher when the position is better for `seat`"]
    flipped = [
        str(seat)
        for seat in range(game.seats)
        if _agreement(estimates[seat], [outcome[seat] for _, outcome in samples]) < -_SURE
    ]
    if not flipped:
        return []
    whom = "" if len(flipped) == game.seats else f" for seat {' and '.join(flipped)}"
    return [
        f"the sign of evaluate looks flipped{whom}: in {len(samples)} random matches, the higher its number for a "
        "seat, the worse that seat did. Higher must be better for `seat`"
    ]


def _late_positions(game: Game) -> list[tuple[State, tuple[float, ...]]]:
    """Each with how its match ended. Where random play mostly draws, a built-in evaluation stands in for that."""
    chance, deadline_s = random.Random(0), time.monotonic() + _SAMPLING_S
    samples: list[tuple[State, tuple[float, ...]]] = []
    with game.guard():
        while len(samples) < _SAMPLES and time.monotonic() < deadline_s:
            *before, end = playout(game.start(), chance)
            outcome = utilities_of(end) if end.is_over() else (0,) * game.seats
            samples.append((chance.choice(before[2 * len(before) // 3 :] or [end]), outcome))
    if isinstance(game.initial, BuiltinState) and 2 * sum(not any(each) for _, each in samples) > len(samples):
        return [(state, tuple(map(state.evaluate, range(game.seats)))) for state, _ in samples]
    return samples


def _agreement(ours: list[float], theirs: list[float]) -> float:
    """Spearman's correlation, in standard errors."""
    try:
        return statistics.correlation(_ranks(ours), _ranks(theirs)) * math.sqrt(len(ours) - 1)
    except statistics.StatisticsError:  # one of them never varies
        return 0


def _ranks(values: list[float]) -> list[float]:
    places: defaultdict[float, list[int]] = defaultdict(list)
    for place, value in enumerate(sorted(values)):
        places[value].append(place)
    return [statistics.fmean(places[value]) for value in values]
