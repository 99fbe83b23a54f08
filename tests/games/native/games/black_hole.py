"""Black Hole patience.

The ace of spades starts in the hole, and the other 51 cards are dealt face up in 17 fans of three. Move the top card
of any fan into the hole if it is one rank above or below the last card there. Suits don't matter, and (unless you
set wrap off) kings and aces are neighbours. You score a point for each card that you get rid of.
"""

import collections
import dataclasses
import functools
import random

from plyhall.games import State

RANKS = "A23456789TJQK"
SUITS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}


class Card(collections.namedtuple("Card", "rank suit")):
    __slots__ = ()

    def code(self):
        return "%s%s" % (RANKS[self.rank], self.suit)

    def pretty(self):
        return "%s%s" % (RANKS[self.rank], SUITS[self.suit])


ACE_OF_SPADES = Card(0, "s")


@functools.lru_cache(maxsize=None)
def deal(seed):
    pack = [Card(rank, suit) for suit in SUITS for rank in range(13)]
    pack.remove(ACE_OF_SPADES)
    random.Random(seed).shuffle(pack)
    return tuple(zip(*[iter(pack)] * 3))


@dataclasses.dataclass(frozen=True)
class BlackHole(State):
    seed: int = 1
    wrap: bool = True
    fans: tuple = None
    hole: Card = ACE_OF_SPADES

    players = 1

    def __post_init__(self):
        if self.fans is None:
            object.__setattr__(self, "fans", deal(self.seed))

    def _fits(self, card):
        gap = abs(card.rank - self.hole.rank)
        return gap == 1 or (self.wrap and gap == 12)

    def moves(self):
        tops = [fan[-1] for fan in self.fans if fan]
        return sorted(card.code() for card in filter(self._fits, tops))

    def play(self, move):
        card = Card(rank=RANKS.find(move[0]), suit=move[1])
        fans = [fan[:-1] if card in fan else fan for fan in self.fans]
        return dataclasses.replace(self, fans=tuple(fans), hole=card)

    def utility(self, seat):
        return 51 - sum(map(len, self.fans))

    def __str__(self):
        lines = ["Hole: %s   (%d of 51 gone)" % (self.hole.pretty(), self.utility(0))]
        for number, fan in enumerate(self.fans, 1):
            if fan:
                lines.append("%2d: %s" % (number, " ".join(card.pretty() for card in fan)))
        return "\n".join(lines)
