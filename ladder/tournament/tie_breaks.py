"""Buchholz and Sonneborn-Berger, by FIDE's tie-break regulations (Handbook C.07, as of March 2026).

Buchholz adds up the scores of a player's opponents. Sonneborn-Berger first multiplies each by the points that were
scored against that opponent. The numbers in the comments are the regulations' articles.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .rounds import Round

_DRAW = 0.5


class Outcome(NamedTuple):
    """What one round brought one player. A round is missed before a late entry, and after a withdrawal."""

    kind: Literal["played", "bye", "forfeit win", "forfeit loss", "missed", "undecided"]
    points: float = 0
    opponent: int | None = None


class TieBreaks(NamedTuple):
    buchholz: float
    sonneborn_berger: float


Card = Sequence[Outcome]  # one player's, round by round


def outcome_in(round: Round, player: int) -> Outcome:
    if (found := round.find(player)) is None:
        return Outcome("bye", 1) if round.bye == player else Outcome("missed")
    pairing, seat = found
    opponent = pairing.players[1 - seat]
    if pairing.scores is None:
        return Outcome("undecided", 0, opponent)
    if pairing.voided:  # it counts as if neither had come
        return Outcome("forfeit loss", 0, opponent)
    if pairing.absent:
        return Outcome("forfeit loss", 0, opponent) if seat in pairing.absent else Outcome("forfeit win", 1, opponent)
    return Outcome("played", pairing.scores[seat], opponent)


def points_of(card: Card) -> float:
    return sum(each.points for each in card)


def in_round_robin(cards: Sequence[Card]) -> list[TieBreaks]:
    """Its pairings are known beforehand, so a forfeit counts like any other result (15.2)."""
    scores = list(map(points_of, cards))
    return [_summed([(each, scores[each.opponent]) for each in card if each.opponent is not None]) for card in cards]


def in_swiss(cards: Sequence[Card]) -> list[TieBreaks]:
    adjusted = list(map(_score_for_opponents, cards))

    def opponents_score(outcome: Outcome, card: Card) -> float:
        """A round that was not played counts as one against a dummy with the player's own score, up to a cap (16.4)."""
        if outcome.opponent is None:
            return min(points_of(card), _DRAW * len(card))
        if outcome.kind == "played":
            return adjusted[outcome.opponent]
        return min(points_of(card), adjusted[outcome.opponent])

    return [_summed([(each, opponents_score(each, card)) for each in card]) for card in cards]


def _score_for_opponents(card: Card) -> float:
    """A missed round counts as a draw if the player never came back, so that a withdrawal harms no opponent (16.3)."""
    score = points_of(card)
    for outcome in reversed(card):
        if outcome.kind == "missed":
            score += _DRAW
        elif outcome.kind != "forfeit loss":
            break
    return score


def _summed(against: Sequence[tuple[Outcome, float]]) -> TieBreaks:
    decided = [(outcome.points, score) for outcome, score in against if outcome.kind != "undecided"]
    return TieBreaks(sum(score for _, score in decided), sum(points * score for points, score in decided))
