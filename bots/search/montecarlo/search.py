"""The loop of Monte Carlo tree search: select, expand, play out and back up. It also backs up proofs (MCTS-Solver)."""

from array import array
from collections.abc import Callable, Sequence

from ....games.fast.position import MoveList, Position, legal_moves
from ....games.user.scoring.position import UsersPosition
from . import playout as playouts
from . import tree as trees
from .playout import Playout
from .results import Results
from .selection import Selection
from .tree import Tree


class MonteCarlo:
    """A search of a position that has moves, in `mib` of memory. The same `seed` gives the same search.

    Each ply of a simulation counts as a node. It plays them on the position that it is given, and takes them back
    unless it ends in an exception. After that it is of no more use.
    """

    def __init__(self, position: Position, mib: int, seed: int = 0) -> None:
        self.tree = Tree(mib, position.count_moves(MoveList(position.most_moves)))
        self.selection = Selection(self.tree)
        self.line = Playout(position, seed)
        self.results = Results(position)
        self.path = array("i", [0]) * (playouts.LONGEST + 1)  # the nodes that the simulation has passed, from the root
        self.stand_ins = array("i", [0]) * playouts.LONGEST  # for each of those, as `_select` sets them, or -1
        self._start_from(position)

    def _start_from(self, position: Position) -> None:
        self.position, self.seat = position, position.turn
        self.line.start_from(position)
        self.nodes = self.next_poll = self.until = self.simulations = self.ended = self.looked_at = 0
        self.stopped = False
        if not self.tree.counts[trees.ROOT]:
            self.tree.expand(trees.ROOT, self.line.shuffled_moves())
        self.is_roll = self.line.mover() == playouts.CHANCE
        self.tally_size = 2 + position.players
        self.tallies = array("d", [0]) * (self.tree.counts[trees.ROOT] * self.tally_size)
        self._check_root()

    def advance(self, moves: Sequence[str], position: Position) -> bool:
        """Go on to the `position` that `moves` lead to, with what is known of it. Returns whether that could be done.

        The search is of no more use if it could not.
        """
        old, node, codes = self.position, trees.ROOT, []
        for text in moves:
            code = legal_moves(old).get(text)
            if code is None:
                return False
            old.push(code)
            codes.append(code)
            node = self.tree.child_with(node, code) if node >= 0 else node
        if isinstance(old, UsersPosition) and isinstance(position, UsersPosition):
            if old.identity() != position.identity():
                return False
            position.number_moves_as(old)
        elif old.key() != position.key():
            return False
        if 4 * position.count_moves(MoveList(position.most_moves)) > self.tree.capacity:
            return False
        self.tree.keep_only(node)
        self.line.advance_record(codes)
        self._start_from(position)
        return True

    def run(self, nodes: int, poll: Callable[[int], int]) -> None:
        """Simulate until it has visited `nodes` in all, or is decided. `poll` is as for a `TreeSearch`."""
        self.poll, self.next_poll, self.until, self.stopped = poll, self.nodes, nodes, False
        self._look_for_endings()
        while self.nodes < self.until and not (self.stopped or self.is_decided):
            if self.tree.size > self.tree.crowded:
                self.tree.prune()
            self._simulate(-1)
            if self.line.record_length:
                self._vary_record()

    def try_line(self, moves: Sequence[str]) -> None:
        """Where the seats pull together, keep a line that was found in some other way, if it ends in a record."""
        for move in moves:
            self.line.push(legal_moves(self.position)[move], self.position.turn)
        if self.position.finished():
            self._take_ending()
        self.line.take_back(0)

    def add_simulations(self, child: int, tally: Sequence[float]) -> None:
        """Count some that another thread has made from a `child` of the root. They make up one row of `tallies`."""
        tree, count = self.tree, int(tally[0])
        self.simulations += count
        tree.visits[trees.ROOT] += count
        tree.visits[child] += count
        if tree.distances[child] < 0 and not self.is_roll:
            tree.means[child] += (tally[2 + self.seat] - count * tree.means[child]) / tree.visits[child]
        for column, amount in enumerate(tally):
            self.tallies[(child - tree.firsts[trees.ROOT]) * self.tally_size + column] += amount

    def pause(self) -> None:
        """Called from `poll`, this ends the run without the loss of the simulation that is under way."""
        self.until = 0

    def ban(self, node: int) -> None:
        """Give up a move of the root."""
        self.tree.distances[node] = trees.BANNED
        self._check_root()

    def tally_of(self, node: int) -> list[float]:
        """Of the simulations since the root moved that began with this child of it: how many there were, and the sums
        of the mover's points and of each seat's utility.
        """
        at = (node - self.tree.firsts[trees.ROOT]) * self.tally_size
        return [self.tallies[at + column] for column in range(self.tally_size)]

    def _must_stop(self) -> bool:
        if self.nodes >= self.next_poll or (self.position.may_be_slow and self.position.overdue()):
            self._poll()
        return self.stopped

    def _poll(self) -> None:
        more = self.poll(self.nodes)
        self.stopped = more == 0
        self.next_poll = self.nodes + more

    def _look_for_endings(self) -> None:
        """Solve each move of the root that ends the game, since there may not be a simulation for every move."""
        tree = self.tree
        while self.looked_at < tree.counts[trees.ROOT] and not self.is_roll and not self._must_stop():
            child = tree.firsts[trees.ROOT] + self.looked_at
            self.nodes += 1
            self.position.push(tree.moves[child])
            is_over = self.position.finished()
            self.position.pop()
            if is_over:
                self.nodes -= 1
                self._simulate(child)
            self.looked_at += not self.stopped

    # One simulation

    def _simulate(self, first: int) -> None:
        """It begins with the root's child `first`, unless that is -1."""
        line, tree = self.line, self.tree
        steps, in_tree, is_over = 0, True, False
        while line.length < playouts.LONGEST and not is_over and not self._must_stop():
            self.nodes += 1
            in_tree = in_tree and self._descend(steps, first if steps == 0 else -1)
            if in_tree:
                steps += 1
            else:
                line.play_on(self.selection.trust)
            is_over = not (in_tree and tree.counts[self.path[steps]]) and self.position.finished()
        if is_over:
            self._take_ending()
            self.results.learn()
        elif not self.stopped:
            self.results.take_no_ending()
        if is_over or not self.stopped:
            self.selection.learn(line, self.path, steps, self.results.utilities)
            line.learn(self.results.advantages)
            self._back_up(steps, is_over and in_tree)
        line.take_back(0)

    def _descend(self, steps: int, child: int) -> bool:
        """Play a move within the tree, if there is one. A leaf gets its children at its second visit."""
        line, tree, node = self.line, self.tree, self.path[steps]
        if not tree.counts[node] and not (tree.visits[node] and tree.expand(node, line.shuffled_moves())):
            return False
        seat, self.stand_ins[steps] = line.mover(), -1
        if seat == playouts.CHANCE:
            child = tree.child_with(node, line.outcome())
        elif tree.distances[node] >= 0:
            child = tree.best_solved(node)
        elif child < 0:
            child = self._select(steps, seat)
        if child < 0:
            return False
        self.path[steps + 1] = child
        line.push(tree.moves[child], seat)
        return True

    def _select(self, step: int, seat: int) -> int:
        """There is nothing to learn by going to a solved child, so an open one is taken even where that is better.

        The solved child's result then stands in for the open one's, on the way up from here.
        """
        node = self.path[step]
        child = self.selection.choose(node, self.results.spread(seat))
        solved = self.tree.best_solved(node) if step else -1
        if child < 0:
            return solved
        if solved >= 0 and self.tree.means[solved] > self.selection.bound:
            self.stand_ins[step] = solved
        return child

    def _vary_record(self) -> None:
        """Such a line is far better than a random one, and would mislead the tree, so it leaves no other trace."""
        is_over = False
        while self.line.length < playouts.LONGEST and not is_over and not self._must_stop():
            self.nodes += 1
            self.line.follow_record()
            is_over = self.position.finished()
        if is_over:
            self._take_ending()
        self.line.take_back(0)

    def _take_ending(self) -> None:
        self.results.take_ending(self.position, self.line.vector)
        self.ended += 1
        if self.results.raise_ceiling():
            self.tree.forget_proofs()
        if self.results.is_shared:
            self.line.keep_if_record(self.results.utilities.values[0])
        else:
            self.line.record_length = 0

    def _back_up(self, steps: int, is_exact: bool) -> None:
        """`is_exact` says that the last node has ended the game. A proof goes up as far as the line was best play."""
        tree = self.tree
        tree.visits[trees.ROOT] += 1
        for step in range(steps, 0, -1):
            node, seat = self.path[step], self.line.movers[step - 1]
            tree.visits[node] += 1
            if seat == playouts.CHANCE:
                is_exact = False
            elif is_exact and tree.distances[node] != trees.BANNED:
                tree.means[node], tree.distances[node] = self.results.utilities.values[seat], steps - step
                is_exact = self._decides(self.path[step - 1], node)
            else:
                tree.means[node] += (self.results.utilities.values[seat] - tree.means[node]) / tree.visits[node]
            if not is_exact and self.stand_ins[step - 1] >= 0:
                self._take_stand_in(step - 1)
        self.simulations += 1
        if steps:
            self._tally(self.path[1] - tree.firsts[trees.ROOT])
            if tree.distances[self.path[1]] >= 0:
                self._check_root()

    def _take_stand_in(self, step: int) -> None:
        """A node holds only its mover's utility. Except in a duel, the others' are found at the end of its proof."""
        line, tree, node = self.line, self.tree, self.stand_ins[step]
        if self.results.is_duel:
            self.results.take_duel(line.movers[step], tree.means[node])
        else:
            line.take_back(step)
            while node >= 0:
                line.push(tree.moves[node], self.position.turn)
                node = tree.best_solved(node)
            self.results.take_ending(self.position, line.vector)

    def _decides(self, node: int, child: int) -> bool:
        """Whether a solved child gives `node` its result."""
        if self.tree.means[child] < self.results.ceiling and self.tree.has_open_child(node):
            return False
        return self.tree.best_solved(node) == child

    def _check_root(self) -> None:
        """A move that reaches only a supposed ceiling does not decide the root, since another may win by more."""
        best = self.tree.best_solved(trees.ROOT)
        is_greatest = best >= 0 and self.tree.means[best] >= self.results.greatest
        self.is_decided = is_greatest or not self.tree.has_open_child(trees.ROOT)

    def _tally(self, row: int) -> None:
        at = row * self.tally_size
        self.tallies[at] += 1
        self.tallies[at + 1] += self.results.points(self.seat)
        for seat in range(self.position.players):
            self.tallies[at + 2 + seat] += self.results.utilities.values[seat]
