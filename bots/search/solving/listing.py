"""Lists every position that can be reached, a part at a time, and keeps no state but those of one line.

To expand a node, the position must be taken there by moves. Depth first, that is cheap, but the line may grow as long
as there are positions. Breadth first, the line stays short, but the way from one node to the next is long. So it takes
the nodes in the order in which they were found, and goes depth first from each for only `FORKS` choices.
"""

from typing import Final

from ....games.fast.position import MoveList
from ....games.fast.vector import Payoffs, Roll
from ....games.user.scoring.position import UsersPosition
from . import graph
from .graph import Graph, zeros

# The states of an endless game often grow with every move, so the bound on memory alone would be met too slowly.
LONGEST_LINE: Final = 10_000
FORKS: Final = 24


class Listing:
    """Each node has a parent and the move from there, which together make a tree. `line` is a path down that tree."""

    def __init__(self, position: UsersPosition, most_bytes: int) -> None:
        self.position: UsersPosition = position.copy()  # type: ignore[assignment]  # a copy is of the same class
        self.graph = Graph(position.players, position.has_chance, most_bytes)
        self.is_complete = self.has_given_up = False
        self.has_circle = False  # whether a move has been seen to lead back into its own line
        self.may_circle = False  # or to a node that is no deeper, as one move of every circle does
        self.steps = 0  # moves played so far
        self.parents, self.moves = zeros("i", self.graph.most_nodes), zeros("i", self.graph.most_nodes)
        self.depths, self.waiting = zeros("i", self.graph.most_nodes), zeros("i", self.graph.most_nodes)
        self.line, self.forks = zeros("i", LONGEST_LINE), zeros("i", LONGEST_LINE)  # by depth
        self.height = self.waiting_count = self.oldest = 0
        self.listed, self.roll, self.payoffs = MoveList(position.most_moves), Roll(), Payoffs(position.players)
        self.graph.nodes.number_of(self.position.identity())

    def advance(self, steps: int) -> None:
        """Go on for about so many moves, or until it `is_complete` or `has_given_up`."""
        last = self.steps + steps
        while self.steps < last and not (self.is_complete or self.has_given_up):
            if self.waiting_count:
                self.waiting_count -= 1
                node = self.waiting[self.waiting_count]
                self._expand(node, self.forks[self.depths[node] - 1])
            elif self.oldest == self.graph.nodes.size:
                self.is_complete = True
            elif self.graph.kinds[self.oldest] == graph.UNEXPANDED:
                self._expand(self.oldest, 0)
            else:
                self.oldest += 1

    def _expand(self, node: int, forks: int) -> None:
        position, listed, found = self.position, self.listed, self.graph
        self._go_to(node)
        if position.finished():
            listed.count = 0
        else:
            position.generate(listed)
        if self.height == LONGEST_LINE or not found.has_room_for(listed.count):
            self.has_given_up = True
        elif not listed.count:
            position.utilities(self.payoffs)
            found.add_ending(node, self.payoffs)
        else:
            is_roll = position.has_chance and position.find_roll(self.roll)
            first = found.add_parent(node, graph.ROLL if is_roll else graph.CHOICE + position.turn, listed.count)
            waited = self.waiting_count
            for index in range(listed.count):
                found.children[first + index] = self._child(node, listed.moves[index])
                if is_roll:
                    found.probabilities[first + index] = self.roll.probabilities[index]
            self.forks[self.height] = forks + (self.waiting_count > waited + 1)
            if self.forks[self.height] == FORKS:
                self.waiting_count = waited

    def _child(self, node: int, move: int) -> int:
        """Return the node that `move` leads to. If this is the shortest way yet to an unexpanded one, that waits."""
        known = self.graph.nodes.size
        self.position.push(move)
        child = self.graph.nodes.number_of(self.position.identity())
        self.position.pop()
        self.steps += 1
        if child == known or (self.depths[child] > self.height + 1 and self.graph.kinds[child] == graph.UNEXPANDED):
            self.parents[child], self.moves[child], self.depths[child] = node, move, self.height + 1
            self.waiting[self.waiting_count] = child
            self.waiting_count += 1
        elif self.depths[child] <= self.height and self.graph.kinds[child] != graph.ENDING:
            self.may_circle, self.has_circle = True, self.has_circle or self._is_on_line(child)
        return child

    def _is_on_line(self, node: int) -> bool:
        return self.depths[node] <= self.height and self.line[self.depths[node]] == node

    def _go_to(self, target: int) -> None:
        """Take back moves as far as the last node that the line shares with the target's, and play the rest."""
        node = target
        while not self._is_on_line(node):
            self.line[self.depths[node]] = node
            node = self.parents[node]
        while self.height > self.depths[node]:
            self.position.pop()
            self.height -= 1
        while self.height < self.depths[target]:
            self.height += 1
            self.position.push(self.moves[self.line[self.height]])
            self.steps += 1
