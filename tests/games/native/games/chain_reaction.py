"""Chain Reaction.

Players take turns adding an orb to an empty cell or to one of their own. A cell that holds as many orbs as it has
neighbours explodes: it sends one orb to each neighbour and takes them over, which may set off further explosions.
Wipe out all of the other player's orbs to win.
"""

import copy
from collections import defaultdict, namedtuple
from dataclasses import dataclass, field, replace
from itertools import product

from plyhall.games import State, View

Pile = namedtuple("Pile", ["owner", "orbs"])
EMPTY = Pile(owner=None, orbs=0)


class Reactor:
    """A mutable working copy of the board, in which the explosions are simulated.

    Args:
        grid: The rows of piles to start from.
    """

    def __init__(self, grid):
        self.cells = {(r, c): pile for r, row in enumerate(grid) for c, pile in enumerate(row)}
        self.shape = len(grid), len(grid[0])

    def neighbours(self, pos):
        r, c = pos
        return [p for p in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] if p in self.cells]

    def drop(self, pos, player):
        """Adds an orb, and then runs waves of explosions until they stop or the other player is gone."""
        self.cells[pos] = Pile(player, self.cells[pos].orbs + 1)
        while True:
            unstable = [p for p, pile in self.cells.items() if pile.orbs >= len(self.neighbours(p))]
            if not unstable or all(pile.owner in (player, None) for pile in self.cells.values()):
                break
            change = defaultdict(int)
            for source in unstable:
                for target in self.neighbours(source):
                    change[source] -= 1
                    change[target] += 1
            before = copy.copy(self.cells)
            for p, delta in change.items():
                orbs = before[p].orbs + delta
                self.cells[p] = Pile(player, orbs) if orbs else EMPTY

    def freeze(self):
        rows, cols = self.shape
        return tuple(tuple(self.cells[r, c] for c in range(cols)) for r in range(rows))


@dataclass(frozen=True)
class ChainReaction(State):
    """A position. Every move adds an orb and none is ever lost, so the board must boil over in the end."""

    rows: int = 5
    cols: int = 4
    grid: tuple = field(default_factory=tuple, repr=False)
    turn: int = 0

    def __post_init__(self):
        if len(self.grid) == 0:
            object.__setattr__(self, "grid", ((EMPTY,) * self.cols,) * self.rows)

    def orb_counts(self):
        """Returns how many orbs each player has."""
        piles = sum(self.grid, ())
        return [sum(orbs for owner, orbs in piles if owner == player) for player in range(2)]

    def moves(self):
        counts = self.orb_counts()
        if sum(counts) > 1 and 0 in counts:
            return []
        return [
            "{col}{row}".format(col=chr(ord("a") + c), row=r + 1)
            for r, c in product(range(self.rows), range(self.cols))
            if self.grid[r][c].owner in (None, self.turn)
        ]

    def play(self, move):
        reactor = Reactor(self.grid)
        reactor.drop((int(move[1:]) - 1, ord(move[0]) - ord("a")), player=self.turn)
        return replace(self, grid=reactor.freeze(), turn=(self.turn + 1) % 2)

    def utility(self, seat):
        return 1 if self.orb_counts()[seat] > 0 else -1

    def view(self):
        def label(pile):
            return None if pile == EMPTY else "●○"[pile.owner] + str(pile.orbs)

        return View([list(map(label, row)) for row in reversed(self.grid)])
