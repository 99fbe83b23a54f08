"""Keeps a Monte Carlo search from one move of a match to the next."""

import zlib
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from ....games.fast.position import Position
from .search import MonteCarlo

_MOST_PLIES_BETWEEN = 64


class KeptSearch:
    """It holds one search, so that the memory is that of one tree however many matches a bot plays."""

    def __init__(self, mib: int) -> None:
        self._mib = mib
        self._kept: tuple[Hashable, list[str], MonteCarlo] | None = None

    def clear(self) -> None:
        self._kept = None

    @contextmanager
    def at(self, position: Position, origin: Hashable, moves: Sequence[str], thread: int = 0) -> Iterator[MonteCarlo]:
        """Give a search of a fresh `position`, to which `moves` have led. It is kept unless an exception ends it.

        `origin` stands for the rules and the start. Each `thread` makes other simulations.
        """
        # Seeded by the moves so far, so that a position that comes round again may be left another way.
        seed = zlib.crc32(repr(moves).encode(), thread)
        search = self._take(position, origin, list(moves)) or MonteCarlo(position, self._mib, seed)
        yield search
        self._kept = origin, list(moves), search

    def _take(self, position: Position, origin: Hashable, moves: list[str]) -> MonteCarlo | None:
        if self._kept is None:
            return None
        (old_origin, old_moves, search), self._kept = self._kept, None
        since = moves[len(old_moves) :]
        follows = old_origin == origin and moves[: len(old_moves)] == old_moves and len(since) <= _MOST_PLIES_BETWEEN
        return search if follows and search.advance(since, position) else None
