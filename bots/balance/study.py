"""Surveys a game, plans its matches, and plays them until the time is up."""

import time
from collections.abc import Callable, Generator, Hashable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from statistics import fmean
from typing import TypeVar

from ...games import Game
from ...processes.forks import in_forks
from ..learned import Learned
from ..selfplay.local_bot import LocalBot
from ..selfplay.match import Result
from ..selfplay.runner import play_fixtures
from ..spec import BotSpec
from ..turn import Forfeit
from .plan import STEP, Plan, is_plain, make_plan
from .report import line_of
from .survey import NoChoice, survey
from .worth import sound_move

T = TypeVar("T")

_SURVEY_SHARE = 0.025  # of the time, for each of its steps
_PILOT_MATCHES = 4
_MOST_REPEATS = 300  # in a row, after which the game has nothing new to show
_MOST_MATCHES = 20_000


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Study:
    """The user's code runs only in forks, so that the deadline holds however slow it is."""

    game: Game
    bot: BotSpec
    learned: Learned
    deadline_s: float
    cores: int

    def plan(self, nodes: int | None, most_plies: int | None) -> Plan:
        """Raises `OutOfTime` and `NoChoice`, and what `play_fixtures` does."""
        translates = self._translate()
        ms = self._left_s() * 1000 * _SURVEY_SHARE
        found = self._in_fork(
            lambda: survey(self.game, LocalBot(self.bot, self.game, self.learned, translates), ms), self._left_s()
        )
        draft = make_plan(found, self._left_s() * self.cores, nodes, most_plies)
        if nodes is not None:
            return draft
        found = replace(found, choices=max(found.choices, self._choices_of_bots(draft)))
        return replace(
            make_plan(found, self._left_s() * self.cores, nodes, most_plies), random_plies=draft.random_plies
        )

    def results(self, plan: Plan, seed: int, plain_matches: int | None) -> Generator[Result, None, None]:
        """Close it if you stop early."""
        makers = [partial(self._bot, plan, nodes) for nodes in (plan.nodes, *plan.levels)]
        vetter = cache(makers[0])
        results = play_fixtures(
            self.game,
            makers,
            plan.fixtures(seed, plain_matches),
            self.cores,
            self.deadline_s,
            lambda state, turn: sound_move(vetter(), state, turn),
        )
        seen: set[Hashable] = set()
        repeats = 0
        with closing(results):
            for count, result in enumerate(results, 1):
                yield result
                line = hash((result.fixture.seating, line_of(result)))
                repeats = repeats + 1 if line in seen and not self.game.initial.has_chance else 0
                seen.add(line)
                if repeats >= _MOST_REPEATS or count >= _MOST_MATCHES:
                    return

    def _choices_of_bots(self, draft: Plan) -> float:
        """Bots may play far longer than random movers do, so the weakest level plays a few matches."""
        fixtures = islice(filter(is_plain, draft.fixtures(0, None)), _PILOT_MATCHES)
        deadline_s = time.monotonic() + self._left_s() * 2 * _SURVEY_SHARE
        weakest = partial(self._bot, draft, draft.levels[0])
        results = play_fixtures(self.game, [weakest], fixtures, 1, deadline_s)
        counts = [sum(count > 1 for count in each.branching) for each in results]
        return fmean(counts or [STEP * draft.survey.choices])

    def _bot(self, plan: Plan, nodes: int) -> LocalBot:
        table_mib = min(1 + nodes // 20_000, 64)  # a larger table would take longer to empty than to use
        spec = replace(self.bot, nodes=nodes, hash=table_mib if self.bot.hash is None else self.bot.hash)
        return LocalBot(spec, self.game, self.learned, plan.survey.native)

    def _translate(self) -> bool:
        """Fill the cache, and return whether that took less than half of the time."""
        try:
            return self._in_fork(lambda: bool(LocalBot(self.bot, self.game, self.learned)), self._left_s() / 2)
        except OutOfTime:
            return False

    def _in_fork(self, work: Callable[[], T], most_s: float) -> T:
        def guarded(_: None) -> T:
            with self.game.guard(Forfeit, NoChoice):
                return work()

        for result in list(in_forks(guarded, [None], 1, time.monotonic() + most_s)):
            return result
        raise OutOfTime

    def _left_s(self) -> float:
        return max(0.001, self.deadline_s - time.monotonic())
