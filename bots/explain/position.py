"""A game's position as a tree, whose nodes are made only when they are asked for."""

import math
import numbers
import random
import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...games import Game, Setup, State
from ...games.contract import (
    can_repeat,
    chances_of,
    max_utility_of,
    open_moves,
    played,
    position_key,
    turn_of,
    utilities_of,
)
from ...games.errors import BreachOfContract
from ...games.state import formatted
from .chance import fitted
from .tree import CHANCE, DEEPEST, MAX, MIN, Algorithm, BadTree, Bounds, Node, Tree, Value, exact, odds_of

MOST_POSITIONS = 500_000

_SLOW_POSITIONS = 50_000
_PROBES = 100  # random lines, to estimate a tree's size
_VAST = 10**6  # nodes for each position that may be made
_TRIAL_DIVISOR = 25
_TITLE_MOVES = 8


class TooBig(BadTree):
    """A search would go too deep, or make too many positions."""


@dataclass
class PositionLimit:
    """Counts the positions made, and stops a search that would not end."""

    most: int = MOST_POSITIONS
    on_slow: Callable[[], None] | None = None  # called once, when the search has taken a while
    made: int = 0
    _excess: str = ""

    def tighten_if_vast(self, state: State, depth: int | None) -> None:
        """Give a vast tree only a short trial, which it passes if it is made of few positions, as Nim's is."""
        nodes = estimate_nodes(state, DEEPEST if depth is None else depth)
        if nodes > self.most * _VAST:
            self.most //= _TRIAL_DIVISOR
            self._excess = f"has roughly 10^{math.log10(nodes):.0f} nodes, too many"

    def count_one(self) -> None:
        self.made += 1
        if self.made > self.most:
            excess = self._excess or f"takes more than {self.most:,} positions"
            raise TooBig(f"this tree {excess} to work out")
        if self.made == _SLOW_POSITIONS and self.on_slow:
            self.on_slow()


@dataclass(frozen=True)
class _Scope:
    """What all the nodes of one tree share."""

    root: State
    max_seat: int | None  # None in max^n
    depth: int | None
    limit: PositionLimit


class _GameNode(Node):
    """A node asks its state whose turn it is, so after an extra turn MAX follows MAX. A pass is a move.

    An outcome uses up a ply, as a move does.
    """

    def __init__(self, state: State, ply: int, scope: _Scope) -> None:
        self._state, self._ply, self._scope = state, ply, scope
        self.turn = turn_of(state)
        if scope.max_seat is not None:
            self.turn = MAX if self.turn == scope.max_seat else MIN
        self._moves = open_moves(state)
        self.width = 0 if ply == scope.depth else len(self._moves)
        if self.width and (chances := chances_of(state)):
            self.turn, self.odds = CHANCE, odds_of(list(chances.values()))
        self.is_above_leaves = ply + 1 == scope.depth

    def child(self, index: int) -> Node:
        self._scope.limit.count_one()
        if self._ply == DEEPEST:
            raise TooBig(f"a line of play goes on for more than {DEEPEST} moves")
        return _GameNode(played(self._state, self._moves[index]), self._ply + 1, self._scope)

    def value(self) -> Value:
        """Return the result if the game is over, and otherwise the game's own estimate."""
        state, max_seat = self._state, self._scope.max_seat
        seats = range(state.players) if max_seat is None else (max_seat,)
        if self._moves:
            return tuple((0, _estimate(state, seat)) for seat in seats)
        utilities = utilities_of(state)
        if state.has_chance:  # an average has no place for a win that outranks every number
            return tuple((0, exact(utilities[seat])) for seat in seats)
        if why_not_opposed(self._scope.root):
            return tuple((0, utility) for utility in utilities)
        ranks = [1 if utility > 0 else -1 if utility < 0 else 0 for utility in utilities]
        return tuple((ranks[seat], utilities[seat]) for seat in seats)

    def key(self) -> Hashable:
        return position_key(self._state, self._scope.root), None if self._scope.depth is None else self._ply

    def moves_along(self, path: Sequence[int], *, for_wire: bool = False) -> list[str]:
        state, moves = self._state, []
        for index in path:
            move = open_moves(state)[index]
            moves.append(move if for_wire else formatted(state, move))
            state = played(state, move)
        return moves

    def board(self) -> str:
        return "".join(text for text, _ in self._state.diagram())


def game_tree(
    state: State,
    depth: int | None = None,
    algorithm: Algorithm | None = None,
    *,
    title: str = "A position",
    limit: PositionLimit | None = None,
    bounds: Bounds | None = None,
) -> Tree:
    """Make the tree in which MAX is the seat to move. Without an `algorithm`, the game's traits choose it."""
    why_not = why_not_opposed(state)
    algorithm = algorithm or (Algorithm.MAXN if why_not else Algorithm.STAR1)
    if algorithm is Algorithm.MAXN:
        max_seat, sides = None, tuple(map(state.seat_name, range(state.players)))
    elif why_not:
        raise BadTree(f"{algorithm} would be wrong here: {why_not}; use --algorithm maxn")
    else:
        max_seat = state.turn
        sides = f"MAX ({state.seat_name(max_seat)})", f"MIN ({state.seat_name(1 - max_seat)})"
    root = _GameNode(state, 0, _Scope(state, max_seat, depth, limit or PositionLimit()))
    tree = Tree(
        root,
        algorithm,
        sides,
        title,
        has_estimates=depth is not None,
        keys_suffice=not can_repeat(state),
        has_chance=state.has_chance,
    )
    greatest = max_utility_of(state) if state.has_chance else math.inf
    return fitted(tree, bounds, exact(greatest) if 0 < greatest < math.inf else None)


def title_of(game: Game, setup: Setup, depth: int | None) -> str:
    title = f"{game.title} from {setup.start}" if setup.start else game.title
    if len(setup.moves) > _TITLE_MOVES:
        title += f" after {len(setup.moves)} moves"
    elif setup.moves:
        steps = zip(game.replay(setup.start, setup.moves), setup.moves, strict=False)
        title += " after " + " ".join(formatted(state, move) for state, move in steps)
    return title if depth is None else f"{title}, to depth {depth}"


def why_not_opposed(state: State) -> str:
    """Say why minimax and alpha-beta do not apply to the game, or return nothing if they do."""
    if state.players != 2:
        return f"it needs two seats, and this game has {state.players}"
    return "" if state.zero_sum else "it needs one seat to lose what the other gains, and this game is not zero-sum"


def estimate_nodes(state: State, depth: int) -> int:
    """Use Knuth's estimate: along a random line, each level is as wide as the product of the choices above it.

    That holds only if every child is as likely to be taken, so the weights of a roll play no part.
    """
    rng, total = random.Random(0), 0
    for _ in range(_PROBES):
        reached, width = state, 1
        for _ in range(depth):
            if not (moves := open_moves(reached)):
                break
            reached, width = played(reached, rng.choice(sorted(moves))), width * len(moves)
            total += width
    return 1 + total // _PROBES


def _estimate(state: State, seat: int) -> float | Fraction:
    number = _checked_estimate(state.evaluate(seat))
    if not state.has_chance:
        return number
    if abs(number) > sys.float_info.max:
        raise BreachOfContract("estimates are averaged in a game with chance, so evaluate must return a finite number")
    return exact(number)


def _checked_estimate(number: object) -> float:
    if isinstance(number, int):
        return int(number)
    if not isinstance(number, numbers.Real) or math.isnan(number):
        raise BreachOfContract(f"the game's evaluate must return a number, and it returned {number!r:.60}")
    return float(f"{float(number):.7g}")  # as many digits as a bot keeps
