"""The Royal Game of Ur: race seven pieces round the board, by the throw of four dice that each show 0 or 1.

The middle row is shared, and a piece that is hit there starts again. A rosette is safe, and earns another throw.

plyhall play examples/ur.py
"""

import math
from dataclasses import dataclass, replace

from plyhall.games import Piece, State, View

THROWS = {"0": 1, "1": 4, "2": 6, "3": 4, "4": 1}
START, HOME = 0, 15
SHARED = range(5, 13)
ROSETTES = (4, 8, 14)
# The place of each step on a seat's way. Its pieces wait on the first place, and gather on the last.
PATHS = [
    [f"{file}{row}" for file in "edcba"] + [f"{file}2" for file in "abcdefgh"] + [f"{file}{row}" for file in "hgf"]
    for row in (1, 3)
]


@dataclass(frozen=True)
class Ur(State):
    pieces: tuple = ((START,) * 7, (START,) * 7)  # the steps that each seat's pieces have made, in order
    throw: int = 0
    thrown: bool = False
    turn: int = 0

    def chances(self):
        return {} if self.thrown or self.is_home(0) or self.is_home(1) else THROWS

    def is_home(self, seat):
        return self.pieces[seat][0] == HOME

    def moves(self):
        if not self.thrown:
            return []
        path, steps = PATHS[self.turn], sorted(set(self.pieces[self.turn]), reverse=True)
        return [path[step] + path[step + self.throw] for step in steps if self.may_land(step + self.throw)] or ["pass"]

    def may_land(self, step):
        if step >= HOME:
            return step == HOME and self.throw > 0
        is_safe = step in SHARED and step in ROSETTES and step in self.pieces[1 - self.turn]
        return step not in self.pieces[self.turn] and not is_safe and self.throw > 0

    def play(self, move):
        if move in THROWS:
            return replace(self, throw=int(move), thrown=True)
        if move == "pass":
            return replace(self, throw=0, thrown=False, turn=1 - self.turn)
        step = PATHS[self.turn].index(move[2:])
        own, theirs = moved(self.pieces[self.turn], step - self.throw, step), self.pieces[1 - self.turn]
        if step in SHARED and step in theirs:
            theirs = moved(theirs, step, START)
        pieces = (own, theirs) if self.turn == 0 else (theirs, own)
        return Ur(pieces, turn=self.turn if step in ROSETTES else 1 - self.turn)

    def utility(self, seat):
        return 1 if self.is_home(seat) else -1

    def evaluate(self, seat):  # between -1 and 1, as the utilities are, since the search averages the two together
        lead = progress(self.pieces[seat]) - progress(self.pieces[1 - seat])
        tempo = self.throw if self.thrown else 2
        return math.tanh((lead + (tempo if seat == self.turn else -tempo)) / 40)

    def seat_name(self, seat):
        return ("White", "Black")[seat]

    def view(self):
        shown, squares, captions = {}, {}, []
        for seat, (path, steps) in enumerate(zip(PATHS, self.pieces, strict=True)):
            shown |= {path[step]: seat for step in steps}
            shown |= {path[step]: Piece(seat, str(steps.count(step))) for step in (START, HOME) if step in steps}
            squares |= {path[START]: "gap", path[HOME]: "gap"} | {path[step]: "star" for step in ROSETTES}
            captions.append(f"{steps.count(START)} waiting, {steps.count(HOME)} home")
        board = [[shown.get(file + row) for file in "abcdefgh"] for row in "321"]
        dice = [1] * self.throw + [0] * (4 - self.throw) if self.thrown else []
        return View(board, squares=squares, dice=dice, captions=captions)


def moved(pieces, origin, target):
    index = pieces.index(origin)
    return tuple(sorted((*pieces[:index], target, *pieces[index + 1 :])))


def progress(pieces):
    """The steps made, and a little for holding the middle rosette and for each piece that is out of danger."""
    return sum(pieces) + 4 * (8 in pieces) + 2 * sum(step > SHARED[-1] for step in pieces)
