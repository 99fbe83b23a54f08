"""What the tree searches share: their counters, their lists of moves, and the way that they are stopped."""

from collections.abc import Callable

from ...games.fast.position import MoveList, Position
from ...games.fast.vector import Roll


class TreeSearch:
    """A search of one position, which may be run any number of times.

    It plays its moves on the position that it is given. A run takes them all back, unless it ends in an exception.

    `poll(nodes)` is called now and then. It returns how many more nodes to visit before the next call,
    or 0 to stop. `salt` keeps apart the entries of different games that share a table.
    """

    def __init__(self, most_moves: int, poll: Callable[[int], int], salt: int) -> None:
        self.most_moves = most_moves
        self.poll = poll
        self.salt = salt
        self.lists: list[MoveList] = []  # one for each ply reached so far
        self.rolls: list[Roll] = []  # likewise
        self.root_moves: list[int] = []  # if any, the only ones to try
        self.nodes = self.next_poll = self.cutoffs = 0
        self.guesses = 0  # results so far that rest on an estimate, a pruning or a repetition
        self.stopped = False
        self.settled = False  # whether the last run made no guess, and so saw the end of every line that mattered
        self.best_move = -1  # kept here, since the table may lose it

    def table_move(self, position: Position) -> int | None:
        """Return the best move that the table holds for any position of this game."""
        raise NotImplementedError

    def _poll(self) -> None:
        """A stop is final, although a node may yet be entered on the way back to the root, as for a re-search."""
        if not self.stopped:
            more = self.poll(self.nodes)
            self.stopped = more == 0
            self.next_poll = self.nodes + more

    def _list_for(self, ply: int) -> MoveList:
        if ply >= len(self.lists):
            self._add_lists(ply)
        return self.lists[ply]

    def _roll_for(self, ply: int) -> Roll:
        if ply >= len(self.rolls):
            self._add_rolls(ply)
        return self.rolls[ply]

    def _add_rolls(self, ply: int) -> None:
        self.rolls += [Roll() for _ in range(len(self.rolls), ply + 1)]

    def _add_lists(self, ply: int) -> None:
        self.lists += [MoveList(self.most_moves) for _ in range(len(self.lists), ply + 1)]

    def _list_root_moves(self, out: MoveList) -> None:
        out.reserve(len(self.root_moves))
        out.count = len(self.root_moves)
        for index, move in enumerate(self.root_moves):
            out.moves[index] = move
