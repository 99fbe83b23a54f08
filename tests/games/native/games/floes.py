"""Penguins on thin ice, for three players (after Hey, That's My Fish!).

The ice is a grid of hexagonal floes with 1, 2 or 3 fish on each. First everybody puts their penguins on floes with
one fish. Then you take turns sliding a penguin in a straight line, never over water or another penguin, and you keep
the floe it left. If you can't move you are skipped. When nobody can move, everybody also gets the floes under their
penguins, and the most fish wins.
"""

import random
from dataclasses import dataclass, replace
from itertools import chain, count, takewhile
from string import ascii_lowercase

from plyhall.games import State, View

# The board is a rhombus, so it is like a square grid with just one of the two diagonals
DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]


def with_item(items, index, value):
    return items[:index] + (value,) + items[index + 1 :]


@dataclass(frozen=True)
class Penguins(State):
    size: int = 6
    flock: int = 2  # penguins each
    seed: int = 0
    ice: tuple = ()
    birds: tuple = ((), (), ())
    caught: tuple = (0, 0, 0)
    turn: int = 0

    players = 3

    def __post_init__(self):
        if self.ice:
            return
        area = self.size**2
        floes = [3] * (area // 6) + [2] * (area // 3)
        floes += [1] * (area - len(floes))
        if floes.count(1) < self.flock * self.players:
            raise ValueError("not enough ice for that many penguins")
        random.Random(self.seed).shuffle(floes)
        object.__setattr__(self, "ice", tuple(floes))

    @property
    def placing(self):
        return len(self.birds[-1]) < self.flock

    def floe_name(self, floe):
        row, col = divmod(floe, self.size)
        return ascii_lowercase[col] + str(row + 1)

    def floe_number(self, name):
        return (int(name[1:]) - 1) * self.size + ascii_lowercase.index(name[0])

    def slides(self, player):
        taken = set(chain.from_iterable(self.birds))

        def is_free(spot):
            r, c = spot
            if r not in range(self.size) or c not in range(self.size):
                return False
            return self.ice[r * self.size + c] > 0 and r * self.size + c not in taken

        found = []
        for bird in self.birds[player]:
            row, col = divmod(bird, self.size)
            for dr, dc in DIRECTIONS:
                ray = ((row + dr * k, col + dc * k) for k in count(1))
                found.extend((bird, r * self.size + c) for r, c in takewhile(is_free, ray))
        return found

    def moves(self):
        if self.placing:
            taken = sum(self.birds, ())
            return [self.floe_name(i) for i, fish in enumerate(self.ice) if fish == 1 and i not in taken]
        return ["-".join(map(self.floe_name, slide)) for slide in self.slides(self.turn)]

    def play(self, move):
        *start, end = [self.floe_number(part) for part in move.split("-")]
        mine = tuple(sorted([b for b in self.birds[self.turn] if b not in start] + [end]))
        new = replace(self, birds=with_item(self.birds, self.turn, mine))
        if start:
            haul = self.caught[self.turn] + self.ice[start[0]]
            new = replace(new, ice=with_item(self.ice, start[0], 0), caught=with_item(self.caught, self.turn, haul))

        for step in (1, 2, 3):
            player = (self.turn + step) % self.players
            if new.placing or new.slides(player):
                break
        return replace(new, turn=player)

    def utility(self, seat):
        return self.caught[seat] + sum(self.ice[bird] for bird in self.birds[seat])

    def evaluate(self, seat):
        # the fish I have, plus a bit for the fish I could get to
        within_reach = {end for _, end in self.slides(seat)}
        return self.utility(seat) + 0.25 * sum(self.ice[floe] for floe in within_reach)

    def view(self):
        cells = [str(fish) if fish else None for fish in self.ice]
        for player, birds in enumerate(self.birds):
            for bird in birds:
                cells[bird] = player
        return View([cells[i : i + self.size] for i in range(0, len(cells), self.size)][::-1])
