"""
SHUT THE BOX (pub rules, two players)

The flaps 1 to 9 start open. Throw two dice and shut any flaps that add up to the throw. Carry on until you
can't; the flaps still open are your penalty. One die only is thrown once 7, 8 and 9 are all down.
Then the other player has a go. Lower penalty wins, and shutting the whole box wins on the spot.
"""

from collections import defaultdict
from dataclasses import asdict, dataclass

from plyhall.games import State

ALL_OPEN = tuple(range(1, 10))

TWO_DICE = defaultdict(int)
for red in range(1, 7):
    for white in range(1, 7):
        TWO_DICE[red + white] += 1

ONE_DIE = dict.fromkeys(range(1, 7), 1)

_memo = {}


def ways_to_make(target, flaps):
    """every selection of flaps that adds up to target"""
    if target == 0:
        return [[]]
    if target < 0 or len(flaps) == 0:
        return []
    try:
        return _memo[target, flaps]
    except KeyError:
        pass
    first, rest = flaps[0], flaps[1:]
    answer = [[first] + w for w in ways_to_make(target - first, rest)]
    answer = answer + ways_to_make(target, rest)
    _memo[target, flaps] = answer
    return answer


@dataclass(frozen=True)
class ShutTheBox(State):
    flaps: tuple = ALL_OPEN
    throw: int = 0  # 0 = dice still in the cup
    penalties: tuple = ()
    turn: int = 0

    def but(self, **changes):
        d = asdict(self)
        d.update(changes)
        return type(self)(**d)

    def finished(self):
        return len(self.penalties) == 2 or 0 in self.penalties

    def end_of_go(self, flaps):
        return self.but(flaps=ALL_OPEN, throw=0, penalties=self.penalties + (sum(flaps),), turn=1)

    def chances(self):
        if self.finished() or self.throw:
            return {}
        table = TWO_DICE if max(self.flaps) > 6 else ONE_DIE
        return dict(("threw%d" % n, w) for n, w in table.items())

    def moves(self):
        if self.finished() or not self.throw:
            return []
        return ["+".join(str(f) for f in w) for w in ways_to_make(self.throw, self.flaps)]

    def play(self, move):
        if move.startswith("threw"):
            n = int(move[len("threw") :])
            if ways_to_make(n, self.flaps):
                return self.but(throw=n)
            return self.end_of_go(self.flaps)

        flaps = list(self.flaps)
        for f in move.split("+"):
            flaps.remove(int(f))
        if not flaps:
            return self.end_of_go(flaps)
        return self.but(flaps=tuple(flaps), throw=0)

    def utility(self, seat):
        if len(self.penalties) == 1:  # first player shut the box
            winner = 0
        elif self.penalties[0] == self.penalties[1]:
            return 0
        else:
            winner = self.penalties.index(min(self.penalties))
        return 1 if seat == winner else -1

    def __str__(self):
        s = " ".join("[%d]" % f if f in self.flaps else "[_]" for f in ALL_OPEN)
        if self.throw:
            s += "   throw: %d" % self.throw
        for i, p in enumerate(self.penalties, 1):
            s += "\nplayer %d was left with %d" % (i, p)
        return s
