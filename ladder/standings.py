"""The table of results, counted one match at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from .schedule import Fixture


@dataclass
class Standing:
    name: str
    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    time_losses: int = 0
    points: float = 0


class Tally:
    def __init__(self, entrants: Sequence[str]) -> None:
        self.games = 0
        self._rows = {name: Standing(name) for name in entrants}
        self._order = {name: place for place, name in enumerate(entrants)}
        self._half_played: dict[int, float] = {}
        self._pentanomials: defaultdict[tuple[str, str], list[int]] = defaultdict(lambda: [0] * 5)

    def add(self, fixture: Fixture, scores: Sequence[float], out_of_time: int | None) -> None:
        """Count a match. `out_of_time` is the seat whose clock ended it, if one did."""
        self.games += 1
        for seat, (name, score) in enumerate(zip(fixture.players, scores, strict=True)):
            row = self._rows[name]
            row.games += 1
            row.points += score
            row.wins += score == 1
            row.draws += score == 0.5
            row.losses += score == 0
            row.time_losses += score == 0 and seat == out_of_time
        if len(scores) == 2:
            self._add_to_pair(fixture, scores)

    def _add_to_pair(self, fixture: Fixture, scores: Sequence[float]) -> None:
        a, b = sorted(fixture.players, key=self._order.__getitem__)
        score = scores[fixture.players.index(a)]
        if fixture.pair in self._half_played:
            self._pentanomials[a, b][round(2 * (score + self._half_played.pop(fixture.pair)))] += 1
        else:
            self._half_played[fixture.pair] = score

    def standings(self) -> list[dict[str, Any]]:
        """The highest share of the points first."""
        rows = sorted(self._rows.values(), key=lambda row: -row.points / max(row.games, 1))
        return [asdict(row) for row in rows]

    def pairings(self) -> list[dict[str, Any]]:
        """For each two entrants, in how many whole pairs `a` scored 0, ½, 1, 1½ and 2."""
        return [{"a": a, "b": b, "pentanomial": list(counts)} for (a, b), counts in self._pentanomials.items()]
