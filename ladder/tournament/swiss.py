"""Pairs a round of a Swiss, in which players meet others with as many points. The rules, the weightiest first:

1. Nobody has a second bye.
2. As few pairs as possible have met before, and so none if that can be done.
3. Nobody has one seat three times in a row, or three times more than the other, if that can be done for all.
4. The bye goes to the lowest player, though not to one who has won by forfeit.
5. From the top down, each player meets the opponent who is nearest in points, and then whose seat fits best.
   Among equals, the upper half meets the lower half.
"""

from collections.abc import Sequence

from .matching import Graph, most_pairs
from .rounds import Draw, Pair, Round, Seating, meetings, pairings_of

_UNYIELDING = 3  # a claim to a seat that rule 3 protects


def draw(rounds: Sequence[Round], points: Sequence[float], active: Sequence[int]) -> Draw | None:
    """Pair the `active` players. There is no round if they are too few, or if one would need a second bye."""
    ranked = sorted(active, key=lambda player: (-points[player], player))
    byes = _byes_in_order(rounds, ranked)
    if len(ranked) < 2 or not byes:
        return None
    met, seating = meetings(rounds), Seating(rounds, len(points))
    new = {a: {b for b in ranked if b != a and not met[frozenset((a, b))]} for a in ranked}
    new_and_fair = {a: {b for b in new[a] if seating.clash(a, b) < _UNYIELDING} for a in ranked}
    wanted, bye = _best_start((new_and_fair, new), ranked, byes)

    def opponents_in_order(player: int, others: list[int]) -> list[int]:
        middle = (sum(points[each] == points[player] for each in others) - 1) // 2

        def cost(other: int) -> tuple[float, ...]:
            from_middle = abs(others.index(other) - max(middle, 0))
            gap = points[player] - points[other]
            return met[frozenset((player, other))], gap, seating.clash(player, other), from_middle

        return sorted(others, key=cost)

    pairs: list[Pair] = []
    unpaired = _without(ranked, bye)
    while unpaired:
        player, *others = unpaired
        opponent = _first_that_fits(wanted, player, opponents_in_order(player, others))
        unpaired = _without(others, opponent)
        begins_second = len(pairs) % 2 and not (seating.claim(player) or seating.claim(opponent))
        pairs.append((opponent, player) if begins_second else seating.seated(player, opponent))
    return pairs, bye


def _byes_in_order(rounds: Sequence[Round], ranked: list[int]) -> Sequence[int | None]:
    if len(ranked) % 2 == 0:
        return [None]
    had_one = {each.bye for each in rounds}
    won_by_forfeit = {each.players[1 - each.absent[0]] for each in pairings_of(rounds) if len(each.absent) == 1}
    return sorted((each for each in reversed(ranked) if each not in had_one), key=lambda each: each in won_by_forfeit)


def _best_start(graphs: Sequence[Graph], ranked: list[int], byes: Sequence[int | None]) -> tuple[Graph, int | None]:
    """Return the first graph and bye with which all can be paired, or else the last graph with its best bye."""
    for graph in graphs:
        for bye in byes:
            if most_pairs(graph, _without(ranked, bye)) == len(ranked) // 2:
                return graph, bye
    return graphs[-1], max(byes, key=lambda bye: most_pairs(graphs[-1], _without(ranked, bye)))


def _first_that_fits(wanted: Graph, player: int, others: list[int]) -> int:
    """Return the first opponent with whom the round can still have as many `wanted` pairs as it can now."""
    most = most_pairs(wanted, [player, *others])
    return next(
        each for each in others if (each in wanted[player]) + most_pairs(wanted, _without(others, each)) == most
    )


def _without(players: Sequence[int], player: int | None) -> list[int]:
    return [each for each in players if each != player]
