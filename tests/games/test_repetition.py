"""`repetition` ends every line that is played."""

import json
import random
from pathlib import Path

import pytest

from plyhall.bots.analysis.openings import openings
from plyhall.games import BadPosition, BrokenGame, add_game
from plyhall.games.checks.conformance import Inspection
from plyhall.games.digests import digest_of
from plyhall.games.random_play import playout
from plyhall.games.remote.game import add_remote_game
from tests.support.commands import plyhall, plyhall_json
from tests.support.usergames import write_ring

ENDLESS = "def moves(self): return ['step', 'rest']\n"


def ring(more="", add=add_game):
    return add(str(write_ring(more)))


@pytest.mark.parametrize("add", [add_game, add_remote_game])
def test_the_third_time_that_a_position_arises_it_is_drawn(add):
    game = ring(add=add)
    states = game.replay(None, ["rest", "rest", *["step"] * 6])
    assert [each.is_over() for each in states] == [False] * 8 + [True]
    assert (states[-1].utility(0), states[-1].utility(1), states[-1].ending()) == (0, 0, "threefold repetition")
    assert (digest_of(game, states[-1]), states[-1].diagram()) == (digest_of(game, states[0]), states[0].diagram())
    with pytest.raises(BadPosition, match="move 5: 'step' cannot be played: the game is over"):
        game.read_position("rest rest rest rest step")


def test_a_games_own_key_says_which_positions_are_the_same():
    game = ring("repetition = 2\ndef key(self): return bytes([self.over, self.turn])")
    end = game.read_position("step step").state
    assert (end.ending(), end.place) == ("the same position arose 2 times", 2)


@pytest.mark.parametrize("value", ["1", "0", "2.5", "True", "'3'"])
@pytest.mark.parametrize("add", [add_game, add_remote_game])
def test_a_bad_limit_is_named(value, add):
    with pytest.raises(BrokenGame, match=f"ring.py: repetition must be a whole number of at least 2, .* not {value}$"):
        ring(f"repetition = {value}", add)


@pytest.mark.parametrize(
    "member",
    [
        "repetition: int = 3",
        "repetition: int = 0",
        "repetition: int = __import__('dataclasses').field(default=3, init=False)",
        "def repetition(self): return 3",
        "repetition = property(lambda self: 3)",
        "repetition = None",
    ],
)
def test_a_field_or_a_method_of_that_name_is_not_the_rule(member):
    assert not ring(member).replay(None, ["rest"] * 9)[-1].is_over()


def test_the_classes_of_a_game_must_agree_on_the_rule():
    later = "def play(self, move): return type('Later', (Ring,), {'repetition': None})()"
    with pytest.raises(BrokenGame, match="Ring and Later must have the same `repetition`"):
        ring(later).replay(None, ["rest"])


def test_random_play_ends_by_it():
    inspection = Inspection(ring(ENDLESS).start())
    assert inspection.run(20) == []
    assert all(4 <= len(line) <= 12 for line in inspection.lines)
    assert playout(ring(ENDLESS).start(), random.Random(0))[-1].is_over()


def test_check_suggests_it_where_random_play_does_not_end(monkeypatch):
    monkeypatch.setattr("plyhall.games.checks.conformance.LONGEST_PLAYOUT", 50)
    (fault,) = Inspection(ring(ENDLESS + "repetition: int = 3").start()).run(1)
    assert "write `repetition = 3` in the class, with no annotation" in fault


def test_an_opening_stops_short_of_it():
    game = ring("opening_plies = 9\ndef moves(self): return ['rest']")
    assert next(openings(game, 0)) == ("rest",) * 3


@pytest.mark.slow
def test_perft_ignores_it():
    for position in ("", "rest rest rest rest"):
        assert plyhall_json("perft", write_ring(ENDLESS), "--depth", 9, "--position", position)[0]["nodes"] == 512


@pytest.mark.slow
def test_an_imported_match_is_held_to_it():
    Path("lines.txt").write_text("rest rest rest rest\n")
    plyhall("import", "lines.txt", "--game", write_ring())
    record = json.loads(plyhall("export", "--format", "jsonl").stdout)
    assert (record["reason"], record["detail"]) == ("rules", "Draw: threefold repetition")
    assert (record["scores"], record["utilities"]) == ([0.5, 0.5], [0, 0])
    assert "threefold repetition" in plyhall("replay", record["match"], "--game", "ring.py").stdout

    shorter = {name: record[name][:3] for name in ("moves", "plies")}
    longer = {name: [*record[name], record[name][0]] for name in ("moves", "plies")}
    records = [record | change for change in ({}, shorter, longer, {"scores": [1, 0]})]
    Path("all.jsonl").write_text("\n".join(map(json.dumps, records)))
    refusals = plyhall("import", "all.jsonl", "--game", "ring.py", "--db", "other.db", code=1).stderr
    assert "line 1" not in refusals
    assert all(why in refusals for why in ("game is not over", "move 5", "those that the rules give"))
