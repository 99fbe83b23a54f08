"""Ranks a tournament's players: by points, then by Buchholz in a Swiss, then by Sonneborn-Berger, then by wins."""

from dataclasses import dataclass

from ..schedule import Fixture
from ..standings import EntrantTotals, FixtureResult, ResultCounter
from . import tie_breaks
from .rounds import pairings_of
from .state import Tournament


@dataclass(frozen=True)
class Standing:
    rank: int  # which players share who are level in everything
    player: int
    points: float  # with those from byes and forfeits
    buchholz: float | None
    sonneborn_berger: float
    played: EntrantTotals


def standings(tournament: Tournament) -> list[Standing]:
    cards, counter = tournament.cards(), ResultCounter()
    for each in pairings_of(tournament.rounds):
        if each.match is not None and each.match_scores is not None:
            counter.add(
                Fixture(each.number, each.number, each.players, 0), FixtureResult(each.match_scores, each.match)
            )
    totals = counter.totals.entrants
    breaks = tie_breaks.in_swiss(cards) if tournament.is_swiss else tie_breaks.in_round_robin(cards)
    figures = [
        (tie_breaks.points_of(card), each.buchholz if tournament.is_swiss else None, each.sonneborn_berger)
        for card, each in zip(cards, breaks, strict=True)
    ]
    merits = [(*each, totals[player].wins) for player, each in enumerate(figures)]
    ranks = [1 + sum(other > merit for other in merits) for merit in merits]
    rows = [Standing(ranks[player], player, *each, totals[player]) for player, each in enumerate(figures)]
    return sorted(rows, key=lambda row: row.rank)
