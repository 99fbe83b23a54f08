"""For a game with no evaluation: random play to the end chooses among the moves that the search finds equal.

It is Monte Carlo tree search (UCT): the start of each playout follows the moves that have done best for their mover.
A roll is drawn by its weights, within the tree too.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence

from ...games import State
from ...games.contract import chances_of, moves_and_end, played, turn_of, utilities_of
from ...games.random_play import random_move

_LONGEST = 1000  # plies; a playout that has not ended by then tells nothing
_PATIENCE = 3  # if so many such come before any that ends, there are no more
_MOST_BRANCHES = 100_000
_EXPLORATION = 0.7  # how far a move's being little tried counts for it, against results scaled from 0 to 1

_PLIES_A_NODE = 2
_PLIES_A_DEPTH = 400  # besides, so that a shallow search has some too
_ROUNDS = 3


class _TreeNode:
    """A move in the tree of playouts, and what it has brought the seat that made it."""

    __slots__ = ("branches", "total", "untried", "visits")

    def __init__(self) -> None:
        self.visits = 0
        self.total = 0.0
        self.branches: dict[str, _TreeNode] = {}
        self.untried: list[str] | None = None


class Playouts:
    """The same `seed` gives the same playouts. Each of their plies counts as a node."""

    def __init__(self, state: State, seed: int = 0) -> None:
        self.nodes = 0
        self.stopped = False
        self._state = state
        self._rng = random.Random(seed)
        self._root = _TreeNode()
        self._size = self._endless = self._ended = 0
        self._totals = [0.0] * state.players
        self._lowest, self._highest = math.inf, -math.inf
        self._shared = True  # whether every seat has always had the same utility

    def rounds(self, searched: int, depth: int, poll: Callable[[int], int]) -> Iterator[list[str]]:
        """Catch up with a search of so many nodes. The ranking comes several times, since time may end at any."""
        first, last = self.nodes, _PLIES_A_NODE * searched + _PLIES_A_DEPTH * min(depth, 5)
        for part in range(1, _ROUNDS + 1):
            before = self.nodes
            while self.nodes < first + (last - first) * part / _ROUNDS and (self._ended or self._endless < _PATIENCE):
                self._play_out(poll)
                if self.stopped:
                    return
            if self.nodes > before:
                yield self.ranking()

    def ranking(self) -> list[str]:
        """Every move, the most promising first."""
        branches = self._root.branches
        tried = sorted(branches, key=lambda move: (branches[move].visits, branches[move].total), reverse=True)
        return [*tried, *(self._root.untried or ())]

    def par(self) -> list[float]:
        """What each seat may expect from playing on. Where nobody resists, the best that was seen can be had again."""
        if self._ended and self._shared:
            return [self._highest] * len(self._totals)
        return self.means() or [0] * len(self._totals)

    def means(self) -> list[float]:
        """What the playouts have brought each seat on average. It is empty until one has ended."""
        return [total / self._ended for total in self._totals] if self._ended else []

    def _play_out(self, poll: Callable[[int], int]) -> None:
        state = self._state
        branch: _TreeNode | None = self._root
        path: list[tuple[int, _TreeNode]] = []
        for ply in range(_LONGEST):
            if not poll(self.nodes):  # at every ply, since the next may take far longer than the last
                self.stopped = True
                return None
            moves, over = moves_and_end(state)
            if ply and over:
                return self._backpropagate(path, utilities_of(state))
            self.nodes += 1
            move, branch = self._step(state, moves, branch)
            if branch is not None:
                path.append((turn_of(state), branch))
                branch = branch if branch.visits else None
            state = played(state, move)
        self._endless += 1
        for seat, taken in path:
            taken.visits += 1
            taken.total += self._totals[seat] / max(self._ended, 1)
        return None

    def _step(self, state: State, moves: Sequence[str], node: _TreeNode | None) -> tuple[str, _TreeNode | None]:
        """Choose the next move, and return it with its place in the tree, if it has one."""
        if node is None or (node.untried is None and self._size >= _MOST_BRANCHES):
            return random_move(state, moves, self._rng), None
        if chances_of(state):
            outcome = random_move(state, moves, self._rng)
            self._size += outcome not in node.branches
            return outcome, node.branches.setdefault(outcome, _TreeNode())
        if node.untried is None:
            node.untried = self._rng.sample(list(moves), len(moves))
            self._size += len(moves)
        move = self._select(node)
        return move, node.branches[move]

    def _select(self, branch: _TreeNode) -> str:
        if branch.untried:
            move = branch.untried.pop()
            branch.branches[move] = _TreeNode()
            return move
        spread = self._highest - self._lowest if self._highest > self._lowest else 1
        visits = branch.visits or self._ended + self._endless
        bonus = _EXPLORATION * spread * math.sqrt(math.log(visits))
        return max(branch.branches.items(), key=lambda each: _upper_confidence_bound(each[1], bonus))[0]

    def _backpropagate(self, path: list[tuple[int, _TreeNode]], utilities: Sequence[float]) -> None:
        self._ended += 1
        self._lowest, self._highest = min(self._lowest, *utilities), max(self._highest, *utilities)
        self._shared = self._shared and len(set(utilities)) == 1
        self._totals = [total + utility for total, utility in zip(self._totals, utilities, strict=True)]
        for seat, branch in path:
            branch.visits += 1
            branch.total += utilities[seat]


def _upper_confidence_bound(branch: _TreeNode, bonus: float) -> float:
    return branch.total / branch.visits + bonus / math.sqrt(branch.visits)
