"""Who plays whom, in which seats, from which opening."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb


@dataclass(frozen=True)
class Fixture:
    """One scheduled match. The fixtures of a pair share their players and their opening."""

    number: int
    pair: int
    players: tuple[str, ...]
    opening: tuple[str, ...]


def round_robin(entrants: Sequence[str], seats: int, openings: Sequence[Sequence[str]]) -> Iterator[Fixture]:
    """Every group plays every opening once in each rotation of the seats.

    All groups finish an opening before any begins the next, so a ladder that stops early is still even.
    """
    groups = ((opening, group) for opening in openings for group in combinations(entrants, seats))
    for pair, (opening, group) in enumerate(groups):
        for shift in range(seats):
            yield Fixture(pair * seats + shift, pair, group[shift:] + group[:shift], tuple(opening))


def round_robin_size(entrants: int, seats: int, openings: int) -> int:
    return openings * comb(entrants, seats) * seats
