"""Pairs the rounds of a round-robin, in which everyone meets everyone once."""

from collections.abc import Sequence

from ..schedule import all_against_all
from .rounds import Pair, Round, Seating, meetings


def rounds_left(rounds: Sequence[Round], players: int, active: Sequence[int]) -> list[list[Pair]]:
    """Return the pairs of each round that is to come. A round that a player sits out earns nothing, and is no bye.

    A late entry changes the whole table, so those who have been paired are struck from the new one. One who has
    withdrawn stays in it and forfeits, so that all the others have the same chance of points.
    """
    met, tables = meetings(rounds), all_against_all(players)
    left = [[pair for pair in table if not met[frozenset(pair)] and set(pair) & set(active)] for table in tables]
    if rounds and [each.players for each in rounds[0].pairings] != tables[0]:  # its seats are no longer balanced
        seating = Seating(rounds, players)
        left = [[seating.seated(*pair) for pair in pairs] for pairs in left]
    return [pairs for pairs in left if pairs]
