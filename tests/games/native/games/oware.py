"""Oware (abapa rules).

Pick up the seeds in one of your six houses and sow them anticlockwise, skipping that house. If the last seed makes 2
or 3 in an enemy house you capture it, and the 2s and 3s right before it too, unless that would take all they have.
You have to feed an opponent who has no seeds. 25 seeds win. If you can't move, or after 200 moves, everybody keeps
the seeds on their own side.
"""

from dataclasses import dataclass

from plyhall.games import State

HOUSES = "ABCDEFabcdef"
MAX_MOVES = 200


def sow(pits, start):
    # changes pits! gives back where the last seed went
    seeds = pits[start]
    pits[start] = 0
    pos = start
    while seeds > 0:
        pos += 1
        if pos == 12:
            pos = 0
        if pos == start:
            continue
        pits[pos] += 1
        seeds -= 1
    return pos


def seedsOnSide(pits, player):
    if player == 0:
        return sum(pits[:6])
    return sum(pits[6:])


@dataclass(frozen=True)
class Oware(State):
    pits: tuple = (4,) * 12
    south: int = 0
    north: int = 0
    moveCount: int = 0
    turn: int = 0

    def moves(self):
        if self.south > 24 or self.north > 24 or self.moveCount >= MAX_MOVES:
            return []
        other = (self.turn + 1) % 2
        starving = seedsOnSide(self.pits, other) == 0
        legal = []
        for i in range(self.turn * 6, self.turn * 6 + 6):
            if self.pits[i] == 0:
                continue
            if starving:
                test = list(self.pits)
                sow(test, i)
                if seedsOnSide(test, other) == 0:
                    continue
            legal.append(HOUSES[i])
        return legal

    def play(self, move):
        other = (self.turn + 1) % 2
        pits = list(self.pits)
        pos = sow(pits, HOUSES.index(move))

        backup = pits.copy()
        captured = 0
        while pos // 6 == other and pits[pos] in [2, 3]:
            captured += pits[pos]
            pits[pos] = 0
            pos -= 1
        if seedsOnSide(pits, other) == 0:  # grand slam, doesn't count
            pits = backup
            captured = 0

        south, north = self.south, self.north
        if self.turn == 0:
            south += captured
        else:
            north += captured
        return Oware(pits=tuple(pits), south=south, north=north, moveCount=self.moveCount + 1, turn=other)

    def utility(self, seat):
        totals = [self.south + seedsOnSide(self.pits, 0), self.north + seedsOnSide(self.pits, 1)]
        if totals[0] == totals[1]:
            return 0
        if totals[seat] == max(totals):
            return 1
        return -1

    def evaluate(self, seat):
        diff = self.south - self.north
        diff += 0.1 * (seedsOnSide(self.pits, 0) - seedsOnSide(self.pits, 1))
        if seat == 1:
            diff *= -1
        return diff

    def __str__(self):
        text = "  f  e  d  c  b  a\n"
        for i in range(11, 5, -1):
            text += str(self.pits[i]).rjust(3)
        text += "   North: " + str(self.north) + "\n"
        for i in range(6):
            text += str(self.pits[i]).rjust(3)
        text += "   South: " + str(self.south) + "\n"
        text += "  A  B  C  D  E  F"
        return text
