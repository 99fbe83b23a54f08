"""No Thanks! for three players.

Cards 3 to 35 are turned up one at a time (only 24 of them get used). On your turn either put a chip on
the card to refuse it, or take it together with its chips and go again with a new card. If you have no
chips you must take it. Cards count against you, but in a run only the lowest counts, and each chip is
one point off. Lowest score wins. Chips are kept in the open here.
"""

import dataclasses
import statistics
from itertools import groupby

from plyhall.games import State

DECK = range(3, 36)


@dataclasses.dataclass(frozen=True)
class Player:
    chips: int = 11
    cards: tuple = ()

    def runs(self):
        # consecutive cards all have the same (card - position)
        grouped = groupby(enumerate(self.cards), key=lambda pair: pair[1] - pair[0])
        return [[card for _, card in group] for _, group in grouped]

    def score(self):
        return sum(min(run) for run in self.runs()) - self.chips

    def pay(self):
        return Player(self.chips - 1, self.cards)

    def take(self, card, chips):
        return Player(self.chips + chips, tuple(sorted(self.cards + (card,))))

    def describe(self):
        cards = ", ".join("-".join(map(str, run)) for run in self.runs())
        return "{:>2} chips, score {:>3}: {}".format(self.chips, self.score(), cards or "no cards")


@dataclasses.dataclass(frozen=True)
class NoThanks(State):
    cards_left: int = 24
    table: tuple = (Player(), Player(), Player())
    card: int | None = None
    pot: int = 0
    turn: int = 0

    players = 3

    @property
    def current(self):
        return self.table[self.turn]

    def _unseen(self):
        taken = set().union(*(player.cards for player in self.table))
        return [card for card in DECK if card not in taken]

    def _is_over(self):
        return self.card is None and (self.cards_left <= 0 or not self._unseen())

    def _update(self, player, **changes):
        table = list(self.table)
        table[self.turn] = player
        return dataclasses.replace(self, table=tuple(table), **changes)

    def chances(self):
        if self.card is not None or self._is_over():
            return {}
        return dict.fromkeys(map(str, self._unseen()), 1)

    def moves(self):
        if self._is_over():
            return []
        return ["take", "refuse"] if self.current.chips else ["take"]

    def play(self, move):
        if move == "take":
            return self._update(self.current.take(self.card, self.pot), card=None, pot=0)
        if move == "refuse":
            return self._update(self.current.pay(), pot=self.pot + 1, turn=(self.turn + 1) % self.players)
        return dataclasses.replace(self, card=int(move), cards_left=self.cards_left - 1)

    def utility(self, seat):
        scores = [player.score() for player in self.table]
        mine = scores.pop(seat)
        return statistics.fmean(scores) - mine

    def evaluate(self, seat):
        # chips are worth more than a point while there are still cards to dodge
        spare = self.table[seat].chips - statistics.fmean(player.chips for player in self.table)
        return self.utility(seat) + spare * self.cards_left / 12

    def __str__(self):
        lines = [f"Card: {self.card or '-'} with {self.pot} chips ({self.cards_left} to come)"]
        for seat, player in enumerate(self.table):
            lines.append(f"{'>' if seat == self.turn else ' '} P{seat + 1} {player.describe()}")
        return "\n".join(lines)
