"""Penguins, for three players.

Every ice floe holds one to three fish. First each player puts two penguins on floes. Then on your turn you slide one
in a straight line (not diagonally) over free floes, and collect the floe it started from, which sinks. Players who
cannot move are skipped. When nobody can, the floes under the penguins are collected too, and the most fish wins.
"""

import random
from collections import namedtuple
from dataclasses import dataclass, replace

from plyhall.games import State, View

Penguin = namedtuple("Penguin", "owner floe")

WIDTH, HEIGHT = 6, 5
PER_PLAYER = 2


def floe_name(floe):
    row, col = divmod(floe, WIDTH)
    return "{}{}".format(chr(97 + col), row + 1)


def build_lanes():
    lanes = {}
    for floe in range(WIDTH * HEIGHT):
        first = floe - floe % WIDTH
        for lane in (
            range(floe + 1, first + WIDTH),
            range(floe - 1, first - 1, -1),
            range(floe + WIDTH, WIDTH * HEIGHT, WIDTH),
            range(floe - WIDTH, -1, -WIDTH),
        ):
            lanes.setdefault(floe, []).append(lane)
    return lanes


LANES = build_lanes()


@dataclass(frozen=True)
class Penguins(State):
    players = 3

    seed: int = 0
    fish: tuple = ()
    penguins: tuple = ()
    scores: tuple = (0, 0, 0)
    turn: int = 0

    def __post_init__(self):
        if not self.fish:
            bag = [1] * 15 + [2] * 10 + [3] * 5
            random.Random(self.seed).shuffle(bag)
            object.__setattr__(self, "fish", tuple(bag))

    def options(self, seat):
        """Maps each move to (from, to). `from` is None while setting up."""
        taken = {p.floe for p in self.penguins}
        if len(self.penguins) < self.players * PER_PLAYER:
            return {floe_name(f): (None, f) for f, n in enumerate(self.fish) if n == 1 and f not in taken}
        options = {}
        for owner, floe in self.penguins:
            if owner != seat:
                continue
            for lane in LANES[floe]:
                for target in lane:
                    if target in taken or not self.fish[target]:
                        break
                    options[floe_name(floe) + floe_name(target)] = floe, target
        return options

    def moves(self):
        return list(self.options(self.turn).keys())

    def play(self, move):
        source, target = self.options(self.turn)[move]
        fish, scores = list(self.fish), list(self.scores)
        penguins = [p for p in self.penguins if p.floe != source] + [Penguin(self.turn, target)]
        if source is not None:
            scores[self.turn] += fish[source]
            fish[source] = 0
        penguins.sort(key=lambda p: p.floe)
        state = replace(self, fish=tuple(fish), scores=tuple(scores), penguins=tuple(penguins))
        for offset in range(1, self.players + 1):
            seat = (self.turn + offset) % self.players
            if state.options(seat):
                break
        else:
            return state
        return replace(state, turn=seat)

    def utility(self, seat):
        return self.scores[seat] + sum(self.fish[p.floe] for p in self.penguins if p.owner == seat)

    def view(self):
        cells = [str(n) if n else None for n in self.fish]
        for penguin in self.penguins:
            cells[penguin.floe] = penguin.owner
        rows = [cells[y * WIDTH : (y + 1) * WIDTH] for y in range(HEIGHT)]
        return View(rows[::-1], captions=["%d fish" % score for score in self.scores])
