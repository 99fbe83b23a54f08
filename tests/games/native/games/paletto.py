"""Paletto

36 beads in six colours fill a 6x6 tray, with no two alike side by side. On your turn take one or more beads of a
single colour, one after another. A bead can be taken if at least two of its sides are open and the remaining beads
stay in one piece. Say "done" to stop early. You win by collecting all six of a colour, or by taking the last bead.
"""

import copy
import random
from collections import deque
from dataclasses import asdict, dataclass

from plyhall.games import State, View

COLOURS = ("red", "green", "blue", "yellow", "white", "purple")
SETTINGS = {"side": 6, "beads_per_colour": 6}


def neighbours(pos):
    r, c = pos
    return [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]


def make_tray(seed):
    rng = random.Random(seed)
    side = SETTINGS["side"]
    while True:  # just start again if we paint ourselves into a corner
        bag = list(COLOURS) * SETTINGS["beads_per_colour"]
        tray = {}
        try:
            for r in range(side):
                for c in range(side):
                    nearby = [tray.get(p) for p in neighbours((r, c))]
                    tray[r, c] = rng.choice([bead for bead in bag if bead not in nearby])
                    bag.remove(tray[r, c])
        except IndexError:
            continue
        return tray


def in_one_piece(spots):
    todo = set(spots)
    if not todo:
        return True
    queue = deque([todo.pop()])
    while queue:
        for p in neighbours(queue.popleft()):
            if p in todo:
                todo.discard(p)
                queue.append(p)
    return not todo


def takeable(tray, colour=None):
    out = []
    for pos, bead in tray.items():
        if colour and bead != colour:
            continue
        touching = len([p for p in neighbours(pos) if p in tray])
        if touching <= 2:
            rest = copy.copy(tray)
            del rest[pos]
            if in_one_piece(rest):
                out.append(pos)
    return out


@dataclass(frozen=True)
class Paletto(State):
    seed: int = 0
    beads: tuple = ()  # really a dict, but it has to be hashable
    hands: tuple = ((), ())
    taking: str = ""  # the colour chosen this turn
    won_by: int = -1
    turn: int = 0

    def __post_init__(self):
        if not self.beads and self.won_by < 0:
            object.__setattr__(self, "beads", tuple(make_tray(self.seed).items()))

    def moves(self):
        if self.won_by >= 0:
            return []
        names = ["abcdef"[c] + str(r + 1) for r, c in takeable(dict(self.beads), self.taking)]
        if self.taking:
            names.append("done")
        return names

    def play(self, move):
        data = asdict(self)
        if move == "done":
            data.update(taking="", turn=1 - self.turn)
            return Paletto(**data)

        tray = dict(self.beads)
        colour = tray.pop((int(move[1]) - 1, "abcdef".index(move[0])))
        hands = [list(hand) for hand in self.hands]
        hands[self.turn].append(colour)
        hands[self.turn].sort(key=COLOURS.index)
        data["beads"] = tuple(tray.items())
        data["hands"] = tuple(map(tuple, hands))

        if not tray or hands[self.turn].count(colour) == SETTINGS["beads_per_colour"]:
            data["won_by"] = self.turn
        elif takeable(tray, colour):
            data["taking"] = colour
        else:
            data.update(taking="", turn=1 - self.turn)
        return Paletto(**data)

    def utility(self, seat):
        return 1 if self.won_by == seat else -1

    def view(self):
        tray = dict(self.beads)
        rows = []
        for r in range(5, -1, -1):
            rows.append([tray[r, c][0].upper() if (r, c) in tray else None for c in range(6)])
        return View(rows)
