"""A tournament's rounds. A player is a place in its list of players, which is the order of entry."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

Pair = tuple[int, int]  # two players, by seat
Draw = tuple[list[Pair], int | None]  # the pairs of a new round, and who has its bye

MOST_ABORTS = 2  # of one pairing's matches


@dataclass(frozen=True)
class Pairing:
    """Two players who are to meet. The last four fields are never stored, since they are read from its matches."""

    number: int  # it counts on through the rounds
    players: Pair
    absent: tuple[int, ...] = ()  # the seats that forfeited
    match: str | None = None  # the one that is running, or that decided it
    match_scores: tuple[float, ...] | None = None
    aborts: int = 0
    voided: bool = False  # whether its match was, too late to be played again

    @property
    def scores(self) -> tuple[float, ...] | None:
        """By seat, or None until it is decided. Where the game's own faults abort match after match, it is a draw."""
        if self.absent:
            return tuple(float(seat not in self.absent) for seat in (0, 1))
        if self.voided:
            return 0.0, 0.0
        return self.match_scores or ((0.5, 0.5) if self.aborts >= MOST_ABORTS else None)

    @property
    def is_waiting(self) -> bool:
        """Whether its match has yet to begin."""
        return self.match is None and self.scores is None

    def with_result(self, match: str, scores: Sequence[float] | None) -> Self:
        """Take note of a match that is over. One with no scores was aborted, and another is to replace it."""
        if scores is None:
            return replace(self, match=None, aborts=self.aborts + 1)
        return replace(self, match=match, match_scores=tuple(scores))


@dataclass(frozen=True)
class Round:
    pairings: tuple[Pairing, ...]
    bye: int | None = None

    def find(self, player: int) -> tuple[Pairing, int] | None:
        """Return the player's pairing and seat."""
        return next(((each, each.players.index(player)) for each in self.pairings if player in each.players), None)

    def with_pairing(self, pairing: Pairing) -> Self:
        """Put it in the place of the pairing of the same number, if this round has one."""
        if not self.pairings[0].number <= pairing.number <= self.pairings[-1].number:
            return self
        pairings = tuple(pairing if each.number == pairing.number else each for each in self.pairings)
        return replace(self, pairings=pairings)


def pairings_of(rounds: Iterable[Round]) -> Iterator[Pairing]:
    return (pairing for each in rounds for pairing in each.pairings)


def meetings(rounds: Iterable[Round]) -> Counter[frozenset[int]]:
    """Count how often each two have been paired, whether or not they then played."""
    return Counter(frozenset(each.players) for each in pairings_of(rounds))


class Seating:
    """The seats that each player has had in matches that were played, and so which is due."""

    def __init__(self, rounds: Sequence[Round], players: int) -> None:
        self._had: list[list[int]] = [[] for _ in range(players)]
        for pairing in pairings_of(rounds):
            if not pairing.absent:
                for seat, player in enumerate(pairing.players):
                    self._had[player].append(seat)

    def claim(self, player: int) -> int:
        """How strongly the first seat is due, from 3 down to -3, which is the strongest claim to the second.

        3: the other seat would make three in a row, or three more of one than of the other.
        2: it would make two more. 1: it would be the same seat as last time.
        """
        had = self._had[player]
        lead = had.count(1) - had.count(0)
        if abs(lead) >= 2:
            return 3 if lead > 0 else -3
        if had[-2:] in ([0, 0], [1, 1]):
            return 3 if had[-1] else -3
        return 2 * lead or (0 if not had else 1 if had[-1] else -1)

    def clash(self, a: int, b: int) -> int:
        """The strength of the claim that has to give way if these two meet, or 0 if none has to."""
        mine, theirs = self.claim(a), self.claim(b)
        return min(abs(mine), abs(theirs)) if mine * theirs > 0 else 0

    def seated(self, a: int, b: int) -> Pair:
        """Give the stronger claim its way, and of two equal ones, that of `a`. With none, `a` moves first."""
        mine, theirs = self.claim(a), self.claim(b)
        return (a, b) if mine > theirs or (mine == theirs and mine >= 0) else (b, a)
