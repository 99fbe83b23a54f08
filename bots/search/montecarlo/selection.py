"""Which child a simulation goes to: the one with the highest upper confidence bound (UCT), helped by RAVE.

A move's AMAF mean (all moves as first) is over the simulations in which its seat played it at any later time. There are
many more of those than of its own visits, but they say less. RAVE trusts them at first, and less with each visit.
"""

from array import array
from typing import Final

from ....games.fast import bits
from ....games.fast.vector import Payoffs
from . import playout as playouts
from . import tree as trees
from .playout import Playout
from .tree import Tree

# How far a move's being little tried counts for it, in standard deviations: with no trust in AMAF, and with full trust.
# The second is divided by the square root of the number of moves, since among many there is no time to try them all.
EXPLORATION: Final = 0.9
AMAF_EXPLORATION: Final = 0.7
AMAF_WORTH: Final = 1500  # with full trust, an AMAF mean counts for as much as so many visits at most
LEAST_TRUST: Final = 0.1  # with less, every child is tried once, whatever its AMAF mean
MEMORY: Final = 1000  # simulations, over which `novelty` is taken
UNTRIED: Final = 1e300  # the bound of a child of which nothing is known
LEAST_SPREAD: Final = 1e-30  # so that where all utilities are the same, the least visited child is taken


class Selection:
    """AMAF suits a game in which a move means the same whenever it is played, such as a stone put on a board.

    A move that a seat can play again and again, such as sowing from a pit, means something else each time. So AMAF is
    trusted by the game's `novelty`: the share of a simulation's moves that their seat plays only once in it.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.stamps = array("q", [0]) * playouts.SLOTS  # the last simulation in which each move was played
        self.simulations = 0
        self.novelty = self.trust = self.bound = 0.0

    def choose(self, node: int, spread: float) -> int:
        """The best open child, or -1. Its bound is left in `bound`. `spread` is that of the mover's utilities."""
        tree = self.tree
        self.bound = UNTRIED
        exploration = (1 - self.trust) * EXPLORATION
        exploration += self.trust * AMAF_EXPLORATION / bits.square_root(tree.counts[node])
        bonus = exploration * max(spread, LEAST_SPREAD) * bits.square_root(bits.logarithm(tree.visits[node] + 2))
        best, highest = -1, 0.0
        for child in range(tree.firsts[node], tree.firsts[node] + tree.counts[node]):
            if tree.distances[child] != trees.OPEN:
                continue
            if not tree.visits[child] and (self.trust < LEAST_TRUST or not tree.amaf_visits[child]):
                return child
            bound = self.value(child) + bonus / bits.square_root(tree.visits[child] + 0.5)
            if best < 0 or bound > highest or (bound == highest and tree.visits[child] < tree.visits[best]):
                best, highest = child, bound
        self.bound = highest
        return best

    def value(self, node: int) -> float:
        """Its mean, blended with its AMAF mean."""
        tree, most = self.tree, AMAF_WORTH * self.trust
        samples = tree.amaf_visits[node]
        if samples * most == 0:
            return tree.means[node]
        weight = samples * most / (samples * most + tree.visits[node] * (samples + most))
        return tree.means[node] + weight * (tree.amaf_means[node] - tree.means[node])

    def learn(self, line: Playout, path: "array[int]", steps: int, utilities: Payoffs) -> None:
        """Update the AMAF means. For the first `steps` of `line`, `path` has the node at which each was chosen."""
        self.simulations += 1
        choices = novel = 0
        for ply in range(line.length - 1, -1, -1):
            seat = line.movers[ply]
            if seat == playouts.CHANCE:
                continue
            slot = playouts.slot_of(line.moves[ply], seat)
            choices += 1
            novel += self.stamps[slot] != self.simulations
            self.stamps[slot] = self.simulations
            if ply < steps:
                self._credit(path[ply], seat, utilities.values[seat])
        if choices:
            self.novelty += (float(novel) / choices - self.novelty) / min(self.simulations, MEMORY)
            self.trust = self.novelty * self.novelty * self.novelty * self.novelty

    def _credit(self, node: int, seat: int, utility: float) -> None:
        tree = self.tree
        for child in range(tree.firsts[node], tree.firsts[node] + tree.counts[node]):
            if self.stamps[playouts.slot_of(tree.moves[child], seat)] == self.simulations:
                tree.amaf_visits[child] += 1
                tree.amaf_means[child] += (utility - tree.amaf_means[child]) / tree.amaf_visits[child]
