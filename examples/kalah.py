"""Kalah: take the seeds from one of your pits, and sow them anticlockwise, leaving out your rival's store.

If the last falls in your store, you move again. If it falls in an empty pit of yours, and the pit opposite has seeds,
both go to your store. When one side is empty, the other's seeds go to its own store. The fuller store wins.

plyhall play examples/kalah.py,seeds=3
"""

from dataclasses import dataclass, replace

from plyhall.games import Pile, State, View

PITS = 6
SIDE = PITS + 1  # a seat's pits, and then its store
NAMES = [f"{side}{hole}" for side in "SN" for hole in range(1, SIDE + 1)]
SOUTH = [(x, 0) for x in range(1, SIDE)] + [(SIDE, 0.7)]
POINTS = dict(zip(NAMES, SOUTH + [(SIDE - x, 1.4 - y) for x, y in SOUTH], strict=True))
LABELS = dict(zip(NAMES, [*map(str, range(1, SIDE)), "store"] * 2, strict=True))


@dataclass(frozen=True)
class Kalah(State):
    seeds: int = 4  # in each pit at the start
    holes: tuple = ()  # South's side and then North's, in the order of sowing
    turn: int = 0

    def __post_init__(self):
        if not self.holes:  # the start
            if not 1 <= self.seeds <= 12:
                raise ValueError("seeds must be from 1 to 12")
            object.__setattr__(self, "holes", ((self.seeds,) * PITS + (0,)) * 2)

    def moves(self):
        return [str(pit + 1) for pit in range(PITS) if self.holes[self.turn * SIDE + pit]]

    def play(self, move):
        holes, first = list(self.holes), self.turn * SIDE
        store, their_store = first + PITS, (first + PITS + SIDE) % len(holes)
        at = first + int(move) - 1
        in_hand, holes[at] = holes[at], 0
        while in_hand:
            at = (at + 1) % len(holes)
            if at != their_store:
                holes[at] += 1
                in_hand -= 1
        opposite = 2 * PITS - at
        if first <= at < store and holes[at] == 1 and holes[opposite]:
            holes[store] += 1 + holes[opposite]
            holes[at] = holes[opposite] = 0
        if not any(holes[:PITS]) or not any(holes[SIDE:-1]):
            holes = [0] * PITS + [sum(holes[:SIDE])] + [0] * PITS + [sum(holes[SIDE:])]
        return replace(self, holes=tuple(holes), turn=self.turn if at == store else 1 - self.turn)

    def utility(self, seat):
        return self.holes[seat * SIDE + PITS] - self.holes[(1 - seat) * SIDE + PITS]

    def evaluate(self, seat):
        return self.utility(seat)

    def seat_name(self, seat):
        return ("South", "North")[seat]

    def view(self):
        pieces = {NAMES[hole]: Pile(hole // SIDE, seeds) for hole, seeds in enumerate(self.holes)}
        touches = {move: ["SN"[self.turn] + move] for move in self.moves()}  # both sides have a pit 1
        return View(points=POINTS, pieces=pieces, labels=LABELS, touches=touches, style="pits", flips=True)
