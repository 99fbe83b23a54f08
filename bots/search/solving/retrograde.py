"""Retrograde analysis: given every position that can be reached, it works back from the endings.

Unlike a tree search it follows lines of any length, and is not led round in circles. Endless play is worth 0 to every
seat. But it prunes nothing, so it is only for a game whose positions fit in memory.
"""

from typing import Any, Final

from ....games.errors import BreachOfContract
from ....games.fast.position import legal_moves
from ....games.user.scoring.position import UsersPosition
from . import graph
from .exact import Variation
from .graph import Graph, zeros

NONE: Final = -1


class Retrograde:
    """A node's value is one of the graph's results, and the plies in which best play gets there."""

    def __init__(self, listed: Graph) -> None:
        self.graph = listed
        self.size, self.rows = listed.nodes.size, listed.results.size
        self.values, self.plies = zeros("i", self.size), zeros("i", self.size)
        self.unknown = zeros("i", self.size)  # how many of a node's children have yet to pass their values back
        self.queue, self.queued = (
            zeros("i", self.size),
            0,
        )  # the nodes, in the order that they get values
        self.parents, self.first_parents = zeros("i", self.graph.edges), zeros("i", self.size + 1)
        self._link_parents()

    def best_play(self, position: UsersPosition) -> Variation | None:
        """Return the line from the root, which is `position`. It stops at a roll, and then has the expected utilities.

        There is none where play can go round in circles, if chance or rivals that are not opposed have a say in that.
        """
        self._induce()
        if self.values[0] != NONE:
            return self._line(position)
        endless = self._child_without_value()
        results = [self.graph.utilities_of(result) for result in range(self.graph.results.size)]
        is_opposed = position.is_opposed()
        if self.graph.has_chance and any(map(any, results)):
            return None
        if not is_opposed and any(len(set(utilities)) > 1 for utilities in results):
            return None
        if not self.graph.has_chance:
            self._spread_best_first(results, is_opposed)
            if self.values[0] != NONE:
                return self._line(position)
            if is_opposed:
                endless = self._child_without_value()
        moves = () if self.graph.kinds[0] == graph.ROLL else (self._push_move_to(endless, position.copy()),)
        return Variation(True, moves, (0,) * position.players, is_endless=True)

    def _link_parents(self) -> None:
        """A counting sort of the edges by child. A node's parents end where those of the next node begin."""
        listed = self.graph
        for edge in range(listed.edges):
            self.first_parents[listed.children[edge]] += 1
        for node in range(self.size):
            self.first_parents[node + 1] += self.first_parents[node]
        for node in range(self.size):
            for edge in range(listed.firsts[node], listed.firsts[node] + listed.counts[node]):
                child = listed.children[edge]
                self.first_parents[child] -= 1
                self.parents[self.first_parents[child]] = node

    def _forget_values(self) -> None:
        self.queued = 0
        for node in range(self.size):
            self.values[node], self.unknown[node] = NONE, self.graph.counts[node]

    def _settle(self, node: int, result: int, plies: int) -> None:
        self.values[node], self.plies[node], self.queue[self.queued] = result, plies, node
        self.queued += 1

    def _utility(self, node: int, seat: int) -> float:
        return self.graph.utilities[self.values[node] * self.graph.players + seat]

    # Without circles

    def _induce(self) -> None:
        """Backward induction, in which a node waits for all its children. One that can reach a circle gets no value."""
        self._forget_values()
        for node in range(self.size):
            if self.graph.kinds[node] == graph.ENDING:
                self._settle(node, self.graph.firsts[node], 0)
        done = 0
        while done < self.queued:
            node = self.queue[done]
            done += 1
            for edge in range(self.first_parents[node], self.first_parents[node + 1]):
                parent = self.parents[edge]
                self.unknown[parent] -= 1
                if self.unknown[parent]:
                    continue
                if self.graph.kinds[parent] == graph.ROLL:
                    self._average(parent)
                else:
                    self._choose(parent)

    def _average(self, node: int) -> None:
        listed = self.graph
        for seat in range(listed.players):
            total = weight = 0.0
            for edge in range(listed.firsts[node], listed.firsts[node] + listed.counts[node]):
                total += listed.probabilities[edge] * self._utility(listed.children[edge], seat)
                weight += listed.probabilities[edge]
            listed.utilities[self.rows * listed.players + seat] = total / weight
        self._settle(node, self.rows, 0)
        self.rows += 1

    def _choose(self, node: int) -> None:
        """Take the first of the mover's best moves, as `MaxN` does. It hastens an ending unless it loses there."""
        listed = self.graph
        seat, best = listed.kinds[node] - graph.CHOICE, listed.children[listed.firsts[node]]
        for edge in range(listed.firsts[node] + 1, listed.firsts[node] + listed.counts[node]):
            child = listed.children[edge]
            if self.values[child] != self.values[best]:
                is_better = self._utility(child, seat) > self._utility(best, seat)
            elif self._utility(best, self._leader(best)) > self._utility(best, seat):
                is_better = self.plies[child] > self.plies[best]
            else:
                is_better = self.plies[child] < self.plies[best]
            if is_better:
                best = child
        self._settle(node, self.values[best], self.plies[best] + 1)

    def _leader(self, node: int) -> int:
        leader = 0
        for seat in range(1, self.graph.players):
            if self._utility(node, seat) > self._utility(node, leader):
                leader = seat
        return leader

    # With circles

    def _spread_best_first(self, results: list[tuple[float, ...]], is_opposed: bool) -> None:
        """Give a value to each node from which a win can be forced, or with no opponent, an ending that is no loss.

        The biggest wins spread first. So the first to reach a winner's node is the best there, and the last to reach a
        loser's is the least bad. What none reaches is worth 0.
        """
        self._forget_values()
        latest = zeros("i", len(results))
        self._chain_endings(latest)
        for result in sorted(range(len(results)), key=[max(each) for each in results].__getitem__, reverse=True):
            size = max(results[result])
            if size > 0 or (size == 0 and not is_opposed):
                self._spread(latest[result], results[result].index(size) if is_opposed else NONE)

    def _chain_endings(self, latest: "memoryview") -> None:
        """Link the endings of each result through `unknown`, which they have no other use for. Node 0 is no ending."""
        for node in range(self.size):
            if self.graph.kinds[node] == graph.ENDING:
                self.unknown[node], latest[self.graph.firsts[node]] = latest[self.graph.firsts[node]], node

    def _spread(self, ending: int, winner: int) -> None:
        """Spread one result breadth first, so that the winner's moves bring it nearer. With `NONE`, all help."""
        done = self.queued
        while ending:
            self._settle(ending, self.graph.firsts[ending], 0)
            ending = self.unknown[ending]
        while done < self.queued:
            node = self.queue[done]
            done += 1
            for edge in range(self.first_parents[node], self.first_parents[node + 1]):
                parent = self.parents[edge]
                if self.values[parent] == NONE:
                    self.unknown[parent] -= 1
                    if winner == NONE or self.graph.kinds[parent] == graph.CHOICE + winner or not self.unknown[parent]:
                        self._settle(parent, self.values[node], self.plies[node] + 1)

    # The line

    def _children(self, node: int) -> list[int]:
        return [self.graph.children[self.graph.firsts[node] + index] for index in range(self.graph.counts[node])]

    def _child_without_value(self) -> int:
        return next(child for child in self._children(0) if self.values[child] == NONE)

    def _line(self, root: UsersPosition) -> Variation:
        position, node, moves = root.copy(), 0, []
        while self.plies[node]:
            onward = self.values[node], self.plies[node] - 1
            node = next(child for child in self._children(node) if (self.values[child], self.plies[child]) == onward)
            moves.append(self._push_move_to(node, position))
        return Variation(True, tuple(moves), self.graph.utilities_of(self.values[0]))

    def _push_move_to(self, node: int, position: Any) -> str:
        """Each move is tried, since a position that was reached another way may list them in another order."""
        for text, move in legal_moves(position).items():
            position.push(move)
            if position.identity() == self.graph.nodes.keys[node]:
                return text
            position.pop()
        raise BreachOfContract("key() is the same for positions from which the same moves lead to different ones")
