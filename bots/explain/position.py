"""A game's position as a tree, whose nodes are made only when they are asked for."""

from __future__ import annotations

import math
import numbers
import random
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from ...games import State
from ...games.contract import open_moves, played, position_key, turn_of, utilities_of
from ...games.errors import BreachOfContract
from ...games.fast.builtin_state import BuiltinState
from .tree import DEEPEST, MAX, MIN, Algorithm, BadTree, Node, TooBig, Tree, Value

MOST_POSITIONS = 500_000

_PROBES = 100
_VAST = 10**6  # nodes for each position that may be made
_TRIAL_SHARE = 25


@dataclass
class Effort:
    """Counts the positions made, and stops a search that would not end."""

    most: int = MOST_POSITIONS
    on_long: Callable[[], None] | None = None  # told once, when a tenth of the usual most is spent
    spent: int = 0
    _size: str = ""

    @property
    def is_spent(self) -> bool:
        return self.spent > self.most

    def find_bounds(self, state: State, depth: int | None) -> None:
        """A vast tree gets only a short trial, which it passes if it is made of few positions, as Nim's is."""
        nodes = estimate_nodes(state, DEEPEST if depth is None else depth)
        if nodes > self.most * _VAST:
            self.most //= _TRIAL_SHARE
            self._size = f"has roughly 10^{math.log10(nodes):.0f} nodes, too many"

    def spend(self) -> None:
        self.spent += 1
        if self.spent > self.most:
            raise TooBig(f"this tree {self._size or f'takes more than {self.most:,} positions'} to work out")
        if self.spent == MOST_POSITIONS // 10 and self.on_long:
            self.on_long()


@dataclass(frozen=True)
class _Terms:
    seat: int | None  # MAX's, or None in max^n
    depth: int | None
    opposed: bool  # whether there are two seats, and what one gains the other loses
    effort: Effort
    root: State


class GameNode(Node):
    """It asks whose turn it is, so after an extra turn MAX follows MAX. A pass is a move like any other."""

    __slots__ = ("_moves", "_over", "_ply", "_terms", "state", "turn", "width")

    def __init__(self, state: State, ply: int, terms: _Terms) -> None:
        self.state, self._ply, self._terms = state, ply, terms
        turn, moves = turn_of(state), open_moves(state)
        self.turn = turn if terms.seat is None else MAX if turn == terms.seat else MIN
        self._over = not moves
        self._moves = () if ply == terms.depth else tuple(moves)
        self.width = len(self._moves)

    def child(self, index: int) -> GameNode:
        self._terms.effort.spend()
        if self._ply == DEEPEST:
            raise TooBig(f"a line of play goes on for more than {DEEPEST} moves")
        return GameNode(played(self.state, self._moves[index]), self._ply + 1, self._terms)

    def worth(self) -> Value:
        """The result if the game is over, and otherwise the game's own estimate."""
        state, terms = self.state, self._terms
        seats = range(state.players) if terms.seat is None else (terms.seat,)
        if not self._over:
            return tuple([(0, _estimate(state.evaluate(seat))) for seat in seats])
        utilities = utilities_of(state)
        if not terms.opposed:
            return tuple([(0, utility) for utility in utilities])
        return tuple([((utilities[seat] > 0) - (utilities[seat] < 0), utilities[seat]) for seat in seats])

    def key(self) -> Hashable:
        return position_key(self.state, self._terms.root), None if self._terms.depth is None else self._ply

    def above_leaves(self) -> bool:
        return self._ply + 1 == self._terms.depth

    def move(self, index: int) -> str:
        return str(self.state.format_move(self._moves[index]))

    def wire_move(self, index: int) -> str:
        return self._moves[index]

    def board(self) -> str:
        return str(self.state)


def game_tree(
    state: State,
    depth: int | None = None,
    algorithm: Algorithm | None = None,
    *,
    title: str = "A position",
    effort: Effort | None = None,
) -> Tree:
    """MAX is the seat to move. Without an `algorithm`, the game's traits choose it. Raises `BadTree`."""
    why_not = why_not_opposed(state)
    algorithm = algorithm or (Algorithm.MAXN if why_not else Algorithm.ALPHABETA)
    if algorithm is Algorithm.MAXN:
        seat, sides = None, tuple(map(state.seat_name, range(state.players)))
    elif why_not:
        raise BadTree(f"{algorithm} would be wrong here: {why_not}; use --algorithm maxn")
    else:
        seat = state.turn
        sides = f"MAX ({state.seat_name(seat)})", f"MIN ({state.seat_name(1 - seat)})"
    root = GameNode(state, 0, _Terms(seat, depth, not why_not, effort or Effort(), state))
    can_repeat = isinstance(state, BuiltinState) and state.position().can_repeat
    return Tree(root, algorithm, sides, title, has_estimates=depth is not None, keys_suffice=not can_repeat)


def why_not_opposed(state: State) -> str:
    """Why minimax and alpha-beta do not apply to the game; empty if they do."""
    if state.players != 2:
        return f"it needs two seats, and this game has {state.players}"
    return "" if state.zero_sum else "it needs one seat to lose what the other gains, and this game is not zero-sum"


def estimate_nodes(state: State, depth: int) -> int:
    """Knuth's estimate: along a random line, each level is taken to be as wide as the product of the choices above."""
    chance = random.Random(0)
    total = 0
    for _ in range(_PROBES):
        here, width = state, 1
        for _ in range(depth):
            if not (moves := open_moves(here)):
                break
            width *= len(moves)
            total += width
            here = played(here, chance.choice(moves))
    return 1 + total // _PROBES


def _estimate(number: object) -> float:
    if isinstance(number, int):
        return int(number)
    if not isinstance(number, numbers.Real) or number != number:
        raise BreachOfContract(f"the game's evaluate must return a number, and it returned {number!r:.60}")
    return float(f"{float(number):.7g}")  # as many digits as a bot keeps
