"""Openings for a ladder, so that deterministic bots do not play one match over and over."""

import random
import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import count, repeat

from ...games import BrokenGame, Game, State
from ...games.contract import open_moves, played, why_unhashable
from ...games.errors import RulesStopped
from ...games.fast.builtin_state import BuiltinState
from ...games.lines import History
from ...games.random_play import random_move
from ...games.remote.state import RemoteState
from ...games.user.adapter import position_of
from ..search.deepening import think
from ..search.stopping import Limit
from ..search.table import TranspositionTable

Line = tuple[str, ...]

_CANDIDATES = 4  # for each opening; the most even is kept
_TRIES = 200
_LONGEST = 100  # plies
_SLOWEST_SEARCH_S = 0.25  # of processor time


def openings(game: Game, seed: int, made: Sequence[Line] = ()) -> Iterator[Line]:
    """An endless series that follows from the seed. None repeats a position while there are new ones to find.

    It goes on after those that were `made` before, without choosing them again.
    Where a user's rules fail, a line stops short, so that the fault is met in a match, and ends only that.
    """
    plies = opening_length(game)
    if plies == 0:
        yield from repeat(())
    if game.initial.has_chance:  # to prefer new or even positions would be to draw outcomes against their weights
        yield from (_random_line(game, plies, _generator(seed, number))[0] for number in count(len(made)))
    balancer = _Balancer(game)
    used: set[Hashable] = set()
    for number in count():
        if number < len(made):
            state = game.start()
            with suppress(BrokenGame), game.guard():
                state = reduce(played, made[number], state)
        else:
            chance = _generator(seed, number)
            wanted = 1 if balancer.gave_up else _CANDIDATES
            found = _candidates(game, plies, chance, wanted, used) or _candidates(game, plies, chance, wanted, set())
            state = balancer.most_even(list(found))
            yield found[state]
        if _position(state) in used:
            used.clear()
        used.add(_position(state))


def _generator(seed: int, number: int) -> random.Random:
    return random.Random(seed + (number << 64))


def may_begin(game: Game, seed: int, line: Line) -> bool:
    """Whether the series may begin with `line`, whatever a search thinks of it. Searches change between releases."""
    return line in _candidates(game, opening_length(game), _generator(seed, 0), _CANDIDATES, set()).values()


def seeds(seed: int) -> Iterator[int]:
    """An endless series of seeds, for a game that makes a random start of its own."""
    chance = random.Random(seed)
    while True:
        yield chance.randrange(1, 1 << 31)


def opening_length(game: Game) -> int:
    """The plies in an opening: none in a very short game, or in one with no rivals, which a random move spoils.

    A game with chance needs none either, since its rolls make the matches differ.
    """
    declared = getattr(game.initial, "opening_plies", None)
    if isinstance(declared, int):
        return max(0, min(declared, _LONGEST))
    if game.initial.has_chance or not game.has_rivals:
        return 0
    chance, longest = random.Random(0), 0
    for _ in range(10):
        if longest < 8:
            longest = max(longest, len(_random_line(game, 7, chance)[0]) + 1)
    return longest // 4  # one ply for each four that a match can last, and at most two


def _candidates(game: Game, plies: int, chance: random.Random, wanted: int, used: set[Hashable]) -> dict[State, Line]:
    found: dict[Hashable, tuple[State, Line]] = {}
    for _ in range(_TRIES):
        moves, state = _random_line(game, plies, chance)
        if (position := _position(state)) not in used:
            found.setdefault(position, (state, moves))
        if len(found) == wanted:
            break
    return dict(found.values())


def _position(state: State) -> Hashable:
    """Return what is equal for equal positions, whichever moves led to them."""
    with suppress(BrokenGame):
        if isinstance(state, RemoteState):
            return state.key()
    return state


def _random_line(game: Game, plies: int, chance: random.Random) -> tuple[Line, State]:
    """Play `plies` random moves, but stop before one that would end the game."""
    moves: list[str] = []
    state = game.start()
    with suppress(BrokenGame), game.guard():
        legal, history = open_moves(state), History.beginning_at(state)
        while len(moves) < plies:
            move = random_move(state, sorted(legal), chance)
            history, after = history.adding(played(state, move))
            legal = open_moves(after)
            if not legal or why_unhashable(after):
                break
            moves.append(move)
            state = after
    return tuple(moves), state


class _Balancer:
    """Finds even positions by searching them. It gives up for good on a user's rules that are too slow for that."""

    def __init__(self, game: Game) -> None:
        self.gave_up = False
        self._game = game
        self._imbalance = lru_cache(4096)(self._search)

    def most_even(self, states: list[State]) -> State:
        best = min(states, key=self._imbalance)
        return states[0] if self.gave_up else best

    def _search(self, state: State) -> float:
        if state.players != 2 or not state.zero_sum or self.gave_up:
            return 0
        try:
            with self._game.guard():
                found = state.measure(imbalance) if isinstance(state, RemoteState) else imbalance(state)
        except RulesStopped:
            found = None
        except BrokenGame:
            found = 0
        self.gave_up = found is None
        return found or 0


def imbalance(state: State) -> float | None:
    """Return how far from even a short search finds the position, or None if a user's rules are too slow for it."""
    is_built_in, deadline_s = isinstance(state, BuiltinState), time.thread_time() + _SLOWEST_SEARCH_S

    def too_slow(_: int = 0) -> bool:
        return not is_built_in and time.thread_time() > deadline_s

    limit = Limit(nodes=2000 if is_built_in else 200)  # a user's rules are not compiled
    score = think(position_of(state), limit, TranspositionTable(1), interrupted=too_slow).score
    return None if too_slow() else abs(score)
