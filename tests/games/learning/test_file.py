"""A file of weights fits one set of rules, and a bad one is refused with its cause."""

import math
import random
import zlib
from dataclasses import asdict, replace
from pathlib import Path

import msgpack
import pytest

from plyhall.games import add_game
from plyhall.games.learning import file
from plyhall.games.learning.file import BadWeights, OtherRules, decode, encode, read_weights, weights_for, write_weights
from plyhall.games.native.positions import learned_position
from plyhall.games.user.adapter import position_of
from tests.support import needs
from tests.support.usergames import SEEDED, write_game
from tests.support.weights import trained

PATH = Path("sticks.weights")
HEAD = b"plyhall weights 1\n"


@pytest.fixture
def game():
    return add_game(str(write_game()))


def test_weights_come_back_as_they_were_written(game):
    write_weights(PATH, weights := trained(game, 5))
    assert (read := read_weights(PATH, game)) == weights
    assert read.digest == weights.digest
    assert sorted(path.name for path in Path().glob("*sticks*")) == ["sticks.py", "sticks.weights"]


def test_training_with_other_options_keeps_what_was_there(game):
    longer = add_game("sticks.py,left=12")
    write_weights(PATH, short_weights := trained(game))
    with pytest.raises(OtherRules, match="trained on sticks, and not on sticks,left=12"):
        read_weights(PATH, longer)
    write_weights(PATH, long_weights := trained(longer))
    assert (read_weights(PATH, game), read_weights(PATH, longer)) == (short_weights, long_weights)


def test_a_link_is_written_through(game):
    write_weights(target := Path("elsewhere.weights"), trained(game))
    PATH.symlink_to(target)
    write_weights(PATH, weights := trained(game, 1))
    assert PATH.is_symlink() and read_weights(target, game) == weights


def test_a_file_is_never_made_too_large_to_read(game, monkeypatch):
    write_weights(PATH, weights := trained(game))
    monkeypatch.setattr(file, "MOST_BYTES", len(weights.values) * 3 // 2)
    with pytest.raises(OSError, match="could not be read again"):
        write_weights(PATH, replace(weights, game="sticks,left=12"))
    assert read_weights(PATH, game) == weights


def test_the_same_weights_serve_every_seed():
    write_weights(PATH, weights := trained(add_game(str(write_game(SEEDED)))))
    assert read_weights(PATH, add_game("sticks.py,seed=3")) == weights


def test_weights_for_other_rules_are_refused(game):
    write_weights(PATH, replace(trained(game), rules_version="0" * 12))
    with pytest.raises(OtherRules, match=r"sticks\.weights cannot be used: it was trained on other rules"):
        read_weights(PATH, game)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not a file of weights"),
        (lambda data: b"\x80\x04" + data, "not a file of weights"),
        (lambda data: data.replace(b" 1\n", b" 2\n", 1), "format 2"),
        (lambda data: data[:-9], "its end is missing"),
        (lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:], "damaged"),
        (lambda data: HEAD + zlib.compress(b"\xc1"), "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(game, damage, cause):
    PATH.write_bytes(damage(encode([trained(game)])))
    with pytest.raises(BadWeights, match=cause):
        read_weights(PATH, game)


def test_a_file_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(file, "MOST_BYTES", 1 << 20)
    with pytest.raises(BadWeights, match="over 1 MiB"):
        decode(HEAD + zlib.compress(bytes(5 << 20)))


def spoil(value, rng):
    """Replace one part of it."""
    if isinstance(value, dict) and rng.random() < 0.98:
        key = rng.choice([*value, *["inputs"] * 12 * ("inputs" in value)])
        return value | {key: spoil(value[key], rng)}
    if isinstance(value, tuple) and value and rng.random() < 0.8:
        at = rng.randrange(len(value))
        return (*value[:at], spoil(value[at], rng), *value[at + 1 :])
    return rng.choice(
        [0, -1, 1, 2, 7, 64, 4096, 2**31, -(2**63), 1e308, float("nan"), None, "", "bits", "members", (), (0,)]
    )


@pytest.mark.slow
def test_no_spoiled_field_does_worse_than_a_refusal():
    game, rng, used = add_game(str(needs.ROOT / "examples/noughts.py")), random.Random(0), 0
    fields = asdict(trained(game))
    for _ in range(400):
        data = HEAD + zlib.compress(msgpack.packb([spoil(fields, rng)]), 0)
        try:
            weights = weights_for(game, decode(data))
        except BadWeights:
            continue
        used += 1
        assert not math.isnan(learned_position(position_of(game.start().play("b2")), weights).estimated_value(0))
    assert 10 < used < 200


def test_a_file_of_format_1_gives_the_estimates_that_it_always_has():
    game = add_game(str(Path(__file__).parent / "format_1/hop.py"))
    weights, states = read_weights(file.default_path(game), game), game.replay(None, ["11", "22", "12", "21", "13"])
    assert {each.kind for each in weights.inputs} == {"moves", "bits", "choice", "members", "number"}
    estimates = [learned_position(position_of(state), weights).estimated_value(0) for state in states]
    assert estimates == pytest.approx([-0.16043, -0.18518, 0.00651, 0.05351, -0.29149, -0.44583], abs=1e-4)
