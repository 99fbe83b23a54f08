"""The network's sums, its gradient, and the two readers that feed it."""

import random
import subprocess
import sys
from array import array
from dataclasses import replace

import pytest

from plyhall.bots.translating.here import native_rules
from plyhall.games import add_game
from plyhall.games.contract import open_moves
from plyhall.games.learning.network import Accumulator
from plyhall.games.learning.reader import Reader
from plyhall.games.learning.survey import find_inputs
from plyhall.games.native.positions import learned_position
from plyhall.games.random_play import playout
from plyhall.games.user.adapter import position_of
from tests.support import needs
from tests.support.weights import trained

NOUGHTS = needs.ROOT / "examples/noughts.py"
OTHERS = needs.ROOT / "tests/games/native/games"


def sample_of(game, count):
    rng, states = random.Random(1), []
    while len(states) < count:
        states += playout(game.start(), rng)[:-1]
    return states


def levels_of(weights, state):
    return array("i", Reader(weights.inputs).levels_of(state, len(open_moves(state))))


@pytest.fixture(scope="module")
def noughts():
    game = add_game(str(NOUGHTS))
    return game, trained(game, 30)


def test_an_estimate_does_not_depend_on_the_positions_before_it(noughts):
    game, weights = noughts
    running, outputs = Accumulator(weights.network, 0), set()
    for state in sample_of(game, 300):
        fresh = Accumulator(weights.network, 0)
        for each in (running, fresh):
            each.update(levels_of(weights, state), 0)
        assert running.output(0) == fresh.output(0)
        outputs.add(fresh.output(0))
    assert len(outputs) > 100


def test_a_step_follows_the_gradient(noughts):
    game, weights = noughts
    levels, network, rate = levels_of(weights, game.start().play("b2").play("a1")), weights.blank_network(), 0.01

    def output():
        accumulator = Accumulator(network, 0)
        accumulator.update(levels, 0)
        return accumulator, accumulator.output(0)

    network.load(weights.values)
    before = list(network.weights)
    output()[0].descend(array("d", [1]), rate, rate, rate)
    steps = {
        index: new - old for index, (old, new) in enumerate(zip(before, network.weights, strict=True)) if new != old
    }
    assert len(steps) > weights.width
    network.load(weights.values)
    for index in [*random.Random(0).sample(sorted(steps), 40), max(steps)]:
        network.weights[index] = before[index] + 2**-10
        above = output()[1]
        network.weights[index] = before[index] - 2**-10
        slope = (above - output()[1]) / 2**-9
        network.weights[index] = before[index]
        assert steps[index] / rate == pytest.approx(slope, rel=0.02, abs=0.002)


def test_stored_weights_come_back_exactly(noughts):
    _, weights = noughts
    assert weights.network.to_bytes() == weights.values


ESTIMATES = """
from plyhall.games import add_game
from plyhall.games.native.positions import learned_position
from plyhall.games.user.adapter import position_of
from tests.support.weights import trained
game = add_game("examples/noughts.py")
weights = trained(game, 3)
print(*(learned_position(position_of(game.start().play(move)), weights).estimated_value(0) for move in ("a1", "b2")))
"""


@pytest.mark.slow
def test_interpreted_code_learns_what_compiled_code_does(tmp_path):
    (script := tmp_path / "estimates.py").write_text(f"import sys\nsys.path.insert(0, '.')\n{ESTIMATES}")
    compiled, interpreted = (
        list(map(float, subprocess.check_output([sys.executable, *runner, script], cwd=needs.ROOT).split()))
        for runner in ([], ["benchmarks/interpreted.py"])
    )
    assert compiled[0] != compiled[1]
    assert interpreted == pytest.approx(compiled, abs=0.003)


@pytest.mark.parametrize("name", ["animal_shogi", "brandubh", "cant_stop", "clobber", "mad_rooks", "onitama", "towers"])
def test_translated_rules_are_read_as_python_is(name, translating):
    game = add_game(str(OTHERS / f"{name}.py"))
    native, states = native_rules(game), sample_of(game, 400)
    reader = native.position(game.start(), None, None).reader(find_inputs(states))
    assert len(reader.levels) > 10
    for state in states[::3]:
        reader.read(native.position(state, None, None))
        assert list(reader.levels) == reader.levels_of(state, len(open_moves(state)))


def test_negative_numbers_and_bits_are_read_alike(translating):
    game = add_game(str(needs.ROOT / "tests/games/learning/format_1/hop.py"))
    native, states = native_rules(game), sample_of(game, 400)
    reader = native.position(game.start(), None, None).reader(find_inputs(states))
    for state in [*states[::5], *(replace(states[1], lead=lead) for lead in (-1, -65, -(2**61), 2**61 - 1))]:
        reader.read(native.position(state, None, None))
        assert list(reader.levels) == reader.levels_of(state, len(open_moves(state)))


def test_both_forms_of_the_rules_give_the_same_estimates(noughts, translating):
    game, weights = noughts
    native = native_rules(game)
    for state in sample_of(game, 50):
        one, other = (
            learned_position(each, weights) for each in (position_of(state), native.position(state, None, None))
        )
        assert one.evaluate() == other.evaluate()
