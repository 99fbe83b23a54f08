"""Directs the learners on all cores, and measures what they have gained as they go."""

import math
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from ...games import Game
from ...games.learning.weights import Weights
from ...games.native.positions import NativeRules
from ...processes.forks import in_forks
from .learner import Learner, Spell

STAGES = 10

_SPELL_S = 0.1
_RECENT_KEPT = 0.95  # from one spell to the next
_LARGE_LEAD = 150  # Elo
_COMPARING_SHARE = 0.1  # of one core's time


@dataclass(frozen=True)
class _Learn:
    rate: float
    seed: int  # for the learner, if this is its first job


@dataclass(frozen=True)
class _Compare:
    seconds: float


@dataclass(frozen=True)
class Stage:
    """A point on the curve of strength."""

    seconds: float  # since this training began
    matches: int
    elo: float  # gained since then, looking one move ahead


class Trainer:
    def __init__(self, game: Game, weights: Weights, native: NativeRules | None, cores: int, seed: int) -> None:
        self.stages: list[Stage] = []
        self.total, self.recent = Spell(), Spell()  # in this training, and in its last seconds
        self._began_with, self._cores = weights, cores
        self._network, self._newer, self._older = (weights.blank_network() for _ in range(3))
        for network in (self._network, self._older):
            network.load(weights.values)
        self._new_learner = partial(Learner, game, weights, self._network, native)
        self._learner: Learner | None = None  # each process makes its own
        self._rng = random.Random(seed)
        self._older_elo, self._is_comparing = 0.0, False

    def weights(self) -> Weights:
        """As they are now, even if the training was interrupted."""
        before, recent = self._began_with, self.recent
        surprise = math.sqrt(recent.squared_surprise / recent.plies) if recent.plies else math.nan
        return replace(
            before,
            values=self._network.to_bytes(),
            seconds=before.seconds + self.total.seconds,
            matches=before.matches + self.total.matches,
            surprise=max(surprise, 0.01) if math.isfinite(surprise) else before.surprise,
        )

    def run(self, seconds: float) -> Iterator[None]:
        """Train for so long. It yields several times a second, and `stages` grows meanwhile. Raises `BrokenGame`."""
        started_s = time.monotonic()
        jobs = self._jobs(started_s, seconds)
        with closing(in_forks(self._work, jobs, self._cores, started_s + 1.05 * seconds + 0.2)) as results:
            for result in results:
                if isinstance(result, Spell):
                    self.total, self.recent = _sum(self.total, result), _sum(self.recent, result, _RECENT_KEPT)
                else:
                    self._add_stage(time.monotonic() - started_s, _elo(result))
                yield

    def _add_stage(self, seconds: float, lead: float) -> None:
        """A large lead is hard to measure, so the later stages are then measured against this one."""
        self.stages.append(Stage(seconds, self.total.matches, self._older_elo + lead))
        if lead > _LARGE_LEAD:
            self._older.load(self._newer.to_bytes())
            self._older_elo += lead
        self._is_comparing = False

    def _jobs(self, started_s: float, seconds: float) -> Iterator[_Learn | _Compare]:
        """The steps shrink to nothing by the end. They begin smaller where there is much earlier training to keep."""
        new_s, stages = seconds * self._cores, 0
        first_rate = math.sqrt(new_s / (new_s + self._began_with.seconds))
        while stages < STAGES:
            done = (time.monotonic() - started_s) / seconds
            if done * STAGES >= stages + 1 and not self._is_comparing and self.total.matches:
                stages, self._is_comparing = math.floor(done * STAGES), True
                self._newer.load(self._network.to_bytes())
                yield _Compare(_COMPARING_SHARE * seconds / STAGES)
            else:
                yield _Learn(first_rate * max(1 - done, 0.01), self._rng.getrandbits(64))

    def _work(self, job: _Learn | _Compare) -> Spell | Counter[float]:
        if isinstance(job, _Learn):
            self._learner = self._learner or self._new_learner(job.seed)
            return self._learner.learn(_SPELL_S, job.rate)
        self._learner = self._learner or self._new_learner(0)
        return self._learner.compare(self._newer, self._older, job.seconds)


def _sum(old: Spell, new: Spell, kept: float = 1) -> Spell:
    """`kept` is how much the old one still counts."""
    return Spell(
        kept * old.seconds + new.seconds,
        round(kept * old.matches) + new.matches,
        round(kept * old.plies) + new.plies,
        kept * old.squared_surprise + new.squared_surprise,
        new.is_native,
    )


def _elo(scores: Counter[float]) -> float:
    """One draw is added, so that it is always finite."""
    points = sum(score * count for score, count in scores.items())
    return 400 * math.log10((points + 0.5) / (scores.total() - points + 0.5))
