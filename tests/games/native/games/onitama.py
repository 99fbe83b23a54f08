"""Onitama.

A master and four students a side, on 5x5. Move a piece as one of your two cards allows, capturing by landing on an
enemy, and then swap that card for the spare one. With no legal move, you still swap a card. Win by capturing the enemy
master, or by bringing your own master to the square where theirs began. Drawn after 150 moves.
The seed deals the cards.
"""

import random
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import ClassVar, Optional

from plyhall.games import State, View


class Rank(Enum):
    STUDENT = auto()
    MASTER = auto()


@dataclass(frozen=True, order=True)
class Square:
    file: int
    row: int

    def __add__(self, offset):
        return Square(self.file + offset[0], self.row + offset[1])

    def __str__(self):
        return f"{'abcde'[self.file]}{self.row + 1}"

    @classmethod
    def parse(cls, text: str) -> "Square":
        return cls("abcde".index(text[0]), int(text[1]) - 1)

    @property
    def on_board(self) -> bool:
        return self.file in range(5) and self.row in range(5)


@dataclass(frozen=True)
class Monk:
    owner: int
    rank: Rank
    square: Square

    @property
    def glyph(self) -> str:
        return ("♔♚" if self.rank is Rank.MASTER else "♙♟")[self.owner]


class Card(Enum):
    """Offsets are (right, forward), as the holder sees them."""

    TIGER = ((0, 2), (0, -1))
    CRAB = ((0, 1), (-2, 0), (2, 0))
    MONKEY = ((-1, 1), (1, 1), (-1, -1), (1, -1))
    CRANE = ((0, 1), (-1, -1), (1, -1))
    DRAGON = ((-2, 1), (2, 1), (-1, -1), (1, -1))
    ELEPHANT = ((-1, 1), (1, 1), (-1, 0), (1, 0))
    MANTIS = ((-1, 1), (1, 1), (0, -1))
    BOAR = ((0, 1), (-1, 0), (1, 0))
    FROG = ((-2, 0), (-1, 1), (1, -1))
    RABBIT = ((2, 0), (1, 1), (-1, -1))
    HORSE = ((0, 1), (-1, 0), (0, -1))
    OX = ((0, 1), (1, 0), (0, -1))

    def offsets(self, seat: int):
        facing = -1 if seat else 1
        for right, forward in self.value:
            yield right * facing, forward * facing


TEMPLES = (Square(2, 0), Square(2, 4))
OPENING = tuple(
    Monk(seat, Rank.MASTER if file == temple.file else Rank.STUDENT, Square(file, temple.row))
    for seat, temple in enumerate(TEMPLES)
    for file in range(5)
)


@dataclass(frozen=True)
class Onitama(State):
    MOVE_LIMIT: ClassVar[int] = 150

    seed: int = 0
    monks: tuple[Monk, ...] = OPENING
    cards: tuple[Card, ...] = ()  # two for each seat, then the spare
    ply: int = 0
    turn: int = 0

    def __post_init__(self):
        if not self.cards:
            deck = list(Card)
            random.Random(self.seed).shuffle(deck)
            object.__setattr__(self, "cards", tuple(deck[:5]))

    def hand(self, seat: int) -> tuple[Card, ...]:
        return self.cards[2 * seat : 2 * seat + 2]

    def team(self, seat: int) -> list[Monk]:
        return [monk for monk in self.monks if monk.owner == seat]

    def master(self, seat: int) -> Optional[Monk]:
        return next((monk for monk in self.team(seat) if monk.rank is Rank.MASTER), None)

    def has_won(self, seat: int) -> bool:
        own = self.master(seat)
        return own is not None and (self.master(1 - seat) is None or own.square == TEMPLES[1 - seat])

    def moves(self) -> list[str]:
        if self.ply >= self.MOVE_LIMIT or any(self.has_won(seat) for seat in (0, 1)):
            return []
        friends = {monk.square for monk in self.team(self.turn)}
        legal = []
        for card in self.hand(self.turn):
            for origin in sorted(friends):
                for offset in card.offsets(self.turn):
                    target = origin + offset
                    if target.on_board and target not in friends:
                        legal.append(f"{card.name.lower()}:{origin}{target}")
        return legal or [f"{card.name.lower()}:pass" for card in self.hand(self.turn)]

    def play(self, move: str) -> "Onitama":
        name, _, path = move.partition(":")
        used = Card[name.upper()]
        *held, spare = self.cards
        held[held.index(used)] = spare

        monks = self.monks
        if path != "pass":
            origin, target = Square.parse(path[:2]), Square.parse(path[2:])
            monks = tuple(replace(m, square=target) if m.square == origin else m for m in monks if m.square != target)
        return replace(self, monks=monks, cards=(*held, used), ply=self.ply + 1, turn=1 - self.turn)

    def utility(self, seat: int) -> int:
        return int(self.has_won(seat)) - int(self.has_won(1 - seat))

    def evaluate(self, seat: int) -> int:
        def strength(side: int) -> int:
            return sum(20 - abs(m.square.file - 2) - abs(m.square.row - 2) for m in self.team(side))

        return strength(seat) - strength(1 - seat)

    def view(self) -> View:
        glyphs = {monk.square: monk.glyph for monk in self.monks}
        return View([[glyphs.get(Square(file, row)) for file in range(5)] for row in range(4, -1, -1)])
