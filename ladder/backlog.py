"""The fixtures that are still to be played, kept so that the next is found without going through them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from .schedule import Fixture

_WORD = 256  # bits


def _bits(number: int) -> Iterator[int]:
    """Give the places of its ones, the lowest first. It goes a word at a time, since a step on all of it is slow."""
    offset = 0
    while number:
        zeros = (number & -number).bit_length() - 1
        offset, number = offset + zeros, number >> zeros
        word = number & ((1 << _WORD) - 1)
        while word:
            yield offset + (word & -word).bit_length() - 1
            word &= word - 1
        offset, number = offset + _WORD, number >> _WORD


class Backlog:
    """A set of fixtures is an int here, with one bit for each fixture's number.

    So a question costs one operation for each entrant, however many fixtures wait for those who are away or busy.
    """

    def __init__(self) -> None:
        self._by_entrant: defaultdict[int, int] = defaultdict(int)
        self._all = 0

    def add(self, fixture: Fixture) -> None:
        bit = 1 << fixture.number
        self._all |= bit
        for entrant in fixture.players:
            self._by_entrant[entrant] |= bit

    def discard(self, fixture: Fixture) -> None:
        others = ~(1 << fixture.number)
        self._all &= others
        for entrant in fixture.players:
            self._by_entrant[entrant] &= others

    def count(self, entrants: Set[int]) -> int:
        """Count the fixtures that have all their players among `entrants`."""
        return self._among(entrants).bit_count()

    def numbers(self, entrants: Set[int], free: Set[int], awaited: Iterable[int] = ()) -> Iterator[int]:
        """Give, in order, the fixtures among `entrants` whose players are all `free`, or that have an `awaited` one.

        The caller may take entrants out of `free` as it goes.
        """
        left, wanted_anyway = self._among(entrants), self._involving(awaited)
        were_free = entrants
        while left:
            left &= ~(self._involving(were_free - free) & ~wanted_anyway)
            were_free, last = set(free), -1
            for last in _bits(left):
                yield last
                if len(free) < len(were_free):
                    break
            left &= -1 << (last + 1)

    def _among(self, entrants: Set[int]) -> int:
        return self._all ^ self._involving(self._by_entrant.keys() - entrants)

    def _involving(self, entrants: Iterable[int]) -> int:
        fixtures = 0
        for entrant in entrants:
            fixtures |= self._by_entrant.get(entrant, 0)
        return fixtures
