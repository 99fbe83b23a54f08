"""The terms on which a ladder is played, which must stay the same for its matches to be comparable."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from .rulings import Rulings
from .schedule import Entrant, count_groups
from .sprt import Sprt


class BadLadder(ValueError):
    """A ladder cannot be played as it was asked for."""


class Mismatch(BadLadder):
    """A ladder is asked to go on otherwise than it began. The message is what it began with."""


@dataclass(frozen=True, kw_only=True)
class LadderSettings:
    game: str
    margin_ms: int
    time: dict[str, int] | None
    seed: int
    pairs: int | None  # for each group of entrants; None in a standing ladder, which never ends
    sprt: Sprt | None = None
    rulings: Rulings = field(default_factory=Rulings)
    public: bool = False
    rules_version: str | None = None  # only of a user's game
    seats: int
    rated: bool = True  # false in a game with no rivals
    conditions: dict[str, str]  # whatever else the organiser wants held the same

    @property
    def standing(self) -> bool:
        return self.pairs is None

    def size(self, entrants: Sequence[Entrant]) -> int | None:
        """The number of matches among these entrants, or None if there is no end to them."""
        return None if self.pairs is None else self.pairs * count_groups(entrants, self.seats) * self.seats

    def validate(self, entrants: Sequence[Entrant], most_matches: int, more_may_come: bool = False) -> None:
        """Raise `BadLadder` unless these entrants can play such a ladder."""
        if self.sprt and more_may_come:
            raise BadLadder("an SPRT is between two bots, so it takes no submissions")
        if self.sprt and (len(entrants) != 2 or self.seats != 2 or not self.rated or self.standing):
            raise BadLadder("an SPRT needs exactly two bots, a game for two rivals, and a ladder that can end")
        if (self.standing or more_may_come) and 0 < sum(each.fixed for each in entrants) < self.seats - 1:
            raise BadLadder(f"{self.game} needs at least {self.seats - 1} fixed opponents, or none")
        win_score, draw_score = self.rulings.win_score, self.rulings.draw_score
        if draw_score is not None and (self.seats != 2 or not self.rated):
            raise BadLadder(f"a draw by score needs a game for two rivals, and {self.game} is not one")
        if draw_score is not None and win_score is not None and draw_score >= win_score:
            raise BadLadder("the score for a draw must be less than the score for a win")
        if self.time is None and any(each.time for each in entrants):
            raise BadLadder("a bot can have a clock of its own only in a ladder that has one")
        size = self.size(entrants)
        if size == 0 and not more_may_come:
            raise BadLadder(f"{self.game} needs at least {self.seats} bots, as in --bot search --bot random")
        if size is not None and size > most_matches:
            raise BadLadder(f"that is {size:,} matches, and a ladder has at most {most_matches:,}")

    def merge(self, asked: Self) -> Self:
        """The settings to go on with. Only the pairs may change, and only grow; anything else raises `Mismatch`."""
        if self.game == asked.game and self.rules_version != asked.rules_version:
            raise Mismatch(f"other rules: the file of {self.game} has changed since")
        merged = replace(self, pairs=max(self.pairs, asked.pairs)) if self.pairs and asked.pairs else self
        old, new = ({**each.to_json(), **each.conditions, "conditions": None} for each in (merged, asked))
        for name in sorted(old.keys() | new.keys()):
            if old.get(name) != new.get(name):
                raise Mismatch(f"{name} {_in_words(old.get(name))}, not {_in_words(new.get(name))}")
        return merged

    def to_json(self) -> dict[str, object]:
        """The stored form. A user's game is described in it, so that results can be read without the game's file."""
        left_out = ("rules_version", "seats", "rated") if self.rules_version is None else ()
        stored = {name: value for name, value in asdict(self).items() if name not in (*left_out, "rulings")}
        return stored | asdict(self.rulings)


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={each}" for name, each in value.items())
    return "unset" if value is None else str(value)
