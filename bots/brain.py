"""Chooses moves for `search`, `random` and a user's file, in whichever process it is made."""

from __future__ import annotations

import random
import zlib
from collections.abc import Callable

from ..games import State
from ..games.adapter import position_of
from .deepening import Report, think
from .limits import Limit
from .spec import DEFAULT_HASH_MIB, BotSpec
from .table import Table
from .turn import Answer, Turn
from .userfile import load_bot_file, run_choose


class Brain:
    def __init__(self, spec: BotSpec) -> None:
        """Raises `Forfeit` if a user's file does not load."""
        module = load_bot_file(spec.path, spec.folder, spec.must_choose) if spec.path else None
        self._spec = spec
        self._choose = getattr(module, "choose", None)
        self._evaluate = getattr(module, "evaluate", None)
        self.searches = spec.kind != "random" and self._choose is None
        size = DEFAULT_HASH_MIB if spec.hash is None else spec.hash
        self._table = Table(size if self.searches else 0)

    def forget(self) -> None:
        """So that a match does not depend on those before it."""
        self._table.clear()

    def answer(
        self,
        state: State,
        turn: Turn,
        offer: Callable[[Answer], None],
        interrupted: Callable[[int], bool] | None = None,
    ) -> Answer:
        """`offer` is given each better move on the way."""
        if self._spec.kind == "random" or random.randrange(100) < self._spec.slip:
            return Answer(random.choice(turn.legal))
        if self._choose is not None:
            return run_choose(self._choose, state, turn, offer)
        report = self.search(state, turn, lambda report: offer(Answer(report.move, report.info())), interrupted)
        return Answer(report.move, report.info())

    def search(
        self, state: State, turn: Turn, on_depth: Callable[[Report], None], interrupted: Callable[[int], bool] | None
    ) -> Report:
        limit = Limit(self._spec.depth, self._spec.nodes, turn.soft_ms, turn.hard_ms)
        position = position_of(state, self._evaluate)
        salt = zlib.crc32(turn.game.encode())
        return think(position, limit, self._table, salt=salt, on_depth=on_depth, interrupted=interrupted)
