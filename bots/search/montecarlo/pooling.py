"""Root parallelism: each thread grows a tree of its own, and the leader adds up what they find of the root's moves.

Proofs are not pooled. The leader reports only those whose lines it has in its own tree.
"""

from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from .search import MonteCarlo
from .tree import ROOT


class Findings(NamedTuple):
    """All that one thread has found in its search of a position. Moves are texts, since their codes are its own."""

    moves: list[str]
    tallies: Sequence[float]  # a row for each of the moves
    ended: int
    record: list[str]
    record_utility: float


def findings_of(search: MonteCarlo) -> Findings:
    record = list(map(search.position.move_text, search.line.record_line()))
    tallies = array("d", bytes(search.tallies))
    return Findings(list(_children_by_move(search)), tallies, search.ended, record, search.line.record_utility)


class Pool:
    def __init__(self, search: MonteCarlo, latest: Callable[[], Mapping[int, Findings]]) -> None:
        """`latest` gives those of each other thread, by its number."""
        self._search, self._latest = search, latest
        self._counted: dict[int, Findings] = {}

    def gather(self) -> None:
        """Add to the search what the others have found since the last time. It must be between two runs."""
        search, size = self._search, self._search.tally_size
        children = _children_by_move(search)
        for thread, found in self._latest().items():
            counted = self._counted.get(thread) or found._replace(tallies=[0] * len(found.tallies), ended=0)
            self._counted[thread] = found
            news = [now - before for now, before in zip(found.tallies, counted.tallies, strict=True)]
            for row, move in enumerate(found.moves):
                if news[row * size]:
                    search.add_simulations(children[move], news[row * size : (row + 1) * size])
            search.ended += found.ended - counted.ended
        best = max(self._counted.values(), key=lambda each: (bool(each.record), each.record_utility), default=None)
        if best and best.record and (not search.line.record_line() or best.record_utility > search.line.record_utility):
            search.try_line(best.record)


def _children_by_move(search: MonteCarlo) -> dict[str, int]:
    return {search.position.move_text(search.tree.moves[child]): child for child in search.tree.children(ROOT)}
