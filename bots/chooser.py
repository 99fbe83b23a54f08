"""Chooses moves for `search`, `random` and a user's file, in whichever process it is made."""

from __future__ import annotations

import math
import random
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..games import BrokenGame, State
from ..games.user.adapter import NotANumber, position_of, vector_position_of
from ..games.user.margins import MarginScale
from .book import entries
from .search.algorithms import best_suited, objection
from .search.deepening import Report, think
from .search.multiplayer.deepening import think_maxn
from .search.multiplayer.paranoid import Paranoid
from .search.multiplayer.vector_table import VectorTable
from .search.playouts import Playouts
from .search.stopping import Limit
from .search.table import TranspositionTable
from .spec import DEFAULT_HASH_MIB, BotSpec
from .turn import Answer, Turn
from .user.loader import load_bot_file, run_choose


class MoveChooser:
    def __init__(self, spec: BotSpec) -> None:
        """Raises `Forfeit` if a user's file does not load."""
        module = load_bot_file(spec.path, spec.folder, spec.must_choose) if spec.path else None
        self._spec = spec
        self._choose = getattr(module, "choose", None)
        self._evaluate = getattr(module, "evaluate", None)
        self.searches = spec.kind != "random" and self._choose is None
        size = DEFAULT_HASH_MIB if spec.hash is None else spec.hash
        self._table = TranspositionTable(size if self.searches else 0)
        self._vectors = VectorTable(size)
        self._scales: defaultdict[str, MarginScale] = defaultdict(MarginScale)  # by game, for the table's entries

    def forget(self) -> None:
        """So that a match does not depend on those before it."""
        self._table.clear()
        self._vectors.clear()
        self._scales.clear()

    def answer(
        self,
        state: State,
        turn: Turn,
        offer: Callable[[Answer], None],
        interrupted: Callable[[int], bool] | None = None,
    ) -> Answer:
        """`offer` is given each better move on the way."""
        if self._spec.kind == "random" or random.randrange(100) < (self._spec.at(turn.game).slip or 0):
            return Answer(random.choice(turn.legal))
        if self._choose is not None:
            return run_choose(self._choose, state, turn, offer)
        report, finding = self.study(state, turn, lambda report: offer(Answer(report.move, report.info())), interrupted)
        return Answer(report.move, report.info(), finding)

    def study(
        self, state: State, turn: Turn, on_depth: Callable[[Report], None], interrupted: Callable[[int], bool] | None
    ) -> tuple[Report, entries.BookEntry | None]:
        """Search, starting from the turn's stored finding. It also gives a better one, if the turn asks for that."""
        if not (turn.finding or turn.remember) or not entries.stands_alone(state):
            return self.search(state, turn, on_depth, interrupted), None
        position = position_of(state) if best_suited(state) == "alphabeta" else None
        known = whole = None
        if turn.finding is not None:
            on_depth(known := entries.report_of(turn.finding))
            if _is_final(known) or known.depth >= (self._spec.at(turn.game).depth or math.inf):
                return known, None
            if position is not None:
                entries.seed(turn.finding, position, self._table, _salt(turn))

        def is_news(report: Report) -> bool:
            return known is None or _is_final(report) or (report.proved, report.depth) > (known.proved, known.depth)

        def on_whole_depth(report: Report) -> None:
            nonlocal whole
            if is_news(report):
                on_depth(whole := report)

        report = self.search(state, turn, on_whole_depth, interrupted)
        if known is not None and not is_news(report):
            return replace(known, nodes=report.nodes, ms=report.ms), None
        return report, entries.entry_of(whole, position, self._table, _salt(turn)) if whole and turn.remember else None

    def search(
        self, state: State, turn: Turn, on_depth: Callable[[Report], None], interrupted: Callable[[int], bool] | None
    ) -> Report:
        algorithm = self._spec.algorithm or best_suited(state)
        if why := objection(algorithm, state):
            raise ValueError(why)
        spec = self._spec.at(turn.game)
        limit = Limit(spec.depth, spec.nodes, turn.soft_ms, turn.hard_ms)
        evaluated = self._evaluate is not None or type(state).evaluate is not State.evaluate
        # Seeded by the moves so far, so that a position that comes round again may be left another way.
        playouts = None if evaluated else Playouts(state, zlib.crc32(repr(turn.moves).encode()))
        scale = self._scales[turn.game]
        if algorithm == "maxn":
            search = partial(think_maxn, vector_position_of(state, self._evaluate), limit, self._vectors)
        elif algorithm == "paranoid" and best_suited(state) != "alphabeta":
            sides = Paranoid(vector_position_of(state, self._evaluate, scale), state.turn)
            search = partial(think, sides, limit, self._table)
        else:
            search = partial(think, position_of(state, self._evaluate, scale), limit, self._table)
        try:
            return search(salt=_salt(turn), playouts=playouts, on_depth=on_depth, interrupted=interrupted)
        except NotANumber as error:
            if self._evaluate is None:
                raise BrokenGame(f"the game's {error}") from None
            raise TypeError(str(error)) from None


def _is_final(report: Report) -> bool:
    """A proved win that may be bettered is not."""
    return report.proved and report.bound is None


def _salt(turn: Turn) -> int:
    return zlib.crc32(turn.game.encode())
