"""A tournament as a pure value: a command goes in, and the next value comes out, or `NotPossible` is raised."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from . import round_robin, swiss
from .rounds import Draw, Pairing, Round, pairings_of
from .tie_breaks import Card, outcome_in, points_of

MOST_IN_ROUND_ROBIN = 20  # players
_MOST_BARRED = 200

Status = Literal["open", "running", "finished"]


class NotPossible(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class TournamentSettings:
    name: str
    owner: str  # the key of whoever opened it
    by: str  # and their name
    system: Literal["swiss", "round-robin"]
    rounds: int | None  # of a Swiss
    game: str
    time: dict[str, int]
    rated: bool
    wait_s: int  # for a player to turn up
    pause_s: int  # between rounds


@dataclass(frozen=True)
class Player:
    key: str
    name: str
    bot: bool
    withdrawn: bool = False


@dataclass(frozen=True)
class Tournament:
    settings: TournamentSettings
    players: tuple[Player, ...] = ()  # from the first round on this only grows, so a place in it stays the same
    rounds: tuple[Round, ...] = ()
    status: Status = "open"
    cut_short: bool = False  # whether it is to end with the present round
    barred: tuple[str, ...] = ()  # the keys of those whom its owner has removed

    @property
    def is_swiss(self) -> bool:
        return self.settings.system == "swiss"

    @property
    def active(self) -> list[int]:
        return [index for index, each in enumerate(self.players) if not each.withdrawn]

    @property
    def undecided(self) -> list[Pairing]:
        return [each for each in pairings_of(self.rounds[-1:]) if each.scores is None]

    @property
    def planned_rounds(self) -> int:
        """How many rounds it will have had in the end, unless its players change."""
        if self.cut_short or self.status == "finished":
            return len(self.rounds)
        if self.settings.rounds is not None:
            return self.settings.rounds
        return len(self.rounds) + len(round_robin.rounds_left(self.rounds, len(self.players), self.active))

    def cards(self) -> list[Card]:
        return [[outcome_in(each, player) for each in self.rounds] for player in range(len(self.players))]

    def concerns(self, key: str) -> bool:
        return key == self.settings.owner or key in self.barred or self.place_of(key) is not None

    def place_of(self, key: str) -> int | None:
        return next((index for index, each in enumerate(self.players) if each.key == key), None)

    # Players

    def enter(self, player: Player, most_players: int) -> Tournament:
        """Add a player, or bring one back. Once it has begun, they are paired from the next round."""
        place = self.place_of(player.key)
        if place is not None and self.players[place] == player:
            return self
        if player.key in self.barred:
            raise NotPossible(f"{self.settings.by} has removed {player.name} from this tournament")
        if place is not None and self.players[place].bot != player.bot:
            raise NotPossible(f"{player.name} entered as a {'person' if player.bot else 'bot'}; use another name")
        if self.cut_short or len(self.rounds) == self.settings.rounds:
            raise NotPossible("the last round has begun")
        if place is not None:
            return self._with_player(place, player)
        most = most_players if self.is_swiss else min(most_players, MOST_IN_ROUND_ROBIN)
        if len(self.players) >= most:
            raise NotPossible(f"this tournament is full, with {most} players")
        return replace(self, players=(*self.players, player))

    def leave(self, key: str, for_good: bool = False) -> Tournament:
        """Results so far stand, and a match that has begun goes on. One who has not entered has nothing to leave."""
        if (place := self.place_of(key)) is None:
            return self
        barred = (*self.barred, key)[-_MOST_BARRED:] if for_good and key not in self.barred else self.barred
        return replace(self._withdraw(place), barred=barred)

    def rename(self, old_key: str, key: str, name: str) -> Tournament:
        """Follow a guest who has taken a name."""
        settings = replace(self.settings, owner=key, by=name) if self.settings.owner == old_key else self.settings
        players = tuple(replace(each, key=key, name=name) if each.key == old_key else each for each in self.players)
        barred = tuple(key if each == old_key else each for each in self.barred)
        return replace(self, settings=settings, players=players, barred=barred)

    def _withdraw(self, place: int) -> Tournament:
        if not self.rounds:
            return replace(self, players=self.players[:place] + self.players[place + 1 :])
        return self._with_player(place, replace(self.players[place], withdrawn=True))

    def _with_player(self, place: int, player: Player) -> Tournament:
        return replace(self, players=(*self.players[:place], player, *self.players[place + 1 :]))

    # Rounds

    def start(self) -> Tournament:
        if self.status != "open":
            return self
        if len(self.players) < 2:
            raise NotPossible("a tournament needs at least 2 players")
        return self.next_round()

    def end(self) -> Tournament:
        """Begin no more rounds."""
        return replace(self, cut_short=True, status=self.status if self.undecided else "finished")

    def _next_draw(self) -> Draw | None:
        """Pair the round that follows the present one, if one does."""
        if len(self.rounds) >= self.planned_rounds:
            return None
        if self.is_swiss:
            return swiss.draw(self.rounds, list(map(points_of, self.cards())), self.active)
        return round_robin.rounds_left(self.rounds, len(self.players), self.active)[0], None

    def next_round(self) -> Tournament:
        """Begin the next round, or finish if there is none."""
        if (draw := self._next_draw()) is None:
            return replace(self, status="finished")
        (pairs, bye), first = draw, sum(len(each.pairings) for each in self.rounds)
        pairings = tuple(Pairing(number, pair) for number, pair in enumerate(pairs, first))
        return replace(self, rounds=(*self.rounds, Round(pairings, bye)), status="running")

    def forfeit(self, pairing: Pairing, absent: tuple[int, ...]) -> Tournament:
        """Decide a pairing against these seats. Their players are withdrawn, so as not to hold up every round."""
        tournament = self.with_pairing(replace(pairing, absent=absent))
        for seat in absent:
            tournament = tournament._withdraw(pairing.players[seat])
        return tournament

    def void(self, pairing: Pairing) -> Tournament:
        """Take away its match's result. In the present round it is played again, and in any other nobody scores."""
        if self.status == "running" and pairing.number >= self.rounds[-1].pairings[0].number:
            return self.with_pairing(replace(pairing, match=None, match_scores=None))
        return self.with_pairing(replace(pairing, match_scores=None, voided=True))

    def with_pairing(self, pairing: Pairing) -> Tournament:
        """Put it in the place of the pairing of the same number."""
        return replace(self, rounds=tuple(each.with_pairing(pairing) for each in self.rounds))
