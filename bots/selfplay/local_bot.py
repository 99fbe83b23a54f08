"""A bot that thinks in this process."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from ...games import Game, State
from .. import timing
from ..chooser import MoveChooser
from ..learned import Learned
from ..search.deepening import Report
from ..spec import BotSpec
from ..turn import Answer, Forfeit, Turn
from ..user.loader import crash, fault_of_rules


class LocalBot:
    """It keeps to its own `ms`. Every method raises `Forfeit` for the bot's fault, and `BrokenGame` for the rules'."""

    def __init__(self, spec: BotSpec, game: Game, learned: Learned, translates: bool = True) -> None:
        self._spec = spec
        with self._blame():
            self._chooser = learned.given_to(MoveChooser(spec))
            if translates:
                self._chooser.translate(game)

    def forget(self) -> None:
        self._chooser.forget()

    def answer(self, state: State, turn: Turn) -> Answer:
        with self._blame():
            return self._chooser.answer(state, self._limited(turn))

    def search(self, state: State, turn: Turn) -> Report:
        with self._blame():
            return self._chooser.search(state, self._limited(turn))

    def _limited(self, turn: Turn) -> Turn:
        ms = self._spec.ms
        return turn.within(timing.fixed(ms)) if ms is not None and ms < (turn.hard_ms or math.inf) else turn

    @contextmanager
    def _blame(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            path = self._spec.path
            fault = error if isinstance(error, Forfeit) else fault_of_rules(error, path) or crash(error, path)
            if isinstance(fault, Forfeit):
                fault = Forfeit(fault.reason, f"{self._spec.name} failed: {fault.detail}", fault.log)
            raise fault from None
