"""Chooses moves for `search`, `random` and a user's file, in whichever process it is made."""

import math
import random
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..games import BrokenGame, State
from ..games.contract import depends_on_history
from ..games.user.adapter import AdaptedPosition, NotANumber, position_of, vector_position_of
from ..games.user.scoring.margins import MarginScale
from .book import entries
from .search.algorithms import best_suited, objection
from .search.chance.deepening import think_with_chance
from .search.chance.expectiminimax import Expectiminimax
from .search.deepening import Report, think
from .search.multiplayer.deepening import think_maxn
from .search.multiplayer.maxn import MaxN
from .search.multiplayer.paranoid import Paranoid
from .search.multiplayer.vector_table import VectorTable
from .search.playouts import Playouts
from .search.stopping import Limit
from .search.table import TranspositionTable
from .spec import DEFAULT_HASH_MIB, BotSpec
from .turn import Answer, BookEntry, Turn
from .user.loader import load_bot_file, run_choose

OnDepth = Callable[[Report], None]
Interrupted = Callable[[int], bool]  # is told the nodes visited so far, and stops the search by returning true


def _ignore(_: object) -> None:
    pass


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
        self._searched: object = None  # the position of the latest search
        self._scales: defaultdict[str, MarginScale] = defaultdict(MarginScale)  # by game, for the table's entries

    def line_searched(self) -> list[str]:
        """After a user's code has failed in a search, return the moves that led there from the turn's position."""
        position = self._searched.first_copy if isinstance(self._searched, AdaptedPosition) else None
        return [] if position is None else position.line()

    def forget(self) -> None:
        """Empty the tables, so that a match does not depend on those before it."""
        self._table.clear()
        self._vectors.clear()
        self._scales.clear()

    def answer(
        self, state: State, turn: Turn, offer: Callable[[Answer], None] = _ignore, stop: Interrupted | None = None
    ) -> Answer:
        """Choose a move in the bot's own way. `offer` is given each better move as it is found."""
        if self._spec.plays_at_random(turn.game):
            return Answer(random.choice(turn.legal))
        if self._choose is not None:
            return run_choose(self._choose, state, turn, offer)
        report, entry = self.search_with_book(state, turn, lambda each: offer(Answer(each.move, each.info())), stop)
        return Answer(report.move, report.info(), entry)

    def search_with_book(
        self, state: State, turn: Turn, on_depth: OnDepth = _ignore, stop: Interrupted | None = None
    ) -> tuple[Report, BookEntry | None]:
        """Search on from the turn's book entry, if any. It also gives a better entry, if the turn asks for one."""
        if not (turn.book_entry or turn.remember) or depends_on_history(state):
            return self.search(state, turn, on_depth, stop), None
        position = position_of(state) if best_suited(state) == "alphabeta" and not state.has_chance else None
        stored = None
        if turn.book_entry is not None:
            stored = entries.report_of(turn.book_entry)
            on_depth(stored)
            if _is_final(stored) or stored.depth >= (self._spec.handicap(turn.game).depth or math.inf):
                return stored, None
            if position is not None:
                entries.restore_branches(turn.book_entry, position, self._table, _salt(turn))

        finished: list[Report] = []  # Only a depth that was searched to its end is fit for the book.

        def on_finished_depth(report: Report) -> None:
            if stored is None or _is_better(report, stored):
                finished.append(report)
                on_depth(report)

        report = self.search(state, turn, on_finished_depth, stop)
        if stored is not None and not _is_better(report, stored):
            return replace(stored, nodes=report.nodes, ms=report.ms), None
        if not (finished and turn.remember):
            return report, None
        return report, entries.entry_of(finished[-1], position, self._table, _salt(turn))

    def search(self, state: State, turn: Turn, on_depth: OnDepth = _ignore, stop: Interrupted | None = None) -> Report:
        algorithm = self._spec.algorithm or best_suited(state)
        if why := objection(algorithm, state):
            raise ValueError(why)
        handicap = self._spec.handicap(turn.game)
        limit = Limit(handicap.depth, handicap.nodes, turn.soft_ms, turn.hard_ms)
        evaluated = self._evaluate is not None or type(state).evaluate is not State.evaluate
        # Seeded by the moves so far, so that a position that comes round again may be left another way.
        playouts = None if evaluated else Playouts(state, zlib.crc32(repr(turn.moves).encode()))
        scale = self._scales[turn.game]
        if state.has_chance:
            self._searched = vector = vector_position_of(state, self._evaluate)
            kind = MaxN if algorithm == "maxn" and state.players > 1 else Expectiminimax
            search = partial(think_with_chance, kind, vector, limit, self._vectors)
        elif algorithm == "maxn":
            self._searched = vector = vector_position_of(state, self._evaluate)
            search = partial(think_maxn, vector, limit, self._vectors)
        elif algorithm == "paranoid" and best_suited(state) != "alphabeta":
            self._searched = vector = vector_position_of(state, self._evaluate, scale)
            search = partial(think, Paranoid(vector, state.turn), limit, self._table)
        else:
            self._searched = position = position_of(state, self._evaluate, scale)
            search = partial(think, position, limit, self._table)
        try:
            return search(salt=_salt(turn), playouts=playouts, on_depth=on_depth, interrupted=stop)
        except NotANumber as error:
            if self._evaluate is None:
                raise BrokenGame(f"the game's {error}") from None
            raise TypeError(str(error)) from None


def _is_final(report: Report) -> bool:
    """Whether more search has nothing to add. A win that is proved but only a bound may yet be bettered."""
    return report.proved and report.bound is None


def _is_better(report: Report, stored: Report) -> bool:
    return _is_final(report) or (report.proved, report.depth) > (stored.proved, stored.depth)


def _salt(turn: Turn) -> int:
    """Keeps the keys of different games apart in one table."""
    return zlib.crc32(turn.game.encode())
