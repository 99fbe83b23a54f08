"""Animal shogi (dobutsu shogi) on a 3x4 board.

Every animal moves one step: the lion any way, the giraffe straight, the elephant diagonally, the chick forward.
A chick that walks onto the far rank becomes a hen, which moves any way but diagonally back. Captured animals go
to your hand and may be dropped on any empty square (C@b2). Win by taking the lion, or by getting your own lion to
the far rank where it cannot be taken. The game is drawn after `max_plies` moves.
"""

from dataclasses import dataclass, replace
from enum import Enum, IntEnum
from functools import cached_property
from typing import NamedTuple

from plyhall.games import State, View


class Side(IntEnum):
    FOREST = 0
    SKY = 1

    @property
    def other(self) -> "Side":
        return Side(1 - self)

    @property
    def forward(self) -> int:
        return 1 if self is Side.FOREST else -1

    @property
    def far_rank(self) -> int:
        return 3 if self is Side.FOREST else 0


class Animal(Enum):
    LION = "L"
    GIRAFFE = "G"
    ELEPHANT = "E"
    CHICK = "C"
    HEN = "H"

    def demoted(self) -> "Animal":
        return Animal.CHICK if self is Animal.HEN else self


class Pos(NamedTuple):
    file: int
    rank: int

    @classmethod
    def parse(cls, text: str) -> "Pos":
        return cls("abc".index(text[0]), int(text[1]) - 1)

    def __str__(self) -> str:
        return f"{'abc'[self.file]}{self.rank + 1}"


STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (-1, 1), (1, -1), (-1, -1)]
STEPS = {
    Animal.LION: STRAIGHT + DIAGONAL,
    Animal.GIRAFFE: STRAIGHT,
    Animal.ELEPHANT: DIAGONAL,
    Animal.CHICK: STRAIGHT[:1],
    Animal.HEN: STRAIGHT + DIAGONAL[:2],
}
WORTH = {Animal.LION: 0, Animal.GIRAFFE: 5, Animal.ELEPHANT: 4, Animal.CHICK: 1, Animal.HEN: 6}
SQUARES = [Pos(file, rank) for rank in range(4) for file in range(3)]


@dataclass(frozen=True)
class Token:
    animal: Animal
    side: Side

    def reach(self, start: Pos) -> list[Pos]:
        ends = (Pos(start.file + df, start.rank + dr * self.side.forward) for df, dr in STEPS[self.animal])
        return [end for end in ends if end in SQUARES]

    def __str__(self) -> str:
        return self.animal.value if self.side is Side.FOREST else self.animal.value.lower()


SETUP = tuple(None if c == "." else Token(Animal(c.upper()), Side(c.islower())) for c in "ELG.C..c.gle")


@dataclass(frozen=True)
class AnimalShogi(State):
    max_plies: int = 100
    cells: tuple[Token | None, ...] = SETUP
    hands: tuple[str, str] = ("", "")
    ply: int = 0
    winner: Side | None = None
    turn: int = 0

    @cached_property
    def board(self) -> dict[Pos, Token]:
        return {pos: token for pos, token in zip(SQUARES, self.cells) if token}

    def moves(self) -> list[str]:
        if self.winner is not None or self.ply >= self.max_plies:
            return []
        own = {pos: token for pos, token in self.board.items() if token.side == self.turn}
        steps = [f"{pos}{end}" for pos, token in own.items() for end in token.reach(pos) if end not in own]
        in_hand = sorted(set(self.hands[self.turn]))
        drops = [f"{letter}@{pos}" for letter in in_hand for pos in SQUARES if pos not in self.board]
        return steps + drops

    def play(self, move: str) -> "AnimalShogi":
        side = Side(self.turn)
        board, hands, winner = self.board.copy(), list(self.hands), None
        target = Pos.parse(move[-2:])

        if "@" in move:
            board[target] = Token(Animal(move[0]), side)
            hands[side] = hands[side].replace(move[0], "", 1)
        else:
            token = board.pop(Pos.parse(move[:2]))
            if taken := board.pop(target, None):
                if taken.animal is Animal.LION:
                    winner = side
                else:
                    hands[side] = "".join(sorted(hands[side] + taken.animal.demoted().value))
            if target.rank == side.far_rank:
                if token.animal is Animal.CHICK:
                    token = replace(token, animal=Animal.HEN)
                elif token.animal is Animal.LION:
                    if not any(target in t.reach(pos) for pos, t in board.items() if t.side is side.other):
                        winner = side
            board[target] = token

        cells = tuple(board.get(pos) for pos in SQUARES)
        return replace(self, cells=cells, hands=tuple(hands), ply=self.ply + 1, winner=winner, turn=int(side.other))

    def utility(self, seat: int) -> int:
        if self.winner is None:
            return 0
        return 1 if self.winner == seat else -1

    def material(self, side: Side) -> int:
        animals = [token.animal for token in self.board.values() if token.side is side]
        animals.extend(Animal(letter) for letter in self.hands[side])
        return sum(WORTH[animal] for animal in animals)

    def evaluate(self, seat: int) -> float:
        side = Side(seat)
        return (self.material(side) - self.material(side.other)) / 40

    def view(self) -> View:
        labels = {pos: str(token) for pos, token in self.board.items()}
        return View([[labels.get(Pos(file, rank)) for file in range(3)] for rank in (3, 2, 1, 0)])
