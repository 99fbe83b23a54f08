"""Times a user's rules, and says what their speed means for the bots that play them."""

import math
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from ...games import Game, State
from ...games.contract import open_moves, played
from ...games.lines import History
from ...games.random_play import random_move
from ...games.text import counted
from .. import timing
from ..chooser import MoveChooser
from ..spec import parse_bot
from ..turn import Turn

T = TypeVar("T")

_MATCHES = 20
_MOST_PLIES = 300
_SAMPLING_S = 1
_STAGE_PLIES = 10  # A game is often slow in only one stage, which a mean over whole matches would hide.
_LONGEST_SEARCH_MS = 5000


@dataclass(frozen=True)
class Speed:
    """The figures for the stage of a match in which it takes longest to look at every move."""

    ply: int
    choices: int
    ms: dict[str, float]  # for one call in Python, by the name of the method
    move_ms: int
    depth: int  # what the built-in search finishes there in `move_ms`
    proved: bool
    line: list[str]  # the moves that lead to a typical position of it
    has_chance: bool = False

    def notes_if_translated(self) -> list[str]:
        """Python's times for each method would mislead, since translation gains far more for some than for others."""
        return [f"It is slowest {self._place()}. {self._sight()}"]

    def notes_for_python(self) -> list[str]:
        times = ", ".join(f"{name}() {_duration(ms)}" for name, ms in self.ms.items())
        position_ms, slowest = sum(self.ms.values()), max(self.ms, key=lambda name: self.ms[name])
        rate = float(f"{1000 / position_ms:.2g}")  # to two figures
        notes = [
            f"Speed, where it is slowest ({self._place()}): {times}.",
            f"That is about {rate:,g} positions a second. {self._sight()}",
        ]
        if not self.proved:
            share = self.ms[slowest] / position_ms
            notes.append(f"{slowest}() takes {share:.0%} of the time, so make it quicker if bots are to see further.")
        if not (self.proved or self.depth):
            seconds = math.ceil(2 * self.choices * position_ms / 1000)
            notes.append(f"Until then, give them --move-time {seconds}s or more, or they cannot try every move once.")
        return notes

    def _place(self) -> str:
        if self.has_chance:
            return f"after about {self.ply} plies, with {self.choices} moves or outcomes"
        return f"after about {self.ply} moves, with {self.choices} to choose from"

    def _sight(self) -> str:
        sight = "sees the end" if self.proved else f"looks {counted(self.depth, 'move')} ahead"
        return f"In {self.move_ms} ms the built-in search {sight} there."


@dataclass(frozen=True)
class _Sample:
    line: list[str]
    state: State
    legal: list[str]
    ms: dict[str, float]


def measure_speed(game: Game, move_ms: int) -> Speed:
    """The figures are medians along random matches. Raises `BrokenGame`."""

    def cost(sample: _Sample) -> float:
        return len(sample.legal) * sum(sample.ms.values())

    move_ms = min(move_ms, _LONGEST_SEARCH_MS)
    with game.guard():
        stage = max(_samples_by_stage(game), key=lambda samples: statistics.median_low(map(cost, samples)))
        typical = sorted(stage, key=cost)[len(stage) // 2]
        turn = Turn("", game.id, None, typical.line, typical.legal, typical.state.turn)
        report = MoveChooser(parse_bot("search")).search(typical.state, turn.within(timing.for_one_move(move_ms)))
    ms = {name: statistics.median(each.ms[name] for each in stage) for name in typical.ms}
    line, has_chance = typical.line, game.initial.has_chance
    return Speed(len(line), len(typical.legal), ms, move_ms, report.depth, report.proved, line, has_chance)


def _samples_by_stage(game: Game) -> list[list[_Sample]]:
    stages: defaultdict[int, list[_Sample]] = defaultdict(list)
    chance, deadline_s = random.Random(0), time.monotonic() + _SAMPLING_S
    for _ in range(_MATCHES):
        state, line, history = game.start(), list[str](), History.beginning_at(game.start())
        while len(line) < _MOST_PLIES and (not stages or time.monotonic() < deadline_s):
            ms: dict[str, float] = {}
            legal, ms["moves"] = _timed(open_moves, state)
            if not legal:
                break
            move = random_move(state, legal, chance)
            after, ms["play"] = _timed(played, state, move)
            if type(game.initial).evaluate is not State.evaluate:
                _, ms["evaluate"] = _timed(state.evaluate, state.turn)
            stages[len(line) // _STAGE_PLIES].append(_Sample(line, state, legal, ms))
            (history, state), line = history.adding(after), [*line, move]
    return list(stages.values())


def _timed(function: Callable[..., T], *arguments: object) -> tuple[T, float]:
    started_ns = time.perf_counter_ns()
    result = function(*arguments)
    return result, max(time.perf_counter_ns() - started_ns, 1) / 1e6


def _duration(ms: float) -> str:
    return f"{ms * 1000:.0f} µs" if ms < 1 else f"{ms:.1f} ms"
