"""The weights with which training begins."""

import random
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...games import BrokenGame, Game, State
from ...games.catalog import takes_seed, with_seed, without_seed
from ...games.contract import is_over, open_moves, utilities_of
from ...games.learning.inputs import Input
from ...games.learning.network import Network
from ...games.learning.reader import Reader
from ...games.learning.survey import find_inputs
from ...games.learning.weights import SIZES, Scale, Weights
from ...games.native.errors import HandedBack
from ...games.native.positions import NativeRules
from ...games.random_play import random_states

_SAMPLE = 2500  # states
_LEAST_MATCHES = 30
_FIRST_MATCH_ALLOWANCE = 10  # times as long as all the matches are meant to take
_WIDTH = 128

# The first weights are drawn evenly from such ranges.
_ROW_RADIUS = 0.1
_OUTPUT_RADIUS = 0.1
_BIAS = 0.3


def start_of(game: Game, rng: random.Random) -> State:
    """Where a seed chooses the start, any start."""
    return (with_seed(game, rng.randrange(1 << 10)) if takes_seed(game) else game).start()


def untrained_weights(game: Game, native: NativeRules | None, rng: random.Random, most_s: float) -> Weights:
    """It plays random matches for at most about `most_s`, to see what the states hold and how matches end."""
    states, endings = _sample(game, rng, most_s)
    if not states:
        raise BrokenGame(f"{game.id} is over before its first move, so there is nothing to learn")
    utilities = [each for ending in endings for each in ending]
    if (size := max(map(abs, utilities), default=0)) and not SIZES[0] <= size <= SIZES[1]:
        raise BrokenGame(f"utilities of the size {size:.3g} cannot be learned; scale those of {game.id} nearer to 1")
    scale = Scale.fitting(utilities, game.seats == 2 and bool(game.initial.zero_sum))
    inputs = tuple(_read_alike(find_inputs(states), rng.sample(states, min(len(states), 20)), native))
    weights = Weights(without_seed(game.id), game.rules_version, game.seats, inputs, scale, _WIDTH, b"")
    network, reader = weights.blank_network(), Reader(weights.inputs)
    seen = {each for state in states[::4] for each in enumerate(reader.levels_of(state, len(open_moves(state))))}
    _randomise(network, sorted(network.features.firsts[slot] + level for slot, level in seen), rng)
    beaten = {each for ending in endings for each in ending if each < max(ending)}
    return replace(weights, values=network.to_bytes(), tells_winner=len(beaten) <= 1)


def _sample(game: Game, rng: random.Random, most_s: float) -> tuple[list[State], list[Sequence[float]]]:
    """The unfinished states of some random matches, and the utilities of each match that ended."""
    states: list[State] = []
    endings: list[Sequence[float]] = []
    started_s, matches = time.monotonic(), 0
    while len(states) < _SAMPLE or matches < _LEAST_MATCHES:
        deadline_s, line = started_s + most_s * (1 if matches else _FIRST_MATCH_ALLOWANCE), []
        for state in random_states(start_of(game, rng), rng):
            line.append(state)
            if time.monotonic() > deadline_s:
                if not matches:
                    raise BrokenGame(f"there is no time for even one match of {game.id}; give a much longer --time")
                return states, endings
        states += line[:-1] if len(states) < 2 * _SAMPLE else []
        endings += [utilities_of(line[-1])] if is_over(line[-1]) else []
        matches += 1
    return states, endings


def _read_alike(inputs: list[Input], states: list[State], native: NativeRules | None) -> list[Input]:
    """Leave out what translated rules cannot show as Python does, such as an object that they never look into."""
    if native is None:
        return inputs
    differing = set()
    with suppress(HandedBack):
        for state in states:
            position = native.position(state, State.evaluate, None)
            reader = position.reader(inputs)
            reader.read(position)
            owners = (each for each in inputs for _ in range(each.slots))
            levels = zip(owners, reader.levels, reader.levels_of(state, len(open_moves(state))), strict=True)
            differing |= {each for each, one, other in levels if one != other}
    return [each for each in inputs if each not in differing or each.kind == "moves"]


def _randomise(network: Network, features: list[int], rng: random.Random) -> None:
    """Units that began alike would stay alike. The rows of features that are never seen stay 0, and take no room."""
    width, biases = network.width, network.features.rows
    shared = sorted({network.features.shared_rows[each] for each in features})
    rows = [(row, 0.0, _ROW_RADIUS) for row in (*features, *shared)]
    rows += [
        (biases, _BIAS, _ROW_RADIUS),
        *((biases + 2 + number, 0, _OUTPUT_RADIUS) for number in range(network.outputs)),
    ]
    for seat in range(network.seats):
        for row, mean, radius in rows:
            start = seat * network.block + row * width
            for index in range(start, start + width):
                network.weights[index] = mean + radius * (2 * rng.random() - 1)
