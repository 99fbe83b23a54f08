"""For a game with no evaluation: random play to the end chooses among the moves that the search finds equal.

It is Monte Carlo tree search (UCT): the start of each playout follows the moves that have done best for their mover.
A roll is drawn by its weights, within the tree too.
"""

import math
from array import array
from collections.abc import Callable, Iterator
from typing import Any, Final

from ...games.fast import bits
from ...games.fast.position import MoveList
from ...games.fast.vector import Payoffs, Roll, VectorPosition

LONGEST: Final = 1000  # plies; a playout that has not ended by then tells nothing
PATIENCE: Final = 3  # if so many such come before any that ends, there are no more
MOST_NODES: Final = 1 << 20
EXPLORATION: Final = 0.7  # how far a move's being little tried counts for it, against results scaled from 0 to 1
GOLDEN: Final = 0x9E37_79B9_7F4A_7C15

_PLIES_A_NODE = 2
_PLIES_A_DEPTH = 400  # besides, so that a shallow search has some too
_ROUNDS = 3


class Playouts:
    """The same `seed` gives the same playouts. Each of their plies counts as a node.

    The tree lies in arrays, with the root at 0 and the children of a node side by side. A node stands for the move that
    leads to it, and its total is what that has brought the seat that made it.
    """

    def __init__(self, position: VectorPosition, seed: int = 0) -> None:
        self.nodes = self.ended = self.endless = self.next_poll = 0
        self.stopped = False
        self.position: VectorPosition = position.copy()  # type: ignore[assignment]  # a copy is of the same class
        self.players = position.players
        self.random = seed
        self.listed, self.roll, self.payoffs = MoveList(position.most_moves), Roll(), Payoffs(self.players)
        self.path, self.movers = array("i", [0]) * LONGEST, array("i", [0]) * LONGEST
        self.sums = array("d", [0]) * self.players
        self.lowest, self.highest = math.inf, -math.inf
        self.is_shared = True  # whether every seat has always had the same utility
        self.size = 1
        self.moves, self.firsts, self.counts, self.visits = (array("i", [0]) for _ in range(4))
        self.totals = array("d", [0])

    def rounds(self, searched: int, depth: int, poll: Callable[[int], int]) -> Iterator[list[str]]:
        """Catch up with a search of so many nodes. The ranking comes several times, since time may end at any."""
        first, last = self.nodes, _PLIES_A_NODE * searched + _PLIES_A_DEPTH * min(depth, 5)
        for part in range(1, _ROUNDS + 1):
            before = self.nodes
            self.play_until(first + max(last - first, 0) * part // _ROUNDS, poll)
            if self.stopped:
                return
            if self.nodes > before:
                yield self.ranking()

    def play_until(self, nodes: int, poll: Callable[[int], int]) -> None:
        """`poll` is as for a `TreeSearch`."""
        self.poll, self.next_poll = poll, self.nodes
        while self.nodes < nodes and not self.stopped and (self.ended or self.endless < PATIENCE):
            self._play_out()

    def ranking(self) -> list[str]:
        """Every move, the most promising first."""
        children = range(self.firsts[0], self.firsts[0] + self.counts[0])
        ranked = sorted(children, key=lambda child: (self.visits[child], self.totals[child]), reverse=True)
        return [self.position.move_text(self.moves[child]) for child in ranked]

    def par(self) -> list[float]:
        """What each seat may expect from playing on. Where nobody resists, the best that was seen can be had again."""
        if self.ended and self.is_shared:
            return [self.highest] * self.players
        return self.means() or [0] * self.players

    def means(self) -> list[float]:
        """What the playouts have brought each seat on average. It is empty until one has ended."""
        return [self.sums[seat] / self.ended for seat in range(self.players)] if self.ended else []

    def _play_out(self) -> None:
        position = self.position
        node = plies = in_tree = 0
        is_over = False
        while plies < LONGEST and not is_over and not self._must_stop():
            self.nodes += 1
            if node >= 0 and (node == 0 or self.visits[node]) and (self.counts[node] or self._expand(node)):
                node = self._select(node)
                self.path[in_tree], self.movers[in_tree] = node, position.turn
                in_tree += 1
                position.push(self.moves[node])
            else:
                node = -1
                position.push(self._random_move())
            plies += 1
            is_over = position.finished()
        if is_over:
            position.utilities(self.payoffs)
        if not self.stopped:
            self._backpropagate(in_tree, is_over)
        for _ in range(plies):
            position.pop()

    def _must_stop(self) -> bool:
        if self.nodes >= self.next_poll or (self.position.may_be_slow and self.position.overdue()):
            self._poll()
        return self.stopped

    def _poll(self) -> None:
        more = self.poll(self.nodes)
        self.stopped = more == 0
        self.next_poll = self.nodes + more

    # Chance

    def _fraction(self) -> float:
        """A random number from 0 up to 1."""
        self.random = bits.wrap(self.random + GOLDEN)
        return float(bits.mix(self.random) >> 33) / 2147483648.0

    def _below(self, count: int) -> int:
        return bits.whole_part(self._fraction() * count)

    def _is_roll(self) -> bool:
        return self.position.has_chance and self.position.find_roll(self.roll)

    def _draw(self) -> int:
        """The index of an outcome of `roll`."""
        left, index = self._fraction(), 0
        while index < self.roll.outcomes.count - 1 and left >= self.roll.probabilities[index]:
            left -= self.roll.probabilities[index]
            index += 1
        return index

    def _random_move(self) -> int:
        if self._is_roll():
            return self.roll.outcomes.moves[self._draw()]
        return self.position.move_at(self._fraction(), self.listed)

    # The tree

    def _expand(self, node: int) -> bool:
        """Give a node its children, unless the tree is full. A seat's moves are shuffled, to be tried in that order."""
        self.position.generate(self.listed)
        first, count = self.size, self.listed.count
        if first + count > MOST_NODES and node:
            return False
        if first + count > len(self.moves):
            self._grow(2 * (first + count))
        is_roll = self._is_roll()
        for index in range(count):
            other = index if is_roll else self._below(index + 1)
            self.moves[first + index] = self.moves[first + other]
            self.moves[first + other] = self.listed.moves[index]
        self.firsts[node], self.counts[node], self.size = first, count, first + count
        return True

    def _grow(self, size: int) -> None:
        self.moves, self.firsts = _longer("i", self.moves, size), _longer("i", self.firsts, size)
        self.counts, self.visits = _longer("i", self.counts, size), _longer("i", self.visits, size)
        self.totals = _longer("d", self.totals, size)

    def _select(self, node: int) -> int:
        """The first child that is untried, or else the one with the highest upper confidence bound."""
        first = self.firsts[node]
        if self._is_roll():
            return first + self._draw()
        spread = self.highest - self.lowest if self.highest > self.lowest else 1.0
        bonus = EXPLORATION * spread * bits.square_root(bits.logarithm(max(self.visits[node], 1)))
        best, highest = first, 0.0
        for child in range(first, first + self.counts[node]):
            if not self.visits[child]:
                return child
            bound = self.totals[child] / self.visits[child] + bonus / bits.square_root(self.visits[child])
            if child == first or bound > highest:
                best, highest = child, bound
        return best

    def _backpropagate(self, in_tree: int, is_over: bool) -> None:
        """A playout that has not ended counts as an average one."""
        values = self.payoffs.values
        for seat in range(self.players):
            if is_over:
                self.sums[seat] += values[seat]
                self.lowest, self.highest = min(self.lowest, values[seat]), max(self.highest, values[seat])
                self.is_shared = self.is_shared and values[seat] == values[0]
            else:
                values[seat] = self.sums[seat] / max(self.ended, 1)
        self.ended += is_over
        self.endless += not is_over
        self.visits[0] += 1
        for step in range(in_tree):
            self.visits[self.path[step]] += 1
            self.totals[self.path[step]] += values[self.movers[step]]


def _longer(code: str, items: "array[Any]", size: int) -> "array[Any]":
    longer = array(code, bytes(items))
    return longer + array(code, [0]) * (size - len(longer))
