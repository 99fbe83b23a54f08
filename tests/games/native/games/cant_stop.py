"""Can't Stop, on a shortened board.

Roll four dice, split them into two pairs, and climb the columns with those sums. You have only three runners a turn.
Then stop to keep your progress, or roll again: if a roll is no use, you lose the turn's progress. A column that someone
has topped is closed. The first to top `goal` columns wins; after 80 turns, whoever has topped the most does.
"""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import product

from plyhall.games import State

COLUMNS = range(2, 13)
HEIGHT = {col: 7 - abs(7 - col) for col in COLUMNS}
ROLLS = Counter("".join(sorted(dice)) for dice in product("123456", repeat=4))
MAX_TURNS = 80


def splits(roll):
    a, b, c, d = (int(die) for die in roll)
    return [(a + b, c + d), (a + c, b + d), (a + d, b + c)]


@dataclass(frozen=True)
class CantStop(State):
    goal: int = 3
    camps: tuple = ((0,) * 13, (0,) * 13)  # indexed by seat, then column
    runners: tuple = ()  # (column, height) pairs
    roll: str = ""
    stage: str = "roll"  # roll -> climb -> decide
    turns: int = 0
    turn: int = 0

    def topped(self, seat):
        return [col for col, top in HEIGHT.items() if self.camps[seat][col] == top]

    def is_over(self):
        return self.turns >= MAX_TURNS or max(len(self.topped(seat)) for seat in range(2)) >= self.goal

    def chances(self):
        if self.stage == "roll" and not self.is_over():
            return dict(ROLLS)
        return {}

    def climb(self, columns):
        """The runners after climbing all these columns, or None if that can't be done."""
        closed = self.topped(0) + self.topped(1)
        runners = dict(self.runners)
        for col in columns:
            runners[col] = runners.get(col, self.camps[self.turn][col]) + 1
            if col in closed or runners[col] > HEIGHT[col] or len(runners) > 3:
                return None
        return tuple(sorted(runners.items()))

    def choices(self, roll):
        choices = set()
        for pair in splits(roll):
            if self.climb(pair):
                choices.add(tuple(sorted(pair)))
            else:
                choices.update((col,) for col in pair if self.climb([col]))
        return sorted(choices)

    def moves(self):
        if self.is_over():
            return []
        if self.stage == "decide":
            return ["roll", "stop"]
        return ["+".join(str(col) for col in choice) for choice in self.choices(self.roll)]

    def next_player(self, **changes):
        return replace(self, runners=(), roll="", stage="roll", turns=self.turns + 1, turn=1 - self.turn, **changes)

    def play(self, move):
        match self.stage, move:
            case "roll", _:
                return replace(self, roll=move, stage="climb") if self.choices(move) else self.next_player()
            case "climb", _:
                return replace(self, runners=self.climb(map(int, move.split("+"))), roll="", stage="decide")
            case "decide", "roll":
                return replace(self, stage="roll")
            case "decide", "stop":
                camps = [list(camp) for camp in self.camps]
                for col, height in self.runners:
                    camps[self.turn][col] = height
                return self.next_player(camps=tuple(tuple(camp) for camp in camps))

    def utility(self, seat):
        mine, theirs = len(self.topped(seat)), len(self.topped(1 - seat))
        return 0 if mine == theirs else 1 if mine > theirs else -1

    def __str__(self):
        runners = dict(self.runners)
        lines = [
            f"{col:>2}: {self.camps[0][col]} v {self.camps[1][col]} of {HEIGHT[col]}"
            + (f"  runner at {runners[col]}" if col in runners else "")
            for col in COLUMNS
        ]
        if self.roll:
            lines.append("dice: " + " ".join(self.roll))
        return "\n".join(lines)
