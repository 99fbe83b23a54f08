"""Each seat takes a tool, and the longer one wins. Its state holds other dataclasses."""

from dataclasses import dataclass

from plyhall.games import State


@dataclass(frozen=True)
class Tool:
    length: int


@dataclass(frozen=True)
class Armoury(State):
    taken: tuple = ()
    turn: int = 0

    def moves(self):
        return ["1", "2"] if len(self.taken) < 2 else []

    def play(self, move):
        return Armoury((*self.taken, Tool(int(move))), 1 - self.turn)

    def utility(self, seat):
        return self.taken[seat].length - self.taken[1 - seat].length
