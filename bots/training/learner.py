"""The work of training that each process does: spells of self-play, and matches between two stages of the network."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from ...games import Game, State
from ...games.fast.position import MoveList
from ...games.learning.network import Network
from ...games.learning.position import LearnedPosition
from ...games.learning.reader import Reader
from ...games.learning.weights import Weights
from ...games.native.positions import NativeRules, best_reader, best_vector_position, with_fallback
from ...games.state import repetition_of
from ...games.user.scoring.position import UsersPosition
from .replay import Replay
from .selfplay import LONGEST, SelfPlay
from .untrained import start_of

T = TypeVar("T")

_MOST_EXPLORATION = 0.2  # each match has a share of random moves up to this
_LOOKS_A_STEP = 4  # where a match costs more to play, more is learned from it
_MATCHES_A_START = 16
_RANDOM_PLIES = 4  # at the start of a match between stages


@dataclass
class Spell:
    """What some self-play came to."""

    seconds: float = 0
    matches: int = 0
    plies: int = 0
    squared_surprise: float = 0  # summed over the plies
    is_native: bool = True


class Learner:
    """All learners change the same `network` with no lock. A step that is lost now and then does no harm."""

    def __init__(self, game: Game, weights: Weights, network: Network, native: NativeRules | None, seed: int) -> None:
        self._game, self._weights, self._network, self._native = game, weights, network, native
        self._rng = random.Random(seed)
        self._replay = Replay(network, weights.scale.is_bounded, self._rng.getrandbits(64))
        self._player = SelfPlay(self._replay, game.seats)
        self._readers: dict[type, Reader] = {}

    def learn(self, seconds: float, rate: float) -> Spell:
        """`rate` is the size of its steps, from 0 to 1. It plays at least one match."""
        spell, started_s = Spell(), time.monotonic()

        def play(game: UsersPosition) -> None:
            position = self._learned(game, self._network)
            for _ in range(_MATCHES_A_START):
                plies = self._player.play(position, _MOST_EXPLORATION * self._rng.random())
                self._replay.learn(plies + self._player.judged // _LOOKS_A_STEP, rate)
                spell.matches, spell.plies = spell.matches + 1, spell.plies + plies
                spell.squared_surprise += self._player.squared_surprise
                if time.monotonic() > started_s + seconds:
                    break

        spell.is_native = max(is_native for _, is_native in self._again_and_again(play, seconds))
        spell.seconds = time.monotonic() - started_s
        return spell

    def compare(self, newer: Network, older: Network, seconds: float) -> Counter[float]:
        """Count the newer network's wins (1), draws (½) and losses (0), with each looking one move ahead."""

        def play(game: UsersPosition) -> float:
            new, old, seats = self._learned(game, newer), self._learned(game, older), range(game.players)
            seat = self._rng.choice(seats)
            if self._game.has_rivals:
                utilities = self._finish(game, [new if each == seat else old for each in seats])
                own, other = utilities[seat], utilities[seat - 1]
            else:
                own, other = (self._finish(game, [each] * len(seats))[seat] for each in (new, old))
            return 0.5 if own == other else float(own > other)

        return Counter(score for score, _ in self._again_and_again(play, seconds))

    def _finish(self, game: UsersPosition, seated: list[LearnedPosition]) -> list[float]:
        """Play a match, take it back, and return its utilities."""
        plies, scratch = 0, MoveList(1)
        while plies < LONGEST and not game.finished():
            position = seated[game.turn]
            position.turn = game.turn
            is_random = plies < _RANDOM_PLIES and self._game.has_rivals and not game.has_chance
            game.push(game.move_at(self._rng.random(), scratch) if is_random else self._player.choose(position))
            plies += 1
        utilities = [game.utility(seat) if game.finished() else 0 for seat in range(game.players)]
        for _ in range(plies):
            game.pop()
        return utilities

    def _again_and_again(self, work: Callable[[UsersPosition], T], seconds: float) -> Iterator[tuple[T, bool]]:
        """Do some work from one start after another. With each result comes whether the rules ran as machine code."""

        def from_a_start(native: NativeRules | None) -> T:
            state = start_of(self._game, self._rng)
            position = best_vector_position(state, native, State.evaluate)
            assert isinstance(position, UsersPosition)
            if repetition_of(state):
                position.count_repetitions(())
            return work(position)

        deadline_s = time.monotonic() + seconds
        with self._game.guard():
            yield with_fallback(self._native, from_a_start)
            while time.monotonic() < deadline_s:
                yield with_fallback(self._native, from_a_start)

    def _learned(self, game: UsersPosition, network: Network) -> LearnedPosition:
        if type(game) not in self._readers:
            self._readers[type(game)] = best_reader(game, self._weights.inputs)
        return LearnedPosition(game, self._readers[type(game)], network, self._weights.scale)
